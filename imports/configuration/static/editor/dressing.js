// Finishes what django-jsonform has drawn: marks for form.css, labels tied to their inputs, buttons that say what they add.

let lastId = 0;

export function dress(element, adapter, data, option) {
  const look = adapter.chosen?.(data).look ?? adapter.look;
  element.dataset.look = look;
  element.dataset.key = option?.key ?? "";
  element.toggleAttribute("data-idle", Boolean(option?.idle));
  element.toggleAttribute("data-foreign", Boolean(option?.foreign));
  if (!adapter.parts) return dressInput(element, adapter.note?.(data), option);

  const group = element.querySelector(".rjf-form-group-children");
  const children = [...group.children].filter((child) => !child.matches(".rjf-error-text"));
  const isList = Array.isArray(data);
  adapter.parts(data).forEach(([inner, value, innerOption], index) => {
    dress(children[index], inner, value, isList ? { label: `${option?.noun ?? _("entry")} ${index + 1}` } : innerOption);
  });
  group.dataset.more = data._more ? "open" : "closed";
  group.dataset.holds = look;
  if (adapter.chosen) dressInput(element.querySelector(".rjf-oneof-selector"), "", { label: _("Kind of {name}", { name: option?.label }) });
  const add = group.nextElementSibling;
  if (isList && add) {
    add.title = "";
    add.textContent = _("Add {noun}", { noun: option?.noun ?? _("entry") });
  }
  if (isList) children.forEach(nameControls);
}

function dressInput(element, note, option) {
  const input = element.querySelector("input, select");
  const label = element.querySelector("label");
  // Only the JSON is posted. Django refuses a form with over a thousand fields.
  input.setAttribute("form", "");
  input.querySelector("option[disabled]")?.replaceChildren(_("Choose one"));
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
  const words = { "rjf-move-up-button": _("Move up"), "rjf-move-down-button": _("Move down"), "rjf-remove-button": _("Remove") };
  for (const button of item.firstElementChild.children) button.ariaLabel = button.title = words[button.className] ?? button.title;
}

/** Returns what moves the focus once a list's button has acted: into a new entry, or along with a moved one. */
export function focusMover(button) {
  const list = button.closest("[data-look=list], [data-look=values]");
  const indexOf = (element) => [...element.parentElement.children].indexOf(element);
  // A list is drawn anew when it gets its first entry or loses its last, so it is found again by position.
  const [record, position] = [list.parentElement, indexOf(list)];
  const entries = () => record.children[position].querySelector(".rjf-form-group-children");
  if (button.matches(".rjf-add-button")) {
    return () => entries().lastElementChild.querySelector("input[type=text], select")?.focus();
  }
  if (button.matches(".rjf-remove-button")) return () => button.isConnected || entries().nextElementSibling.focus();
  const target = indexOf(button.parentElement.parentElement) + (button.matches(".rjf-move-up-button") ? -1 : 1);
  return () => {
    const controls = entries().children[target].firstElementChild;
    (controls.querySelector(`.${button.className}`) ?? controls.firstElementChild).focus();
  };
}
