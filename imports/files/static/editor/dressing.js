// Finishes what django-jsonform has drawn: marks for form.css, labels tied to their inputs, buttons that say what they add.

let lastId = 0;

export function dress(element, adapter, data, option) {
  const look = adapter.chosen?.(data).look ?? adapter.look;
  element.dataset.look = look;
  element.toggleAttribute("data-idle", Boolean(option?.idle));
  element.toggleAttribute("data-tucked", Boolean(option?.tucked_away));
  if (!adapter.parts) return dressInput(element, adapter.note?.(data), option);

  const group = element.querySelector(".rjf-form-group-children");
  const children = [...group.children].filter((child) => !child.matches(".rjf-error-text"));
  const isList = Array.isArray(data);
  adapter.parts(data).forEach(([inner, value, innerOption], index) => {
    dress(children[index], inner, value, isList ? { label: `${option?.noun ?? "entry"} ${index + 1}` } : innerOption);
  });
  group.dataset.more = data._more ? "open" : "closed";
  group.dataset.holds = look;
  if (adapter.chosen) dressInput(element.querySelector(".rjf-oneof-selector"), "", { label: `Kind of ${option?.label}` });
  const add = group.nextElementSibling;
  if (isList && add) {
    add.title = "";
    setText(add, `Add ${option?.noun ?? "entry"}`);
  }
  if (isList) children.forEach(nameControls);
}

function dressInput(element, note, option) {
  const input = element.querySelector("input, select");
  const label = element.querySelector("label");
  // Only the JSON is posted. Django refuses a form with over a thousand fields.
  input.setAttribute("form", "");
  input.id ||= `config-input-${++lastId}`;
  if (label) label.htmlFor = input.id;
  else if (option?.label) input.setAttribute("aria-label", option.label);
  if (option?.required) input.setAttribute("aria-required", "true");

  const [error, help] = [".rjf-error-text", ".rjf-help-text"].map((part) => element.querySelector(part));
  input.setAttribute("aria-invalid", Boolean(error));
  input.setAttribute("aria-description", [error?.textContent, note, help?.textContent].filter(Boolean).join(" "));
  if (label) label.title = help?.textContent ?? "";
  if (note) input.parentElement.dataset.note = note;
  else delete input.parentElement.dataset.note;
}

function nameControls(item) {
  for (const button of item.firstElementChild.children) button.setAttribute("aria-label", button.title);
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
