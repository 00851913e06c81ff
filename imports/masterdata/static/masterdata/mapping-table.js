// The table of column mappings. A row is saved only if it has both a target and an expression.
//
// For scripts on the page: map(target, expression) fills a row, and `samples` has the last dry run's columns.

import { element } from "../sdm/element.js";
import { removeButton, textInput } from "./controls.js";

const PARTITION = "partition_id";
const MAIN = "'main'";
const OUTSIDE_SCHEMA = _("Column not part of the target schema");

const fold = (name) => name.trim().replace(/\s+/g, " ").toLowerCase().normalize();
const isFilled = (row) => row.target && row.expression.trim() && !row.prefilled;
const isSpecial = (text) => text === "PASS" || /^'.*'$/s.test(text);
const expressionFor = (column) => (isSpecial(column) ? `{${column}}` : column);

function sourcesOf({ target, expression }) {
  const text = expression.trim();
  if (isSpecial(text)) return text === "PASS" ? [target] : [];
  return [text, ...Array.from(text.matchAll(/\{([^{}]*)\}/g), (match) => match[1])];
}

export class MappingTable {
  samples = new Map(); // For each of the file's columns, a few of its values.
  #rows = [];

  constructor(section, schema, onChange) {
    Object.assign(this, { section, schema, onChange, takesAnyColumn: !schema.columns.length });
    this.addButton = section.querySelector(".sdm-add");
    this.addButton.onclick = () => {
      const row = this.#add({ target: "", expression: "" });
      this.#update();
      row.select.focus();
    };
  }

  show(entries) {
    const given = new Map(entries);
    this.#rows.forEach((row) => this.#remove(row));
    for (const target of new Set([...this.schema.starred, PARTITION, ...given.keys()])) {
      const starred = this.schema.starred.includes(target);
      const prefilled = target === PARTITION && !given.size && !this.takesAnyColumn;
      const expression = prefilled ? MAIN : (given.get(target) ?? "");
      if (starred || prefilled || given.has(target)) this.#add({ target, expression, starred, prefilled });
    }
    this.#addUnmapped();
    this.#update();
  }

  /** The prefilled row does not count alone: with it as the only mapping, nothing else would be imported. */
  entries() {
    const own = this.#rows.filter(isFilled);
    const counts = (row) => isFilled(row) || (row.prefilled && !own.some((other) => other.target === row.target));
    return own.length ? [...new Map(this.#rows.filter(counts).map((row) => [row.target, row.expression]))] : [];
  }

  inputFor(target) {
    return this.#rows.find((row) => row.target === target)?.input;
  }

  map(target, expression) {
    const row = this.#rows.find((other) => other.target === target) ?? this.#add({ target, expression });
    Object.assign(row, { expression, prefilled: false });
    row.input.value = expression;
    this.#changed();
  }

  /** Takes a dry run's columns, and returns those that no mapping uses. */
  offer(samples) {
    this.samples = samples;
    const columns = [...samples.keys()];
    const options = columns.map((name) => element("option", { value: expressionFor(name) }));
    this.section.querySelector("datalist").replaceChildren(...options);
    if (!this.entries().length && !this.#needsNoMappings()) {
      // These are imported as they are only for as long as nothing is mapped.
      for (const name of columns.filter((name) => this.schema.columns.includes(fold(name)))) this.map(fold(name), name);
    }
    this.#rows.filter((row) => row.offered && !row.target).forEach((row) => this.#remove(row));
    const unmapped = this.#addUnmapped();
    this.#update();
    return unmapped;
  }

  #needsNoMappings() {
    return !this.entries().length && [...this.samples.keys()].every((name) => this.#allows(fold(name)));
  }

  #allows(target) {
    return this.takesAnyColumn || this.schema.columns.includes(target);
  }

  #usedColumns() {
    return new Set(this.#rows.filter((row) => row.target).flatMap(sourcesOf).map(fold));
  }

  #addUnmapped() {
    const used = this.#usedColumns();
    const unmapped = this.#needsNoMappings() ? [] : [...this.samples.keys()].filter((name) => !used.has(fold(name)));
    for (const name of unmapped) this.#add({ target: "", expression: expressionFor(name), offered: name });
    return unmapped;
  }

