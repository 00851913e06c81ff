// The Dry run card: posts the unsaved form with a sample, and shows the result in place.
//
// After each run the card sends the bubbling event "dry-run", with its `detail.source` and the files' `detail.probes`.

import { listenForAnswers } from "../dry-run/answers.js";
import { SAVED_AGAIN, identity, wasSavedAgain, watchFreshness } from "../dry-run/freshness.js";
import { format, parse } from "../editor/exact-json.js";
import { followJob } from "../jobs/follow.js";
import { fetched } from "../sdm/server.js";
import { element } from "../sdm/element.js";

export function setUpDryRun(card, form, editor) {
  const input = card.querySelector("input[type=file]");
  const state = card.querySelector("[role=status]");
  const result = card.querySelector("#dry-run-result");
  const buttons = card.querySelectorAll("button[data-with]");
  let uploaded; // The sample that the server already has: its first file, and that dry run's job.
  let latest = 0; // Only the run that was started last shows its result.
  let answers = { source: "", held: [] }; // Those that the configuration has no place for.
  const settings = () => [...new FormData(form)].filter(([name]) => name !== "name");
  const startRun = watchFreshness(result, state, () => [settings(), [...input.files].map(identity)]);

  function refuse(heading, messages) {
    const lines = messages.map((message) => element("p", {}, message));
    result.replaceChildren(element("div", { className: "sdm-callout sdm-failed" }, element("h2", {}, heading), ...lines));
  }

  function requestFor(source) {
    const body = new FormData(form);
    body.set("answers", JSON.stringify(answers.source === source ? answers.held : []));
    if (source === "delivery") return body;
    if (uploaded?.file === input.files[0]) body.set("sample", uploaded.job);
    else for (const file of input.files) body.append("file", file);
    return body;
  }

  async function run(source, isLatest) {
    const file = input.files[0];
    if (source === "sample" && (await wasSavedAgain([...input.files]))) {
      input.value = ""; // or choosing it again would count as no change
      return refuse(_("The dry run did not start"), [SAVED_AGAIN]);
    }
    const started = await (await fetched(card.dataset.url, { method: "POST", body: requestFor(source) })).json();
    if (!isLatest()) return;
    if (started.errors) return refuse(_("The dry run did not start"), started.errors);
    if (source === "sample") uploaded = { file, job: started.job };
    async function show() {
      const markup = await (await fetched(started.result)).text();
      if (isLatest()) result.innerHTML = markup; // our own template, in which all values are escaped
    }
    await followJob(started.progress, (label) => isLatest() && (state.textContent = label), undefined, show);
    await show();
    if (!isLatest()) return;
    const probes = JSON.parse(result.querySelector("#dry-run-probes").textContent) ?? [];
    advise(probes);
    listenForAnswers(result, (reply) => {
      answers = { source, held: reply.answers };
      if (reply.params) editor.json = format(parse(reply.params));
      return start(source, reply.note);
    });
    card.dispatchEvent(new CustomEvent("dry-run", { bubbles: true, detail: { source, probes } }));
    card.scrollIntoView({ block: "nearest" }); // new mapping rows above have pushed it down
    return started.progress;
  }

  function advise(probes) {
    editor.open(editor.dataset.open); // catches up with JSON that was typed meanwhile
    if (!probes.length || editor.querySelector(".json-tabs-warning")) return;
    const advice = result.querySelector("#dry-run-advice");
    const { reader } = probes[0];
    const fitsAll = probes.every((probe) => JSON.stringify(probe.reader) === JSON.stringify(reader));
    const differences = fitsAll ? editor.differences(reader) : [];
    if (differences.length) {
      const use = element("button", { type: "button", className: "button" }, _("Use these parameters"));
      use.onclick = () => {
        if (!editor.open("form")) return;
        editor.setReader(reader);
        use.replaceWith(element("b", {}, _("Set.")));
      };
      advice.append(element("p", { className: "sdm-actions" }, _("Suggested for this file: {differences}", { differences: differences.join(" · ") }), use));
    }
    if (editor.usesScript) return;
    const samples = new Map(probes.flatMap((probe) => probe.columns.map((name) => [name, probe.samples[name]])));
    const { length } = editor.mappings.offer(samples);
    if (length) {
      const go = element("button", { type: "button", className: "button" }, _("Go to the mappings"));
      go.onclick = () => editor.open("form") && editor.querySelector(".sdm-unmapped:not([hidden]) select")?.focus();
      const text = counted("{count} of the file's {all} columns is not mapped.", "{count} of the file's {all} columns are not mapped.", length, { all: samples.size });
      advice.append(element("p", { className: "sdm-actions" }, text, go));
    }
  }

  async function start(source, doneMessage = "") {
    if (source === "sample" && !input.files.length) return input.click();
    const number = ++latest;
    const isLatest = () => number === latest;
    const finish = startRun(source === "sample" ? [...input.files] : []);
    state.textContent = _("Uploading");
    result.ariaBusy = "true";
    let progress;
    try {
      progress = await run(source, isLatest);
    } catch (error) {
      uploaded = undefined;
      if (isLatest()) refuse(_("The dry run did not go through"), [error.message, _("Choose the file again, or try later.")]);
    }
    if (!isLatest()) return;
    state.textContent = doneMessage;
    result.ariaBusy = "false";
    finish(progress);
  }

  for (const button of buttons) button.onclick = () => start(button.dataset.with);
  input.onclick = () => (input.value = ""); // so that the same file, saved again, counts as a change
  input.onchange = () => {
    answers.held = [];
    if (input.files.length) start("sample");
  };
}
