// The small controls of the configuration form.

import { element } from "../sdm/element.js";

/** An input cannot hold a line break. Column names match with any white space, so a space stands in for it. */
export function textInput(label, text, onInput) {
  const value = text.replace(/[\r\n]+/g, " ");
  const input = element("input", { type: "text", ariaLabel: label, value, spellcheck: false, autocomplete: "off" });
  input.addEventListener("input", () => onInput(input.value));
  return input;
}

export function removeButton(label, onclick) {
  return element("button", { type: "button", className: "sdm-remove", ariaLabel: label, title: label, onclick });
}
