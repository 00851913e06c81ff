// Offers the organization's lists, the chosen list's columns, and the units, in the editors of steps.

import { element } from "../sdm/element.js";
import { fetched } from "../sdm/server.js";

const { url } = document.querySelector("script[src*=lookup-pickers]").dataset;
const offered = element("datalist", { id: "lookup-choices" });
const LISTS = ":is([data-key=list], [data-key=tree]) input";
const UNITS = ":is([data-key=unit], [data-key=default_unit]) input";
const COLUMNS = [
  ":is([data-key=take], [data-key=synonyms]) input",
  ":is([data-key=options_from], [data-key=examples]) [data-key=column] input",
  "[data-key=on] [data-look=row] [data-look]:last-child input",
].join();
let answer;

async function offer({ target }) {
  const holder = target.closest?.("[data-key=options_from], config-editor");
  if (!holder || !target.matches([LISTS, UNITS, COLUMNS].join())) return;
  target.setAttribute("list", offered.id);
  answer ??= fetched(url).then((response) => response.json());
  const { lists: all, units } = await answer;
  const organization = holder.closest("form").elements.organization?.value;
  const lists = all.filter((list) => !organization || String(list.organization) === organization);
  const columns = lists.find((list) => list.name === holder.querySelector("[data-key=list] input")?.value)?.columns ?? [];
  const names = target.matches(UNITS) ? units : target.matches(LISTS) ? lists.map((list) => list.name) : columns;
  offered.replaceChildren(...names.map((value) => element("option", { value })));
}

document.body.append(offered);
document.addEventListener("focusin", offer);
