// The page of proposed categories. Picks are sent in turn while the keyboard goes on to the next row.
import { followJob } from "../jobs/follow.js";
import { post } from "../review/requests.js";
import { freshElement } from "../sdm/server.js";

const SETTLING = 400; // milliseconds in which a group that has just appeared cannot be confirmed
const page = () => document.getElementById("categories");
const find = (selector) => page().querySelector(selector);
const openRows = () => [...page().querySelectorAll("[data-row]:not([hidden])")];
const message = document.getElementById("categories-message");
let queue = Promise.resolve();
let pending = 0;
let followed = null;
let changedAt = -SETTLING;

function say(answer) {
  message.textContent = answer.error ?? answer.message ?? "";
  message.className = `sdm-callout ${answer.error ? "sdm-failed" : "sdm-done"}`;
}

function inTurn(work) {
  pending += 1;
  queue = queue.then(work).then(() => pending === 1 && refresh()).finally(() => (pending -= 1));
}

async function refresh() {
  const fresh = await freshElement("categories");
  if (pending > 1) return;
  if (!fresh) return say({ error: page().dataset.noAnswer });
  const { activeElement: focused } = document;
  const [id, typed, top] = [focused.id, focused.matches("input") && focused.value, find("nav")?.scrollTop];
  if (fresh.dataset.group !== page().dataset.group) changedAt = performance.now();
  page().replaceWith(fresh);
  find("nav")?.scrollTo({ top });
  const again = document.getElementById(id);
  if (again && typed) again.value = typed;
  start(again);
}

function start(focused) {
  const address = new URL(location);
  for (const name of ["step", "group", "at"]) if (name in page().dataset) address.searchParams.set(name, page().dataset[name]);
  history.replaceState(null, "", address);
  (focused ?? openRows()[0])?.focus({ preventScroll: true });
  const [groups, current] = [find("nav"), find("nav [aria-current]")];
  if (current && Math.abs(current.offsetTop - groups.scrollTop - groups.clientHeight / 2) > groups.clientHeight / 2 - 40) {
    groups.scrollTop = current.offsetTop - 60;
  }
  followReplay(find("[data-replay]")?.dataset.replay);
}

async function followReplay(url) {
  if (!url || url === followed) return;
  followed = url;
  await followJob(url, (label, fraction) => find("progress")?.setAttribute("value", fraction)).catch(() => {});
  inTurn(() => {});
}

function confirm(category, row) {
  const { url, step, filled, group, q, shown, result } = page().dataset;
  if (!category.trim() || (!row && (pending || performance.now() - changedAt < SETTLING))) return;
  if (row) {
    const rows = openRows();
    (rows[rows.indexOf(row) + 1] ?? rows[rows.indexOf(row) - 1])?.focus();
    row.hidden = true;
  }
  const fields = { step, filled, group, q, shown, result, category, row: row?.dataset.row ?? "" };
  inTurn(async () => say(await post(url, "confirm", fields)));
}

function move(rows) {
  const listed = openRows();
  listed[Math.max(listed.indexOf(document.activeElement.closest("[data-row]")) + rows, 0)]?.focus();
}

document.addEventListener("click", ({ target, detail }) => {
  const button = target.closest("#categories :is([data-category], [data-action])");
  if (!button || detail > 1) return; // the second click would land on the row that has moved up
  const { action, correction = "", category } = button.dataset;
  if (!action) confirm(category, button.closest("[data-row]"));
  else if (!pending) inTurn(async () => say(await post(page().dataset.review, action, { correction })));
  else if (action === "apply") queue.then(() => find("[data-action=apply]")?.click());
});

document.addEventListener("submit", (event) => {
  if (!event.target.matches("#categories [data-other]")) return;
  event.preventDefault();
  confirm(event.target.elements.category.value, event.target.closest("[data-row]"));
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const row = target.closest("[data-row]");
  if (key === "Escape") (row ?? openRows()[0])?.focus();
  if (target.matches("input, select, textarea") || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }[key];
  const selector = `[data-key="${CSS.escape(key.toLowerCase())}"]`;
  const control = row?.querySelector(selector) ?? find(`${selector}:not([data-row] *)`);
  if (!step && !control) return;
  event.preventDefault();
  if (step) move(step);
  else if (control.matches("input")) control.focus();
  else if (control.matches("a")) queue.then(() => find(selector)?.click());
  else if (!event.repeat) control.click();
});

addEventListener("beforeunload", (event) => pending > 1 && event.preventDefault());
addEventListener("pageshow", ({ persisted }) => persisted && inTurn(() => {}));
start();
