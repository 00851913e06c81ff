// What every form gets: it is sent once, never to an expired sign-in, and is not left unsaved without a warning.

import { element } from "./element.js";

const DOUBLE_CLICK = 2000; // milliseconds; the server recognizes later repeats
const words = document.getElementById("sdm-forms").dataset;
const csrfCookie = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1];
let knownCookie = csrfCookie();
let lastSent = null;
let mayLeave = false;

/** Says what keeps the form from being sent. It blocks, so that sending stays the direct effect of the click. */
function obstacle() {
  let token;
  try {
    const request = new XMLHttpRequest();
    request.open("GET", words.signedInUrl, false);
    request.send();
    ({ token } = JSON.parse(request.responseText));
  } catch {
    return [words.noAnswer];
  }
  if (!token) return [words.signedOut, " ", element("a", { href: words.signInUrl, target: "_blank" }, words.signIn)];
  // Signing in voids the page's token. Otherwise it must stay, since the server knows a repeat by it.
  if (knownCookie !== csrfCookie()) {
    for (const input of document.getElementsByName("csrfmiddlewaretoken")) input.value = token;
    knownCookie = csrfCookie();
  }
  return null;
}

function beforeSending(event) {
  const { target: form, submitter } = event;
  if (form.getAttribute("method") !== "post" || !form.closest("#content")) return;
  const isRepeat =
    lastSent?.target === form && lastSent.submitter === submitter && !lastSent.defaultPrevented &&
    event.timeStamp - lastSent.timeStamp < DOUBLE_CLICK;
  const reason = !isRepeat && obstacle();
  document.getElementById("sdm-not-sent")?.remove();
  if (!isRepeat && !reason) {
    lastSent = event;
    return;
  }
  event.preventDefault();
  event.stopImmediatePropagation();
  if (reason) document.body.append(element("div", { id: "sdm-not-sent", className: "sdm-callout sdm-review", role: "alert" }, reason));
}

function warnBeforeLosing(form) {
  // After Back, a browser would put earlier values into the rows of a page that it has loaded anew.
  form.setAttribute("autocomplete", "off");
  const contents = () => JSON.stringify([...new FormData(form)].filter(([name]) => name !== "csrfmiddlewaretoken"));
  const wasRefused = Boolean(form.querySelector(".errornote, .sdm-conflict"));
  let saved;
  // Taken as late as possible, since the page's own scripts fill in parts of the form.
  for (const name of ["load", "pointerdown", "keydown"]) addEventListener(name, () => (saved ??= contents()), true);
  addEventListener("beforeunload", (event) => {
    const isSaving = lastSent?.target === form && !lastSent.defaultPrevented && performance.now() - lastSent.timeStamp < DOUBLE_CLICK;
    if (!mayLeave && !isSaving && (wasRefused || (saved && saved !== contents()))) event.preventDefault();
    mayLeave = false;
  });
}

addEventListener("submit", beforeSending, true);
addEventListener("click", ({ target }) => (mayLeave = Boolean(target.closest?.("[data-discards]"))));
addEventListener("pageshow", () => (lastSent = null));
for (const marker of document.querySelectorAll("form [data-warns-unsaved]")) warnBeforeLosing(marker.closest("form"));

// Django leaves the name of its search box in English.
document.querySelector("label[for=searchbar] img")?.setAttribute("alt", _("Search"));
