// Shows each field the values of its chosen column, and the conversions that go with it.

import { element } from "../sdm/element.js";

const form = document.getElementById("columns");
const { lines, columns } = JSON.parse(document.getElementById("mapping-data").textContent);

function offerSpellings(place, kept, values, usual) {
  const typed = new Map(Object.entries({ ...usual, ...JSON.parse(kept.value || "{}") }));
  const keep = () => (kept.value = JSON.stringify(Object.fromEntries(values.map((value) => [value, typed.get(value) ?? ""]))));
  const boxes = values.map((value) => {
    const ariaLabel = form.dataset.spelt.split("{value}").join(value);
    const box = element("input", { type: "text", value: typed.get(value) ?? "", placeholder: value, ariaLabel });
    box.addEventListener("input", () => typed.set(value, box.value) && keep());
    return element("label", {}, element("samp", {}, value), " → ", box);
  });
  place.replaceChildren(...boxes);
  keep();
}

for (const [n, row] of form.querySelectorAll("tbody tr").entries()) {
  const [source, fixed, per, unit, spellings] = ["source", "fixed", "per", "unit", "spellings"].map((part) => form.elements[`${part}-${n}`]);
  const part = (name) => row.querySelector(`[data-${name}]`);
  const chosen = () => (/^c\d+$/.test(source.value) ? columns[source.value.slice(1)] : null);

  function show() {
    fixed.hidden = source.value !== "fixed";
    part("reason").hidden = source.value !== row.dataset.proposed;
    part("samples").replaceChildren(...(chosen()?.samples ?? []).map((value) => element("samp", {}, value)));
    if (per) part("per").hidden = !chosen();
    if (unit) part("unit").hidden = !chosen();
    if (spellings) offerSpellings(part("spellings"), spellings, chosen()?.values ?? [], lines[n].usual);
  }

  source.addEventListener("change", () => {
    if (per && chosen() && !per.value.startsWith("c")) per.value = chosen().per;
    if (unit && chosen()) unit.value = lines[n].stated_units[source.value.slice(1)];
    show();
  });
  show();
}
