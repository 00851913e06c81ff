// The table in which a person checks, changes and confirms a suggested mapping.

import { element } from "../sdm/element.js";
import { fetched } from "../sdm/server.js";

const TYPES = { "": _("Any text"), number: _("Number"), integer: _("Whole number"), gtin: _("GTIN (EAN)"), date: _("Date"), boolean: _("Yes or no") };
const OTHER_TYPES = { string: _("Text"), select: _("One of a list"), measure: _("Measure"), url: _("Web address"), category: _("Category") };
/** In place of a column: the field stays empty. No column has this name. */
const NONE = " ";

function tableRow(...cells) {
  const row = element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
  for (const control of row.querySelectorAll("input, select")) control.setAttribute("form", "none"); // not for Save
  return row;
}

/** Sample values, each in a box of its own so that a comma or a space in one cannot mislead. */
function sampleValues(values = []) {
  const shown = values.map((textContent) => element("span", { textContent, title: textContent }));
  return element("div", { className: "sdm-samples" }, ...shown);
}

function targetLine(proposal, samples) {
  const { target, source, reason, candidates, role } = proposal;
  const isField = role === "field";
  const take = element("input", { type: "checkbox", checked: isField || Boolean(source), disabled: isField, ariaLabel: _("Take {name}", { name: target }) });
  const name = element("input", { type: "text", value: target, ariaLabel: _("Name for {name}", { name: target }) });
  const choice = element("select", { ariaLabel: _("Column for {name}", { name: target }) }, new Option(isField ? _("Leave as it is") : _("Choose a column"), ""));
  if (isField) choice.append(new Option(_("None: leave it empty in such files"), NONE));
  choice.append(...[...new Set([...candidates, ...samples.keys()])].map((column) => new Option(column, column)));
  choice.value = source ?? "";
  const doubt = candidates.length ? _("Not sure. Look at: {candidates}", { candidates: candidates.join(", ") }) : _("No column seems to fit");
  const why = element("span", { textContent: reason || doubt, className: reason ? "" : "sdm-doubt" });
  const row = tableRow(take, role === "optional" ? name : target, choice, sampleValues(samples.get(source)), why);
  const conversions = new Map(Object.entries(proposal.conversions ?? {}));
  const conversion = element("div", { textContent: conversions.get(source) ?? "" });
  why.after(conversion);
  choice.addEventListener("change", () => {
    conversion.textContent = conversions.get(choice.value) ?? "";
    row.cells[3].replaceChildren(sampleValues(samples.get(choice.value)));
    take.checked = isField || Boolean(choice.value);
    Object.assign(why, { textContent: choice.value ? _("Your choice") : "", className: "" });
  });
  const read = () => {
    const leave_empty = choice.value === NONE;
    return take.checked && { name: isField ? target : name.value.trim(), source: (!leave_empty && choice.value) || null, leave_empty };
  };
  return { row, read, proposal, label: target };
}

/** A table of proposals, and for each line read(), which gives what the person chose there. */
export function proposalTable(targets, columns) {
  const samples = new Map(columns.map(({ name, samples: values }) => [name, values]));
  const lines = targets.map((target) => targetLine(target, samples));
  const headings = [_("Take"), _("Name in the result"), _("Column in the file"), _("Sample values"), _("Why")];
  const head = element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading)));
  const parts = [element("thead", {}, head), element("tbody", {}, ...lines.map(({ row }) => row))];
  return { lines, table: element("table", { id: "suggested-targets", className: "sdm-table sdm-mapping" }, ...parts) };
}

function columnLine(proposal) {
  const { name: column, samples } = proposal;
  const take = element("input", { type: "checkbox", ariaLabel: _("Take {name}", { name: column }) });
  const name = element("input", { type: "text", value: column, ariaLabel: _("Name for {name}", { name: column }) });
  name.addEventListener("input", () => (take.checked = true));
  const read = () => take.checked && { name: name.value.trim(), source: column };
  const row = tableRow(take, name, column, sampleValues(samples), samples.length ? "" : _("Empty in the sample"));
  return { row, read, take, proposal, label: column };
}

/** Gives a line a last cell with its type, and returns its read(). */
function withType({ row, read, proposal, label }) {
  const proposed = proposal.type ?? "";
  const types = { ...TYPES, [proposed]: TYPES[proposed] ?? OTHER_TYPES[proposed] };
  const type = element("select", { ariaLabel: _("Type of {name}", { name: label }), disabled: proposal.is_output === false });
  type.append(...Object.entries(types).map(([value, text]) => new Option(text, value, false, value === proposed)));
  const caution = element("div", { className: "sdm-doubt", textContent: proposal.caution });
  row.append(tableRow(type).cells[0]);
  row.cells[4].append(caution);
  row.addEventListener("change", () => {
    // It is about the proposed column and type only.
    const isSameColumn = !read() || read().source === (proposal.source ?? proposal.name);
    caution.hidden = !isSameColumn || type.value !== proposed;
  });
  return () => read() && { ...read(), type: type.value || null };
}

/** Does nothing unless `container` holds suggestions. Calls confirm() with the steps that the chosen lines give. */
export function showSuggestions(container, confirm) {
  const part = (selector) => container.querySelector(selector);
  const section = part("#suggestions");
  if (!section) return;
  const { targets, columns } = JSON.parse(part("#suggestions-data").textContent);
  const { table, lines: proposed } = proposalTable(targets, columns);
  const used = new Set(targets.map(({ source }) => source));
  const filledFirst = (a, b) => !a.samples.length - !b.samples.length;
  const others = columns.filter(({ name }) => !used.has(name)).sort(filledFirst).map(columnLine);
  const readers = [...proposed, ...others].map(withType);
  table.tHead.rows[0].append(element("th", { scope: "col" }, _("Type")));

  if (proposed.length) part("#other-columns").before(table);
  part("#other-columns tbody").append(...others.map(({ row }) => row));
  Object.assign(part("#other-columns"), { hidden: !others.length, open: true });
  part("#other-columns summary").textContent = proposed.length
    ? counted("{count} other column with no suggestion: tick those that you want", "{count} other columns with no suggestion: tick those that you want", others.length)
    : counted("{count} column with no suggestion: tick those that you want", "{count} columns with no suggestion: tick those that you want", others.length);
  part("#take-all").addEventListener("change", ({ target }) => others.forEach(({ take }) => (take.checked = target.checked)));

  const problem = part("#mapping-problem");
  part("#use-mapping").addEventListener("click", async ({ target: button }) => {
    if (button.ariaDisabled === "true") return;
    button.ariaDisabled = true;
    const body = new FormData();
    body.set("csrfmiddlewaretoken", button.form.elements.csrfmiddlewaretoken.value);
    body.set("choices", JSON.stringify(readers.map((read) => read()).filter(Boolean)));
    try {
      const answer = await (await fetched(section.dataset.accept, { method: "POST", body })).json();
      problem.textContent = answer.errors?.[0] ?? "";
      if (!answer.errors && section.isConnected && !section.closest(".sdm-stale")) confirm(answer);
    } catch (error) {
      problem.textContent = error.message;
    }
    button.ariaDisabled = false;
  });
}
