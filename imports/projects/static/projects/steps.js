// Lets a project's steps be moved up and down. Only their positions and CSS order change: Django numbers inline
// forms by their place in the document, so the nodes must stay where they are.
"use strict";
document.addEventListener("DOMContentLoaded", () => {
  const group = document.querySelector(".sdm-steps");
  const positionOf = (step) => step.querySelector("input[name$='-position']");
  const rank = (step) => Number(positionOf(step).value || Number.MAX_SAFE_INTEGER);
  const inOrder = () =>
    [...group.querySelectorAll(".inline-related:not(.empty-form)")].filter(positionOf).sort((a, b) => rank(a) - rank(b));

  function arrange(steps) {
    steps.forEach((step, index) => {
      if (!step.querySelector(".sdm-move")) addButtons(step);
      positionOf(step).value = index;
      step.style.order = index + 1;
      step.querySelector("h3 b").textContent = _("Step {number}", { number: index + 1 });
    });
  }

  function addButtons(step) {
    const buttons = Object.assign(document.createElement("span"), { className: "sdm-move" });
    for (const [places, arrow, title] of [[-1, "↑", _("Move step up")], [1, "↓", _("Move step down")]]) {
      const button = document.createElement("button");
      Object.assign(button, { type: "button", className: "button", textContent: arrow, title, ariaLabel: title });
      button.addEventListener("click", () => {
        const steps = inOrder();
        const index = steps.indexOf(step);
        steps.splice(Math.max(index + places, 0), 0, ...steps.splice(index, 1));
        arrange(steps);
        button.scrollIntoView({ block: "nearest" });
      });
      buttons.append(button);
    }
    step.querySelector("h3 b").after(buttons);
  }

  if (!group) return;
  arrange(inOrder());
  document.addEventListener("formset:added", (event) => {
    positionOf(event.target).value = "";
    arrange(inOrder());
  });
  for (const change of ["formset:removed", "step-moved"]) document.addEventListener(change, () => arrange(inOrder()));
});
