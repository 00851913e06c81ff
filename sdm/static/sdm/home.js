// Keeps the home page current while it is in view. A part is replaced only if it changed, so the keyboard keeps its place.
import { freshElement, wait } from "./server.js";

const home = document.getElementById("home");
for (;;) {
  await wait(home.querySelector("#unfinished li") ? 3000 : 10000);
  if (document.hidden) continue;
  const fresh = await freshElement("home");
  if (!fresh) {
    const unknown = { className: "sdm-status sdm-queued", textContent: _("Not up to date: reload the page") };
    Object.assign(document.getElementById("workers"), unknown);
  } else if (fresh.children.length !== home.children.length) {
    home.replaceChildren(...fresh.children);
  } else {
    [...fresh.children].forEach((part, index) => {
      if (!part.isEqualNode(home.children[index])) home.children[index].replaceWith(part);
    });
  }
}
