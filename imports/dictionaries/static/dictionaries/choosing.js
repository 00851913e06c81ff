// A table of values, each with a picker: moving on, taking all suggestions, and saving by keyboard.

import { Picker } from "./picker.js";

const form = document.getElementById("choices");
const [status, takeAll, allForAll, save] = ["chosen", "take-suggestions", "all-for-all", "save"].map((id) => document.getElementById(id));
const pickers = [...form.querySelectorAll(".sdm-picker")].map((input) => new Picker(input, changed));
const suggested = () => pickers.filter((picker) => picker.suggestion && !picker.field.value);

function changed(picker, movesOn) {
  if (movesOn) (pickers[pickers.indexOf(picker) + 1]?.input ?? save).focus();
  if (!status) return;
  const chosen = pickers.filter(({ field }) => field.value).length;
  status.textContent = status.dataset.words.replace("{chosen}", chosen).replace("{all}", pickers.length);
  status.parentElement.dataset.state = chosen ? "unsaved" : "";
  takeAll.hidden = !suggested().length;
}

for (const picker of pickers) {
  picker.input.parentElement.querySelector(".sdm-suggestion")?.addEventListener("click", () => picker.take(picker.suggestion));
}
takeAll?.addEventListener("click", () => {
  for (const picker of suggested()) picker.take(picker.suggestion);
  (pickers.find(({ field }) => !field.value)?.input ?? save).focus();
});
allForAll?.addEventListener("change", () => {
  for (const box of form.querySelectorAll("[name^='all-']:enabled")) box.checked = allForAll.checked;
});
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  pickers.find(({ input }) => input === event.target)?.settle();
  form.requestSubmit(save);
});
changed();
if (status) pickers[0]?.input.focus({ preventScroll: true });
