// On a list's Configuration page: after a dry run, offers the suggested mappings for a person to confirm.

import { element } from "../masterdata/elements.js";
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

document.addEventListener("dry-run", ({ target: card, detail: { probes } }) => {
  const editor = document.querySelector("transformer-editor");
  const mapped = new Map(editor.mappings.entries());
  const takesFileAsItIs = !mapped.size && card.querySelector(".sdm-done");
  const targets = merged(probes).filter(({ target, source }) => !source || mapped.get(target) !== asExpression(source));
  if (editor.usesScript || takesFileAsItIs || !targets.some(({ target, source }) => source || !mapped.has(target))) return;

  const { table, lines } = proposalTable(targets, probes.flatMap((probe) => probe.suggestions?.columns ?? []));
  const use = element("button", { type: "button", className: "button default" }, "Use these mappings");
  const hint = element("p", { className: "sdm-intro" }, "Check each line against its sample values. Nothing changes until you confirm.");
  const actions = element("p", { className: "sdm-actions" }, use);
  const section = element("section", { id: "suggestions" }, element("h2", {}, "Suggested mappings"), hint, table, actions);
  use.onclick = () => {
    if (!editor.open("form")) return;
    const choices = lines.map(({ read }) => read()).filter((choice) => choice?.source);
    for (const { name, source } of choices) editor.mappings.map(name, asExpression(source));
    const done = `${choices.length} added to the mappings above. Start the dry run again to see the result, then save.`;
    section.replaceChildren(element("p", { role: "status" }, done));
    card.querySelector("button[data-with]").focus();
  };
  card.querySelector("#dry-run-advice").append(section);
});
