// Greys out a dry run's result, and disables its buttons, whenever the page is no longer what was run.

import { fetchedJson } from "../sdm/server.js";

export const SAVED_AGAIN = _("The sample file was saved again since you chose it. Choose it again.");
const CHANGED = _("The settings have changed since. Try again to see their effect.");
const NEW_VERSION = _("A list, or a choice for its values, has changed since. Try again to see its effect.");
const EDITS = ["input", "change", "click", "json-change", "formset:removed", "step-moved"];
const LOOK_AT_DISK_EVERY = 2000;
const ASK_SERVER_EVERY = 10000;

export const identity = (file) => [file.name, file.size, file.lastModified];

/** A browser refuses to read a chosen file once it has changed on disk, and has no other way to tell. */
export async function wasSavedAgain(files) {
  const reads = await Promise.allSettled(files.map((file) => file.slice(0, 1).arrayBuffer()));
  return reads.some(({ reason }) => reason?.name === "NotReadableError");
}

/** `settings()` gives all that a run depends on. Returns what to call as a run starts, which returns what to call
 * as it ends, with the address of its progress. */
export function watchFreshness(result, state, settings) {
  let shown; // The finished run's settings and files, and the words beside it.
  let reason = "";

  function disable(disabled) {
    // A list's advice is about the file, and one piece of it must not block the next.
    for (const control of result.querySelectorAll("button:not(#dry-run-advice *), fieldset")) control.disabled = disabled;
  }

  function update() {
    if (!shown) return;
    const now = shown.outdatedBy ?? (shown.settings === JSON.stringify(settings()) ? "" : CHANGED);
    if (now === reason) return;
    reason = now;
    state.replaceChildren(...(reason ? [reason] : shown.state));
    result.classList.toggle("sdm-stale", Boolean(reason));
    disable(Boolean(reason));
  }

  async function lookAtDisk() {
    const run = shown;
    if (run && !document.hidden && (await wasSavedAgain(run.files))) run.outdatedBy = SAVED_AGAIN;
    update();
  }

  async function askServer() {
    const run = shown;
    if (!run?.progress || run.outdatedBy || document.hidden) return;
    const answer = await fetchedJson(`${run.progress}?stale`).catch(() => null);
    if (!answer) run.progress = undefined; // it has expired, or so has the sign-in
    else if (answer.is_stale) run.outdatedBy = NEW_VERSION;
    update();
  }

  for (const edit of EDITS) document.addEventListener(edit, () => setTimeout(update)); // after the page's own handlers
  window.addEventListener("focus", lookAtDisk);
  setInterval(lookAtDisk, LOOK_AT_DISK_EVERY);
  window.addEventListener("focus", askServer);
  setInterval(askServer, ASK_SERVER_EVERY);

  return (files) => {
    const started = JSON.stringify(settings());
    shown = undefined;
    result.classList.add("sdm-stale");
    disable(true);
    return (progress) => {
      reason = "";
      result.classList.remove("sdm-stale");
      if (result.childElementCount) shown = { settings: started, files, progress, state: [...state.childNodes] };
      update();
    };
  };
}
