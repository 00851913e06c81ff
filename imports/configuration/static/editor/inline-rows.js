// Spreads a pasted list of steps over the rows of an admin inline, since each row holds one step.

import { JsonObject, format } from "./exact-json.js";

/** A button that puts the first entry in this editor and the others in new rows; undefined if that cannot be done. */
export function spreadButton(editor, entries, types) {
  const group = editor.closest(".inline-group");
  const key = editor.dataset.typeField;
  const allTyped = entries.every((entry) => entry instanceof JsonObject && types.has(entry.get(key)));
  if (!group || !entries.length || !allTyped) return undefined;

  const button = Object.assign(document.createElement("button"), { type: "button", textContent: _("Make a step of each") });
  button.addEventListener("click", () => {
    entries.forEach((entry, index) => {
      if (index) group.querySelector(".add-row a").click();
      const target = index ? [...group.querySelectorAll(":not(.empty-form *) > config-editor")].at(-1) : editor;
      target.load(entry.get(key), format(entry));
    });
  });
  return button;
}
