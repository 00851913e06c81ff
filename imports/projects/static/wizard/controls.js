// The small controls that the wizard's panels are made of.
import { element } from "../sdm/element.js";

export const rowCount = (count) => counted("{count} row", "{count} rows", count);
export const toggled = (list, item, present) => [...list.filter((other) => other !== item), ...(present ? [item] : [])];
export const asOptions = (names) => names.map((name) => [name, name]);
export const hint = (text) => element("span", { className: "sdm-hint" }, text);
export const line = (...parts) => element("div", { className: "wizard-line" }, parts);

// A control's label is also its identity, by which it gets the focus back after a redraw.
const named = (label) => ({ "aria-label": label, "data-key": label });

export function select(label, options, value, onChange) {
  const choices = options.map(([own, text]) => element("option", { value: own, selected: own === value }, text));
  return element("select", { ...named(label), onchange: (event) => onChange(event.target.value) }, choices);
}

export function tick(label, checked, onChange, settings = {}) {
  const onchange = (event) => onChange(event.target.checked);
  return element("input", { type: "checkbox", ...named(label), checked, onchange, ...settings });
}

export const labelled = (control, text) => element("label", { className: "wizard-tick" }, control, text);

export const link = (text, onclick, label = text) =>
  element("button", { type: "button", className: "sdm-link", ...named(label), onclick }, text);

export const chip = (text, onRemove) => element("span", { className: "wizard-chip" }, text, link("×", onRemove, _("Remove {name}", { name: text })));

/** Any number of names out of many. */
export function picker(label, names, chosen, onChange) {
  const others = asOptions(names.filter((name) => !chosen.includes(name)));
  return [
    chosen.map((name) => chip(name, () => onChange(toggled(chosen, name, false)))),
    select(label, [["", chosen.length ? _("and…") : _("Choose a column…")], ...others], "", (name) => onChange([...chosen, name])),
  ];
}

/** A column's name in the result. `owner.renamed` maps ids to new names, and the key follows a rename. */
export function nameBox(wizard, owner, id, original, disabled) {
  const current = () => (Object.hasOwn(owner.renamed, id) ? owner.renamed[id] : original);
  function rename({ key }, name) {
    if (key?.includes(current()) && owner.use !== "join") key[key.indexOf(current())] = name;
    const others = Object.entries(owner.renamed).filter(([other]) => other !== id);
    owner.renamed = Object.fromEntries(name === original ? others : [...others, [id, name]]);
  }
  // No redraw: it would swallow the click that ends the typing.
  const onchange = ({ target }) => {
    target.value = target.title = target.value.trim() || original;
    wizard.change((choices) => rename(choices, target.value), { draw: false });
  };
  const [value, size] = [current(), Math.min(Math.max(current().length, 6), 30)];
  return element("input", { type: "text", ...named(_("Name for {name}", { name: id })), value, title: value, size, disabled, onchange });
}

/** Replaces a panel's content, and keeps the focus and the scroll positions. */
export function redraw(panel, ...content) {
  const focused = panel.contains(document.activeElement) && document.activeElement.dataset.key;
  const boxes = [...panel.querySelectorAll("[data-scroll]")];
  const scrolled = boxes.map((box) => [box.dataset.scroll, box.scrollLeft, box.scrollTop]);
  panel.replaceChildren(...element("div", {}, content).childNodes);
  const find = (attribute, value) => panel.querySelector(`[${attribute}="${CSS.escape(value)}"]`);
  for (const [name, left, top] of scrolled) find("data-scroll", name)?.scrollTo(left, top);
  if (focused) find("data-key", focused)?.focus({ preventScroll: true });
}

export const scrollBox = (name, label, ...content) =>
  element("div", { className: "sdm-scroll wizard-scroll", tabIndex: 0, role: "region", ...named(label), "data-scroll": name }, content);
