// The table in which a person checks, changes and confirms a suggested mapping.

import { element } from "../sdm/element.js";
import { ABSENT } from "./steps.js";

const CHECKS = { "": "Any text", number: "Number", integer: "Whole number", gtin: "GTIN (EAN)", date: "Date", boolean: "Yes or no" };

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

function targetLine({ target, source, reason, candidates, role, settled }, samples) {
  const isField = role === "field";
  const take = element("input", { type: "checkbox", checked: isField || Boolean(source), disabled: isField, ariaLabel: `Take ${target}` });
  const name = element("input", { type: "text", value: target, ariaLabel: `Name for ${target}` });
  const choice = element("select", { ariaLabel: `Column for ${target}` }, new Option(isField ? "Leave as it is" : "Choose a column", ""));
  if (isField && !settled) choice.append(new Option("None: leave it empty in such files", ABSENT));
  choice.append(...[...new Set([...candidates, ...samples.keys()])].map((column) => new Option(column, column)));
  choice.value = source ?? "";
  const doubt = candidates.length ? `Not sure. Look at: ${candidates.join(", ")}` : "No column seems to fit";
  const why = element("span", { textContent: reason || doubt, className: reason ? "" : "sdm-doubt" });
  const row = tableRow(take, role === "optional" ? name : target, choice, sampleValues(samples.get(source)), why);
  choice.addEventListener("change", () => {
    row.cells[3].replaceChildren(sampleValues(samples.get(choice.value)));
    take.checked = isField || Boolean(choice.value);
    Object.assign(why, { textContent: choice.value ? "Your choice" : "", className: "" });
  });
  const read = () => {
    const isNews = choice.value && !(settled && choice.value === source);
    const replaces = settled ? (source ?? "") : undefined;
    return take.checked && { name: isField ? target : name.value.trim(), source: isNews && choice.value, replaces, isField };
  };
  return { row, read };
}

/** A table of proposals, and for each line read(), which gives what the person chose there. */
export function proposalTable(targets, columns) {
  const samples = new Map(columns.map(({ name, samples: values }) => [name, values]));
  const lines = targets.map((target) => targetLine(target, samples));
  const headings = ["Take", "Name in the result", "Column in the file", "Sample values", "Why"];
  const head = element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading)));
  const parts = [element("thead", {}, head), element("tbody", {}, ...lines.map(({ row }) => row))];
  return { lines, table: element("table", { id: "suggested-targets", className: "sdm-table sdm-mapping" }, ...parts) };
}

function columnLine(column, values) {
  const take = element("input", { type: "checkbox", ariaLabel: `Take ${column}` });
  const name = element("input", { type: "text", value: column, ariaLabel: `Name for ${column}` });
  name.addEventListener("input", () => (take.checked = true));
  const read = () => take.checked && { name: name.value.trim(), source: column };
  return { row: tableRow(take, name, column, sampleValues(values), values.length ? "" : "Empty in the sample"), read, take };
}

/** Gives a line a last cell, in which the person says what its values must be. */
function withCheck(line) {
  const options = Object.entries(CHECKS).map(([type, label]) => new Option(label, type));
  const ariaLabel = line.row.querySelector("input").ariaLabel.replace("Take", "Check for");
  const check = element("select", { ariaLabel }, ...options);
  line.row.append(tableRow(check).cells[0]);
  return { ...line, read: () => line.read() && { ...line.read(), type: check.value } };
}

function problemWith(choices) {
  const names = choices.map(({ name }) => name.toLowerCase());
  const repeated = choices.find((choice, index) => names.indexOf(names[index]) !== index);
  const open = choices.find(({ source, isField }) => !source && !isField);
  if (!choices.length) return "Tick at least one column.";
  if (names.includes("")) return "Give each ticked column a name.";
  if (open) return `Choose a column for “${open.name}”, or untick it.`;
  return repeated ? `“${repeated.name}” is there twice. Give one another name.` : "";
}

/** Does nothing unless `container` holds suggestions. Calls confirm(choices, position of the mapping step). */
export function showSuggestions(container, confirm, { offersChecks }) {
  const part = (selector) => container.querySelector(selector);
  if (!part("#suggestions")) return;
  const { targets, columns, position } = JSON.parse(part("#suggestions-data").textContent);
  const { table, lines: proposed } = proposalTable(targets, columns);
  const used = new Set(targets.map(({ source }) => source));
  const others = columns.filter(({ name }) => !used.has(name)).map(({ name, samples }) => columnLine(name, samples));
  const lines = [...proposed, ...others].map((line) => (offersChecks ? withCheck(line) : line));
  if (offersChecks) table.tHead.rows[0].append(element("th", { scope: "col" }, "Must be"));
  part("#about-checks").hidden = !offersChecks;

  if (proposed.length) part("#other-columns").before(table);
  part("#other-columns tbody").append(...others.map(({ row }) => row));
  Object.assign(part("#other-columns"), { hidden: !others.length, open: true });
  const count = `${others.length} ${proposed.length ? "other " : ""}column${others.length === 1 ? "" : "s"}`;
  part("#other-columns summary").textContent = `${count} with no suggestion: tick those that you want`;
  part("#take-all").addEventListener("change", ({ target }) => others.forEach(({ take }) => (take.checked = target.checked)));
  part("#use-mapping").addEventListener("click", () => {
    const choices = lines.map(({ read }) => read()).filter(Boolean);
    part("#mapping-problem").textContent = problemWith(choices);
    if (!problemWith(choices)) confirm(choices.filter(({ source }) => source), position);
  });
}
