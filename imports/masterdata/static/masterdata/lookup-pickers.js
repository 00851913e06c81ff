// Offers the organization's lists, and the chosen list's columns, in the editor of a lookup step.

import { element } from "../sdm/element.js";
import { fetched } from "../sdm/server.js";

const { url } = document.querySelector("script[src*=lookup-pickers]").dataset;
const offered = element("datalist", { id: "lookup-choices" });
const PICKERS = "[data-key=list] input, [data-key=take] input, [data-key=on] [data-look=row] [data-look]:last-child input";
let answer;

async function offer({ target }) {
  const editor = target.closest?.("config-editor");
  const listInput = editor?.querySelector("[data-key=list] input");
  if (!listInput || !target.matches(PICKERS)) return;
  target.setAttribute("list", offered.id);
  answer ??= fetched(url).then((response) => response.json());
  const organization = editor.closest("form").elements.organization?.value;
  const lists = (await answer).lists.filter((list) => !organization || String(list.organization) === organization);
  const chosen = lists.find((list) => list.name === listInput.value);
  const names = target === listInput ? lists.map((list) => list.name) : (chosen?.columns ?? []);
  offered.replaceChildren(...names.map((value) => element("option", { value })));
}

document.body.append(offered);
document.addEventListener("focusin", offer);
