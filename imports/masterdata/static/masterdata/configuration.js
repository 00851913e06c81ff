// The Configuration page: its editor, its dry run, and the bar that says whether there are unsaved changes.

import { CannotShow, oneLine } from "../editor/exact-json.js";
import { setUpDryRun } from "./dry-run.js";
import "./transformer-editor.js";

const form = document.getElementById("configuration");

function setUpBar(editor) {
  const bar = form.querySelector(".sdm-savebar");
  const state = bar.querySelector("[role=status]");
  const discard = bar.querySelector("#discard");

  /** Undefined while the JSON is broken. */
  function contents() {
    try {
      const fields = [...new FormData(form)].filter(([name]) => name !== editor.textarea.name);
      return JSON.stringify([oneLine(editor.read()), fields]);
    } catch (error) {
      if (!(error instanceof CannotShow)) throw error;
      return undefined;
    }
  }

  const saved = "refused" in form.dataset ? null : contents();

  function update() {
    const now = contents();
    bar.dataset.state = now === undefined ? "broken" : now === saved ? "saved" : "unsaved";
    const words = { broken: _("The JSON is not valid"), saved: _("No unsaved changes"), unsaved: _("Unsaved changes") };
    state.textContent = words[bar.dataset.state];
    discard.hidden = now === saved;
  }

  for (const name of ["input", "json-change", "click"]) form.addEventListener(name, update);
  // Enter in a mapping picks a suggested column; it must not save a half-made configuration.
  editor.addEventListener("keydown", (event) => event.key === "Enter" && event.target.matches("input") && event.preventDefault());
  update();
}

if (form) {
  const editor = form.querySelector("transformer-editor");
  document.addEventListener("DOMContentLoaded", () => setUpBar(editor)); // once the steps are numbered
  setUpDryRun(document.getElementById("dry-run"), form, editor);
}
