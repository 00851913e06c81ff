// <transformer-editor>: a Transformer Configuration's form. An edit rewrites only its own key, so the others stay.

import { CannotShow, JsonObject } from "../editor/exact-json.js";
import { JsonTabs } from "../editor/json-tabs.js";
import { element } from "../sdm/element.js";
import { removeButton, textInput } from "./controls.js";
import { MappingTable } from "./mapping-table.js";

const [PATTERNS, READER, COLUMNS] = ["file_name_patterns", "file_reader_kwargs", "columns"];
const PARAMETERS = {
  delimiter: { label: _("Separator"), usual: [";", ",", "\t", "|"] },
  encoding: { label: _("Encoding"), usual: ["utf-8", "utf-8-sig", "utf-16", "latin-1", "cp1252", "ascii"] },
  quotechar: { label: _("Quote character"), usual: ['"', "'"] },
  escapechar: { label: _("Escape character"), usual: ["\\"] },
};
const NAMES = new Map([
  [";", _("Semicolon ;")],
  [",", _("Comma ,")],
  ["\t", _("Tab")],
  ["|", _("Bar |")],
  ['"', _('Double quote "')],
  ["'", _("Single quote '")],
  ["\\", _("Backslash \\")],
]);
const spoken = (value) => NAMES.get(value) ?? value;
const isText = (value) => typeof value === "string";

/** The same object with one key set in its place, or without that key if the value is undefined. */
function withKey(object, key, value) {
  const entries = object.get(key) === undefined ? [...object.entries, [key]] : object.entries;
  const changed = entries.map(([name, old]) => [name, name === key ? value : old]);
  return new JsonObject(changed.filter(([, kept]) => kept !== undefined));
}

function checkedObject(value, path, allows = () => true) {
  if (!(value instanceof JsonObject)) throw new CannotShow(_("An object in curly braces belongs here."), path);
  const seen = new Set();
  for (const [key, item] of value.entries) {
    if (seen.has(key)) throw new CannotShow(_("This key is there twice."), [...path, key]);
    if (!key || !allows(item)) throw new CannotShow(_("A name and a text belong here."), [...path, key]);
    seen.add(key);
  }
  return value;
}

class TransformerEditor extends JsonTabs {
  #config;
  #patterns;

  setUp() {
    const schema = JSON.parse(this.dataset.schema);
    const changed = (entries) => this.#set(COLUMNS, entries.length ? new JsonObject(entries) : undefined);
    this.mappings = new MappingTable(this.#section("mappings"), schema, changed);
    this.#section("patterns").querySelector(".sdm-add").onclick = () => {
      this.#patterns.push("");
      this.#drawPatterns().at(-1).querySelector("input").focus();
    };
  }

  showInForm(value) {
    const config = checkedObject(value, []);
    const patterns = config.get(PATTERNS) ?? [];
    if (!Array.isArray(patterns) || !patterns.every(isText)) throw new CannotShow(_("A list of texts belongs here."), [PATTERNS]);
    checkedObject(config.get(READER) ?? new JsonObject(), [READER], (item) => item === null || isText(item) || typeof item === "boolean");
    const columns = checkedObject(config.get(COLUMNS) ?? new JsonObject(), [COLUMNS], isText);

    this.#config = config;
    this.#patterns = patterns.length ? [...patterns] : [""];
    this.#drawPatterns();
    this.#drawReader();
    this.mappings.show(columns.entries);
    this.#section("mappings").hidden = this.usesScript && !columns.entries.length;
    const others = config.entries.map(([key]) => key).filter((key) => ![PATTERNS, READER, COLUMNS].includes(key));
    this.#section("others").textContent = others.length ? _("Also set, in Raw JSON: {others}.", { others: others.join(", ") }) : "";
    for (const problem of this.problems.splice(0)) this.#showProblem(problem);
  }

