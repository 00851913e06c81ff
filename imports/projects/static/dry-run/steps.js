// Reads the page's configuration editors, and writes a confirmed mapping into one.

import { JsonObject, format } from "../editor/exact-json.js";

/** In place of a column: the file has none for the field. No column has this name. */
export const ABSENT = " ";

/** The editors in the order in which they run, without those ticked for deletion. */
export function editors(form) {
  const found = [...form.querySelectorAll("config-editor")].filter((editor) => editor.textarea);
  const sibling = (editor, name) => form.elements[editor.textarea.name.replace(/[^-]*$/, name)];
  return found
    .filter((editor) => !sibling(editor, "DELETE")?.checked)
    .map((editor) => ({ editor, type: sibling(editor, editor.dataset.typeField).value, place: sibling(editor, "position") }))
    .filter(({ editor, type }) => type || !/^\s*(\{\s*\})?\s*$/.test(editor.json))
    .sort((a, b) => a.place?.value - b.place?.value);
}

/** Changes the mapping step at `position`, or with null adds one before all others. Returns the step's number. */
export function putMapping(form, choices, position) {
  const editor = position === null ? newStep(form, -1) : editors(form)[position].editor;
  const step = editor.read();
  const fields = step.get("fields") ?? [];
  for (const { name, source, replaces } of choices) {
    let field = fields.find((other) => other.get("name") === name);
    if (source === ABSENT) {
      set(field, "required", false);
      continue;
    }
    const aliases = field?.get("aliases") ?? [];
    const kept = aliases.filter((alias) => alias.trim().toLowerCase() !== replaces?.toLowerCase());
    if (field && (replaces === undefined || kept.length < aliases.length)) {
      // Other suppliers' files still have the field's own column, so the new name joins it.
      set(field, "aliases", [...kept, source]);
      continue;
    }
    if (!field) fields.push((field = new JsonObject([["name", name]])));
    set(field, "from", asExpression(source));
  }
  set(step, "fields", fields);
  editor.load("mapping", format(step));
  return (position ?? 0) + 1;
}

/** Adds a last step that gives the chosen columns their types, if any has one. */
export function addChecks(form, choices) {
  const fields = choices.filter(({ type }) => type).map(({ name, type }) => ({ name, type }));
  if (fields.length) newStep(form, editors(form).length + 1).load("normalization", JSON.stringify({ fields }, null, 2));
}

/** A column that is called PASS or 'this' would otherwise be read as an instruction. */
export function asExpression(column) {
  return /^(PASS|'.*')$/s.test(column) ? `{${column}}` : column;
}

function set(object, key, value) {
  const entry = object.entries.find(([name]) => name === key);
  if (entry) entry[1] = value;
  else object.entries.push([key, value]);
}

function newStep(form, position) {
  form.querySelector(".sdm-steps .add-row a").click();
  const row = [...form.querySelectorAll(".sdm-steps .inline-related:not(.empty-form)")].at(-1);
  row.querySelector("input[name$='-position']").value = position;
  row.dispatchEvent(new Event("step-moved", { bubbles: true }));
  return row.querySelector("config-editor");
}
