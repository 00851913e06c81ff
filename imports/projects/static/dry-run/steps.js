// Reads the page's configuration editors, and writes the steps of a confirmed mapping into them.

import { format, parse } from "../editor/exact-json.js";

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

/** Each change, in order, replaces the step at its position, or is a new one there. */
export function putSteps(form, changes) {
  for (const { position, is_new, type, params } of changes) {
    const steps = editors(form);
    const place = position ? Number(steps[position - 1].place.value) + 0.5 : -1;
    (is_new ? newStep(form, place) : steps[position].editor).load(type, format(parse(params)));
  }
}

/** A column that is called PASS or 'this' would otherwise be read as an instruction. */
export function asExpression(column) {
  return /^(PASS|'.*')$/s.test(column) ? `{${column}}` : column;
}

function newStep(form, position) {
  form.querySelector(".sdm-steps .add-row a").click();
  const row = [...form.querySelectorAll(".sdm-steps .inline-related:not(.empty-form)")].at(-1);
  row.querySelector("input[name$='-position']").value = position;
  row.dispatchEvent(new Event("step-moved", { bubbles: true }));
  return row.querySelector("config-editor");
}
