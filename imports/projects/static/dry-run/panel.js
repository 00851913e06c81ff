// "Try it on a file": sends the page's unsaved settings to a worker, and shows the answer in place.

import { format, parse } from "../editor/exact-json.js";
import { followJob } from "../jobs/follow.js";
import { fetched, fetchedJson } from "../sdm/server.js";
import { element } from "../sdm/element.js";
import { listenForAnswers } from "./answers.js";
import { SAVED_AGAIN, wasSavedAgain, watchFreshness } from "./freshness.js";
import { Samples } from "./samples.js";
import { editors, putSteps } from "./steps.js";
import { showSuggestions } from "./suggestions.js";

const panel = document.getElementById("dry-run");
const form = panel.closest("form");
const [file, upload, readWith, state, errors, result] = ["file", "upload", "format", "state", "errors", "result"].map((part) =>
  document.getElementById(`dry-run-${part}`),
);
const bar = panel.querySelector("progress");
const { subject, saved } = panel.dataset;
const query = new URLSearchParams(location.search);
const samples = new Samples(file, upload, readWith);
const startRun = watchFreshness(result, state, () => [settings(), samples.identity, samples.saved]);

function samplesUrl() {
  const project = subject === "steps" ? saved : "";
  const wanted = { organization: form.elements.organization.value, project, wanted: query.get("sample"), job: query.get("job") };
  return `${panel.dataset.samples}?${new URLSearchParams(wanted)}`;
}

let loading;
const loadSamples = () => (loading = samples.load(samplesUrl()));

function showErrors(messages) {
  const note = (textContent) => element("p", { className: "errornote", textContent });
  errors.replaceChildren(...messages.map(note));
}

/** As pairs of a posted name and its value. */
function settings() {
  return [
    ["organization", form.elements.organization.value],
    ...Object.entries(samples.reading),
    ...new FormData(form).getAll("output_formats").map((id) => ["output_formats", id]),
    ...editors(form).flatMap(({ type, editor }) => [["type", type], ["params", editor.json]]),
  ];
}

function request(what) {
  const body = new FormData();
  for (const name of ["csrfmiddlewaretoken", "name"]) body.set(name, form.elements[name].value);
  for (const [name, value] of settings()) body.append(name, value);
  body.set("subject", what);
  body.set(subject === "steps" ? "project" : "input_format", saved);
  if (file.files.length) body.set("file", file.files[0]);
  else body.set("upload", upload.value);
  return body;
}

function setBusy(busy) {
  for (const button of panel.querySelectorAll("[data-run]")) button.ariaDisabled = busy; // keeps the keyboard's place
  bar.hidden = !busy;
  bar.removeAttribute("value");
}

function saveButtons() {
  const value = JSON.stringify({ upload: upload.value, ...samples.reading });
  return [
    element("button", { name: "_run", value, className: "button default" }, _("Save and run this file")),
    element("button", { name: "_continue", className: "button" }, _("Save the project")),
  ];
}

async function run(what, doneMessage = "") {
  await Promise.allSettled([loading]); // what it brings is part of the run's settings
  if (!bar.hidden) return;
  const [body, { files }] = [request(what), samples];
  const finish = startRun(files);
  let buttons = [];
  let progress;
  setBusy(true);
  showErrors([]);
  result.replaceChildren();
  state.textContent = _("Sending");
  try {
    if (await wasSavedAgain(files)) {
      file.value = ""; // or choosing it again would count as no change
      return showErrors([SAVED_AGAIN]);
    }
    const answer = await fetchedJson(panel.dataset.start, { method: "POST", body });
    if (answer.errors) return showErrors(answer.errors);
    if (body.has("file")) samples.stored(answer.sample, files[0]);
    if (what === "steps" && !("supplier" in panel.dataset)) buttons = saveButtons();
    ({ progress } = answer);
    const show = async () => (result.innerHTML = await (await fetched(answer.dry_run_result)).text()); // our own template, which escapes
    await followJob(progress, (label, fraction) => ([state.textContent, bar.value] = [label, fraction]), undefined, show);
    await show();
    showSuggestions(result, confirmMapping);
    listenForAnswers(result, (reply) => useAnswers(what, reply));
  } catch (error) {
    if (result.querySelector("#dry-run-first-rows")) result.replaceChildren();
    showErrors([error.message]);
  } finally {
    setBusy(false);
    state.replaceChildren(doneMessage, ...buttons);
    finish(progress);
  }
}

async function runAgain(what, message) {
  await run(what, message);
  panel.querySelector(`[data-run=${what}]`).focus({ preventScroll: true });
  panel.scrollIntoView();
}

function confirmMapping({ changes, number, note }) {
  putSteps(form, changes);
  return runAgain("steps", _("The mapping is now step {number}. It is not saved yet. {note}", { number, note }));
}

async function useAnswers(what, { answers, changes = [], params, read_with, note }) {
  samples.answers = answers;
  putSteps(form, changes);
  if (params) editors(form)[0].editor.json = format(parse(params));
  if (read_with) {
    await samples.catchUp(samplesUrl());
    readWith.value = read_with;
  }
  await runAgain(what, note);
}

panel.addEventListener("click", ({ target }) => target.dataset.run && run(target.dataset.run));
form.elements.organization.addEventListener("change", loadSamples);
window.addEventListener("focus", () => bar.hidden && samples.catchUp(samplesUrl()).catch(() => {})); // the next run would say why

await loadSamples();
if (query.has("sample") && upload.value === query.get("sample")) {
  history.replaceState(null, "", location.pathname); // so that saving does not start it again
  await customElements.whenDefined("config-editor");
  await run(subject === "steps" ? "suggest" : subject);
  panel.scrollIntoView();
}