  #add(row) {
    row.input = textInput("", row.expression, (expression) => {
      Object.assign(row, { expression, prefilled: false });
      this.#changed();
    });
    row.input.setAttribute("list", "file-columns");
    row.values = element("td", { className: "sdm-hint" });
    row.mark = element("span", { className: "sdm-mark", role: "img", ariaLabel: OUTSIDE_SCHEMA, title: OUTSIDE_SCHEMA }, "!");
    const name = element("th", { scope: "row" });
    const end = element("td");
    if (row.starred) {
      name.append(row.target, element("span", { title: _("This type of list expects this column") }, " *"));
    } else {
      row.select = this.takesAnyColumn
        ? element("input", { type: "text", value: row.target, placeholder: _("Not mapped"), oninput: () => this.#retarget(row) })
        : element("select", { onchange: () => this.#retarget(row) });
      row.select.onkeydown = () => (row.byKeyboard = true);
      row.select.onpointerdown = () => (row.byKeyboard = false);
      name.append(row.select, row.mark);
      row.remove = removeButton("", () => {
        const neighbour = this.#rows.slice(this.#rows.indexOf(row) + 1).find((other) => !other.tr.hidden);
        this.#remove(row);
        this.#changed();
        (neighbour?.input ?? this.addButton).focus();
      });
      end.append(row.remove);
    }
    row.tr = element("tr", {}, name, element("td", {}, row.input), row.values, end);
    row.tr.addEventListener("focusout", (event) => row.tr.contains(event.relatedTarget) || this.#merge(row));
    this.section.querySelector("tbody").append(row.tr);
    this.#rows.push(row);
    return row;
  }

  #remove(row) {
    this.#rows = this.#rows.filter((other) => other !== row);
    row.tr.remove();
  }

  #retarget(row) {
    Object.assign(row, { target: row.select.value, prefilled: false, retargeted: true });
    this.#changed();
    if (!row.byKeyboard && !this.takesAnyColumn) this.#merge(row); // arrow keys pass through every choice, so they wait until the row is left
  }

  /** A row that was given the target of an empty row, such as a starred one, moves into it. */
  #merge(row) {
    if (!row.retargeted || !row.target || !this.#rows.includes(row)) return;
    const owner = this.#rows.find((other) => other !== row && other.target === row.target);
    row.retargeted = false;
    if (!owner) return;
    this.#remove(row);
    if (isFilled(row)) this.map(row.target, row.expression);
    else this.#changed();
  }

  #changed() {
    this.#update();
    this.onChange(this.entries());
  }

  /** Changes the rows in place, so that the keyboard's focus stays where it is. */
  #update() {
    const taken = new Set(this.#rows.filter(isFilled).map((row) => row.target));
    const used = this.#usedColumns();
    const values = new Map(Array.from(this.samples, ([name, found]) => [fold(name), found]));
    for (const row of this.#rows) {
      const isMappedElsewhere = !row.target && row.offered !== undefined && used.has(fold(row.offered));
      row.tr.hidden = isMappedElsewhere && !row.tr.contains(document.activeElement);
      row.tr.classList.toggle("sdm-unmapped", !row.target);
      row.input.ariaLabel = _("Expression for {name}", { name: row.target || _("this row") });
      row.input.title = row.expression;
      row.values.textContent = sourcesOf(row).map((name) => values.get(fold(name))?.join(" · ")).find(Boolean) ?? "";
      row.mark.hidden = !row.target || this.#allows(row.target);
      if (row.select) this.#updateChoices(row, taken);
    }
    this.addButton.disabled = !this.takesAnyColumn && this.schema.columns.every((name) => this.#rows.some((row) => row.target === name));
  }

  #updateChoices(row, taken) {
    const free = this.schema.columns.filter((name) => name === row.target || !taken.has(name));
    const names = [...new Set(["", ...free, row.target])];
    const { options } = row.select; // a custom list's names are typed
    if (options && (names.join() !== Array.from(options, (option) => option.value).join() || !options.length)) {
      row.select.replaceChildren(...names.map((name) => new Option(name || _("Not mapped"), name)));
    }
    if (options) row.select.value = row.target;
    row.select.ariaLabel = _("Column name for {name}", { name: row.expression || _("this row") });
    row.remove.ariaLabel = row.remove.title = _("Remove {name}", { name: row.target || row.expression || _("this row") });
  }
}
