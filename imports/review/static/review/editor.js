// The dialog in which a cell is fixed, with a worker's preview of the result.
import { ask, post, show } from "./requests.js";

const TYPING_PAUSE = 250;
const part = (name) => document.getElementById(`fix-${name}`);

/** Resolves when the dialog closes: with the server's answer if the page is out of date by then. */
export function editCell(button, { url, seen }) {
  const dialog = document.getElementById("fix");
  const { cell, column, supplied, value, alike } = button.dataset;
  const { row, place } = button.closest("[data-row]").dataset;
  const [input, everywhere, remember] = [part("value"), part("everywhere"), part("remember")];
  const isFaulty = "faulty" in button.dataset;
  const mayRemember = remember && !remember.disabled;
  let [latest, timer, outcome, isSaving] = [null, null, null, false];

  function preview() {
    const typed = input.value;
    if (latest?.typed === typed) return latest.answer;
    const mine = (latest = { typed, answer: ask(url, "preview_fix", { row, cell, value: typed }) });
    mine.answer.then((answer) => mine === latest && typed === input.value && showPreview(answer));
    return mine.answer;
  }

  function showPreview(answer) {
    show(answer, part("preview"));
    part("preview").ariaBusy = false;
    if (!mayRemember) return;
    const { remembered, cannot_remember: reason } = answer;
    part("remember-help").textContent = remembered
      ? _("Step {number} will replace this value in {fields}, in every later file.", { number: remembered.position + 1, fields: remembered.fields.join(", ") })
      : reason ? _("This fix cannot be remembered. {reason}", { reason }) : "";
  }

  async function save() {
    const fields = { row, cell, seen, value: input.value, everywhere: everywhere.checked };
    if (remember?.checked) {
      const checked = await preview();
      if (checked.error) return checked;
      if (!checked.remembered) return { error: _("Nothing was saved, as this fix cannot be remembered. Untick that to save it for this job only.") };
      fields.remember_from = checked.id;
    }
    return post(url, "fix", fields);
  }

  function refuse(answer) {
    outcome = {};
    seen = answer.seen ?? seen;
    part("error").textContent = answer.error;
    if (answer.seen) part("save").textContent = _("Replace with mine");
    latest = null;
    preview();
  }

  dialog.querySelector("form").onsubmit = async (event) => {
    event.preventDefault();
    if (isSaving) return;
    isSaving = true;
    const answer = await save();
    isSaving = false;
    if (answer.error) return refuse(answer);
    outcome = answer;
    dialog.close();
  };
  input.oninput = () => {
    part("preview").ariaBusy = true;
    latest = null;
    clearTimeout(timer);
    timer = setTimeout(preview, TYPING_PAUSE);
  };
  input.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    input.form.requestSubmit();
  };
  part("cancel").onclick = () => dialog.close();
  dialog.oncancel = (event) => isSaving && event.preventDefault();

  input.form.reset();
  input.value = value;
  part("title").textContent = _("{place}, column “{column}”", { place, column });
  part("reason").textContent = (isFaulty ? button.parentElement : button.closest("td")).querySelector(".sdm-reason").textContent;
  part("supplied").textContent = supplied;
  part("partial").hidden = !("partial" in button.dataset);
  part("preview").textContent = _("Working it out…");
  part("error").textContent = "";
  part("save").textContent = _("Save fix");
  if (mayRemember) part("remember-help").textContent = "";
  if (remember) remember.parentElement.hidden = part("remember-help").hidden = !isFaulty;
  everywhere.parentElement.hidden = alike < 2;
  everywhere.nextElementSibling.textContent = _("Fix all {count} rejected rows with this value in this column", { count: localNumber(Number(alike)) });
  dialog.showModal();
  input.select();
  preview();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      clearTimeout(timer);
      latest = null;
      resolve(outcome);
    };
  });
}
