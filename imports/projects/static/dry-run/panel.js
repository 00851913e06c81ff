// "Try it on a file": sends the page's unsaved settings to a worker, and shows the answer in place.

import { followJob } from "../jobs/follow.js";
import { fetched } from "../sdm/server.js";
import { element } from "../sdm/element.js";
import { editors, putSteps } from "./steps.js";
import { showSuggestions } from "./suggestions.js";

const panel = document.getElementById("dry-run");
const form = panel.closest("form");
const [file, upload, state, errors, result] = ["file", "upload", "state", "errors", "result"].map((part) =>
  document.getElementById(`dry-run-${part}`),
);
const bar = panel.querySelector("progress");
const { subject, saved } = panel.dataset;
const query = new URLSearchParams(location.search);
let edits = 0;

function offer(samples) {
  upload.replaceChildren(...samples.map(({ id, label }) => new Option(label, id)));
  upload.parentElement.hidden = !samples.length;
}

async function loadSamples() {
  const project = subject === "steps" ? saved : "";
  const wanted = new URLSearchParams({ organization: form.elements.organization.value, project, wanted: query.get("sample") });
  offer((await (await fetched(`${panel.dataset.samples}?${wanted}`)).json()).samples);
}

function showErrors(messages) {
  const note = (textContent) => element("p", { className: "errornote", textContent });
  errors.replaceChildren(...messages.map(note));
}

function request(what) {
  const body = new FormData();
  for (const name of ["csrfmiddlewaretoken", "organization", "name"]) body.set(name, form.elements[name].value);
  body.set("subject", what);
  body.set(subject === "steps" ? "project" : "input_format", saved);
  if (file.files.length) body.set("file", file.files[0]);
  else body.set("upload", upload.value);
  for (const { type, editor } of editors(form)) {
    body.append("type", type);
    body.append("params", editor.json);
  }
  return body;
}

function setBusy(busy) {
  for (const button of panel.querySelectorAll("[data-run]")) button.ariaDisabled = busy; // keeps the keyboard's place
  bar.hidden = !busy;
  bar.removeAttribute("value");
}

async function run(what, doneMessage = "") {
  if (!bar.hidden) return;
  const editsBefore = edits;
  setBusy(true);
  showErrors([]);
  result.replaceChildren();
  state.textContent = "Sending";
  try {
    const answer = await (await fetched(panel.dataset.start, { method: "POST", body: request(what) })).json();
    if (answer.errors) return showErrors(answer.errors);
    if (file.files.length) {
      // The next run takes the stored file, and need not send it again.
      offer([answer.sample, ...[...upload.options].map(({ value, text }) => ({ id: value, label: text }))]);
      file.value = "";
    }
    await followJob(answer.progress, (label, fraction) => ([state.textContent, bar.value] = [label, fraction]));
    result.innerHTML = await (await fetched(answer.dry_run_result)).text(); // our own template, which escapes
    showSuggestions(result, confirmMapping);
  } catch (error) {
    showErrors([error.message]);
  } finally {
    setBusy(false);
    result.classList.remove("sdm-stale");
    state.textContent = doneMessage;
    if (edits !== editsBefore) markStale();
  }
}

async function confirmMapping({ changes, number, note }) {
  putSteps(form, changes);
  await run("steps", `The mapping is now step ${number}. It is not saved yet. ${note}`);
  state.append(
    element("button", { name: "_run", value: upload.value, className: "button default" }, "Save and run this file"),
    element("button", { name: "_continue", className: "button" }, "Save the project"),
  );
  panel.querySelector("[data-run=steps]").focus({ preventScroll: true });
  panel.scrollIntoView();
}

function markStale() {
  edits += 1;
  if (!result.childElementCount) return;
  // Suggestions refer to the steps as they were, so they cannot be confirmed any more.
  if (result.querySelector("#suggestions")) result.replaceChildren();
  result.classList.add("sdm-stale");
  state.textContent = "The settings have changed since. Try again to see their effect.";
}

panel.addEventListener("click", ({ target }) => target.dataset.run && run(target.dataset.run));
upload.addEventListener("change", () => (file.value = ""));
for (const change of ["json-change", "formset:removed"]) document.addEventListener(change, markStale);
form.addEventListener("click", ({ target }) => target.matches(".sdm-move button, [name$=-DELETE]") && markStale());
form.elements.organization.addEventListener("change", loadSamples);

await loadSamples();
if (query.has("sample") && upload.value === query.get("sample")) {
  history.replaceState(null, "", location.pathname); // so that saving does not start it again
  await customElements.whenDefined("config-editor");
  await run(subject === "steps" ? "suggest" : subject);
  panel.scrollIntoView();
}
