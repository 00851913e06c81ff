// Keeps the states and logs current while the page is in view.
import { freshElement, wait } from "../sdm/server.js";

const panels = document.getElementById("remotes");

for (;;) {
  await wait(panels.querySelector("[data-busy]") ? 1000 : 5000);
  const fresh = document.hidden ? null : await freshElement("remotes");
  if (!fresh || fresh.isEqualNode(panels)) continue;
  panels.replaceChildren(...fresh.childNodes);
}
