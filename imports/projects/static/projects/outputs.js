// Output formats are added in another tab, so that this page keeps its steps. On return, the new ones are offered.

import { freshElement } from "../sdm/server.js";

const offered = document.getElementById("id_output_formats");

async function offerNewOnes() {
  for (const box of (await freshElement(offered.id))?.querySelectorAll("input") ?? []) {
    if (offered.querySelector(`input[value="${box.value}"]`)) continue;
    box.checked = false;
    box.id = box.closest("label").htmlFor = `${offered.id}_new_${box.value}`;
    offered.append(box.closest("div"));
  }
}

document.getElementById("add-output-format")?.addEventListener("click", () => addEventListener("focus", offerNewOnes));
