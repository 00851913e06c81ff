// On a list's Configuration page: after a dry run, offers the suggested mappings for a person to confirm.

import { element } from "../sdm/element.js";
import { asExpression } from "./steps.js";
import { proposalTable } from "./suggestions.js";

/** Of several files, one that proposes another column for the same target casts doubt on both. */
function merged(probes) {
  const byTarget = new Map();
  for (const found of probes.flatMap((probe) => probe.suggestions?.targets ?? [])) {
    const earlier = byTarget.get(found.target);
    if (!earlier) byTarget.set(found.target, found);
    else if (earlier.source !== found.source) {
      const candidates = [earlier, found].flatMap((each) => (each.source ? [each.source] : each.candidates));
      byTarget.set(found.target, { target: found.target, source: null, reason: "", candidates });
    }
  }
  return [...byTarget.values()];
}

document.addEventListener("dry-run", ({ target: card, detail: { probes, source } }) => {
  const editor = document.querySelector("transformer-editor");
  const mapped = new Map(editor.mappings.entries());
  const takesFileAsItIs = !mapped.size && card.querySelector(".sdm-done");
  const targets = merged(probes).filter(({ target, source }) => !source || mapped.get(target) !== asExpression(source));
  if (editor.usesScript || takesFileAsItIs || !targets.some(({ target, source }) => source || !mapped.has(target))) return;

  const { table, lines } = proposalTable(targets, probes.flatMap((probe) => probe.suggestions?.columns ?? []));
  const use = element("button", { type: "button", className: "button default" }, _("Use these mappings"));
  const hint = element("p", { className: "sdm-intro" }, _("Check each line against its sample values. Nothing changes until you confirm."));
  const actions = element("p", { className: "sdm-actions" }, use);
  const section = element("section", { id: "suggestions" }, element("h2", {}, _("Suggested mappings")), hint, table, actions);
  use.onclick = () => {
    if (!editor.open("form")) return;
    const choices = lines.map(({ read }) => read()).filter((choice) => choice?.source);
    for (const choice of choices) editor.mappings.map(choice.name, asExpression(choice.source));
    const again = card.querySelector(`button[data-with=${source}]`);
    again.focus();
    again.click();
  };
  card.querySelector("#dry-run-advice").append(section);
  if (!mapped.size && !card.querySelector(".sdm-counts")) {
    // With nothing mapped yet, the refusal is the expected first step and no fault.
    const next = [element("h2", {}, _("The file was read. Now map its columns")), element("p", {}, _("Confirm the suggestions below, or choose the columns in the mapping table."))];
    card.querySelector(".sdm-failed")?.replaceWith(element("div", { className: "sdm-callout sdm-running" }, next));
  }
});
