// The review page: its buttons, and keeping it up to date without losing the place.
import { followJob } from "../jobs/follow.js";
import { freshElement } from "../sdm/server.js";
import "./accept.js";
import { editCell } from "./editor.js";
import { post } from "./requests.js";

const review = () => document.getElementById("review");
const message = document.getElementById("review-message");
let isBusy = false;
let followed = null;
let refreshes = 0;

function say(answer) {
  message.textContent = answer.error ?? answer.message ?? "";
  message.className = answer.error ? "sdm-callout sdm-failed" : "sdm-callout sdm-done";
}

async function refresh(focusId = document.activeElement.closest("#review [id]")?.id) {
  const number = ++refreshes;
  const fresh = await freshElement("review");
  if (number !== refreshes) return;
  if (!fresh) return say({ error: _("The page could not be brought up to date. Load it again.") });
  const left = review().querySelector(".sdm-scroll")?.scrollLeft;
  review().replaceWith(fresh);
  fresh.querySelector(".sdm-scroll")?.scrollTo({ left });
  showChosenCause();
  if (focusId) (document.getElementById(focusId) ?? document.getElementById("review-state")).focus();
  followReplay();
}

function showChosenCause() {
  const chosen = review().querySelector(".sdm-causes [aria-current]");
  chosen?.parentElement.scrollTo({ top: chosen.offsetTop - 60 });
}

async function followReplay() {
  const url = document.getElementById("replay")?.dataset.url;
  if (!url || url === followed) return;
  followed = url;
  try {
    await followJob(url, (label, fraction) => {
      document.querySelector("#replay span")?.replaceChildren(label);
      document.querySelector("#review-state progress")?.setAttribute("value", fraction);
    });
  } catch {
    return say({ error: _("SDM does not answer. The corrections are kept: load the page again.") });
  }
  await refresh();
}

async function act(button) {
  const { url, seen, result } = review().dataset;
  const fields = { seen, result, row: button.closest("[data-row]")?.dataset.row, ...button.dataset };
  const answer = await post(url, button.dataset.action, fields);
  say(answer.seen ? { error: _("{error} Nothing was dropped.", { error: answer.error }) } : answer);
  await refresh(button.closest("[id]").id);
}

async function edit(button) {
  const answer = await editCell(button, review().dataset);
  if (!answer) return;
  say(answer);
  await refresh(button.id);
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("#review :is([data-action], [data-cell])");
  if (!button || isBusy) return;
  isBusy = true;
  say({});
  await (button.dataset.cell ? edit : act)(button).finally(() => (isBusy = false));
});
showChosenCause();
followReplay();