  /** Beside its control, until that is edited. The top of the page lists all problems, also those without a control. */
  #showProblem({ path: [section, key], message }) {
    const control =
      (section === PATTERNS && this.querySelectorAll(".sdm-pattern input")[key]) ||
      (section === READER && document.getElementById(`reader-${key}`)) ||
      (section === COLUMNS && this.mappings.inputFor(key));
    if (!control) return;
    const note = element("div", { className: "sdm-problem" }, message);
    control.parentElement.append(note);
    control.ariaInvalid = true;
    const clear = () => {
      note.remove();
      control.ariaInvalid = null;
    };
    control.closest("tr, div").addEventListener("input", clear, { once: true });
  }

  get usesScript() {
    return Boolean(this.#config?.get("script"));
  }

  /** Of these reader parameters, those that differ from the form's, in words. */
  differences(parameters) {
    const differing = Object.entries(parameters).filter(([key, value]) => this.#reader().get(key) !== value);
    return differing.map(([key, value]) => `${PARAMETERS[key].label}: ${spoken(value)}`);
  }

  setReader(parameters) {
    const reader = Object.entries(parameters).reduce((all, [key, value]) => withKey(all, key, value), this.#reader());
    this.#set(READER, reader.entries.length ? reader : undefined);
    for (const [key, value] of Object.entries(parameters)) this.#fillSelect(key, value);
  }

  #section(name) {
    return this.querySelector(`[data-section=${name}]`);
  }

  #reader() {
    return this.#config.get(READER) ?? new JsonObject();
  }

  #set(key, value) {
    this.#config = withKey(this.#config, key, value);
    this.formChanged(this.#config);
  }

  #drawPatterns() {
    const save = () => {
      const filled = this.#patterns.filter((pattern) => pattern.trim());
      this.#set(PATTERNS, filled.length ? filled : undefined);
    };
    const rows = this.#patterns.map((pattern, index) => {
      const input = textInput(_("File name pattern {number}", { number: index + 1 }), pattern, (text) => {
        this.#patterns[index] = text;
        save();
      });
      const remove = removeButton(_("Remove pattern {number}", { number: index + 1 }), () => {
        this.#patterns.splice(index, 1);
        save();
        this.#drawPatterns();
        this.#section("patterns").querySelector(".sdm-add").focus();
      });
      return element("div", { className: "sdm-pattern" }, input, remove);
    });
    this.#section("patterns").querySelector("[data-rows]").replaceChildren(...rows);
    return rows;
  }

  #drawReader() {
    const fields = Object.entries(PARAMETERS).map(([key, { label }]) => {
      const select = element("select", { id: `reader-${key}` });
      select.onchange = () => this.setReader({ [key]: select.value || undefined });
      return element("div", {}, element("label", { htmlFor: select.id }, label), select);
    });
    this.#section("reader").querySelector("[data-rows]").replaceChildren(...fields, ...this.#keptAnswers());
    for (const key of Object.keys(PARAMETERS)) this.#fillSelect(key, this.#reader().get(key));
  }

  /** The options that only a question is likely to set appear once they are set. */
  #keptAnswers() {
    const kept = Object.entries(JSON.parse(this.dataset.reading)).filter(([key]) => (this.#reader().get(key) ?? null) !== null);
    return kept.map(([key, { label, choices }]) => {
      const options = choices.map(([value, text]) => new Option(text, value, false, value === this.#reader().get(key)));
      const select = element("select", { id: `reader-${key}` }, new Option(_("Not set"), ""), options);
      select.onchange = () => {
        const reader = withKey(this.#reader(), key, choices[select.selectedIndex - 1]?.[0]);
        this.#set(READER, reader.entries.length ? reader : undefined);
      };
      return element("div", {}, element("label", { htmlFor: select.id }, label), select);
    });
  }

  #fillSelect(key, value) {
    const select = this.querySelector(`#reader-${key}`);
    const present = Array.from(select.options, (option) => option.value);
    for (const choice of new Set(["", ...PARAMETERS[key].usual, value ?? ""])) {
      if (!present.includes(choice)) select.add(new Option(choice ? spoken(choice) : _("Not set"), choice));
    }
    select.value = value ?? "";
  }
}

customElements.define("transformer-editor", TransformerEditor);
