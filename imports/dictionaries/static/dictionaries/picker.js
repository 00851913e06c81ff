// A box in which an option is found by typing. All boxes share one list, which shows only the best matches.

import { element } from "../sdm/element.js";
import { matching, plain } from "./matching.js";

const SHOWN = 40;
const list = document.getElementById("picker-list");
const words = list.dataset;
const EMPTY = { pick: "empty", shown: words.empty };

const lists = JSON.parse(document.getElementById("picker-options").textContent).map(({ isTree, options }) => ({
  isTree,
  options: options.map(([code, shown, hint]) => ({
    code, shown, hint,
    pick: `option:${code}`,
    name: plain(shown.split(" > ").at(-1)),
    text: plain(`${shown} ${hint}`),
  })),
}));

export class Picker {
  offered = [];
  active = -1;

  constructor(input, onPick) {
    Object.assign(this, { input, onPick, field: input.nextElementSibling, ...lists[input.dataset.options] });
    this.suggestion = this.options.find(({ code }) => code === input.dataset.suggestion);
    input.addEventListener("input", () => this.#typed());
    input.addEventListener("click", () => this.#open());
    input.addEventListener("focus", () => input.select());
    input.addEventListener("blur", () => this.#left());
    input.addEventListener("keydown", (event) => this.#key(event));
  }

  take(option) {
    this.field.value = option?.pick ?? "";
    this.input.value = option?.shown ?? "";
    this.input.title = this.input.value;
    this.input.scrollLeft = this.input.scrollWidth;
    this.input.classList.toggle("sdm-picked", Boolean(option));
    this.#close();
    this.onPick(this, false);
  }

  /** Takes what the list points at, if it is open. */
  settle() {
    if (this.offered[this.active]) this.take(this.offered[this.active]);
  }

  get #isOpen() {
    return this.input.ariaExpanded === "true";
  }

  #typed() {
    this.field.value = "";
    this.input.classList.remove("sdm-picked");
    this.onPick(this, false);
    this.#open();
  }

  #open() {
    const typed = this.field.value ? "" : this.input.value.trim();
    const found = typed ? matching(this.options, typed) : this.options.filter((each) => each !== this.suggestion);
    const name = typed || this.input.dataset.value;
    const isNew = !this.isTree && !this.options.some((each) => each.name === plain(name));
    const added = isNew && { pick: `new:${name}`, shown: words.new.replace("{option}", () => name) };
    const empty = plain(words.empty).includes(plain(typed)) && EMPTY;
    const best = found.slice(0, SHOWN);
    this.offered = (typed ? [...best, empty, added] : [this.suggestion, empty, added, ...best]).filter(Boolean);
    const note = found.length > SHOWN ? words.more : !this.offered.length && words.none;
    list.replaceChildren(...this.offered.map((option, n) => this.#entry(option, n)), ...(note ? [element("li", { className: "sdm-hint", role: "none" }, note)] : []));
    list.onmousedown = (event) => event.preventDefault(); // the box keeps the focus
    this.field.after(list);
    list.hidden = false;
    this.input.ariaExpanded = true;
    // A slip of the finger must not add an option, so that takes an arrow key.
    this.#point(typed && this.offered[0] !== added ? 0 : -1);
    list.scrollIntoView({ block: "nearest" });
  }

  #entry(option, number) {
    const onclick = () => {
      this.take(option);
      this.onPick(this, true);
    };
    const settings = { id: `picker-${number}`, role: "option", className: option.code === undefined ? "sdm-other" : "", onclick };
    return element("li", settings, option.shown, option.hint && element("span", { className: "sdm-hint" }, option.hint));
  }

  #point(number) {
    this.active = number;
    for (const entry of list.querySelectorAll("[role=option]")) entry.ariaSelected = entry.id === `picker-${number}`;
    this.input.setAttribute("aria-activedescendant", number < 0 ? "" : `picker-${number}`);
    document.getElementById(`picker-${number}`)?.scrollIntoView({ block: "nearest" });
  }

  #close() {
    if (this.#isOpen) list.hidden = true;
    this.input.ariaExpanded = false;
    this.input.removeAttribute("aria-activedescendant");
    this.active = -1;
  }

  /** Text that stays in the box would look like a choice. */
  #left() {
    const named = this.options.filter(({ name }) => name === plain(this.input.value));
    if (this.field.value) this.#close();
    else this.take(named.length === 1 ? named[0] : undefined);
  }

  #key(event) {
    if (event.isComposing || event.ctrlKey || event.metaKey) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      if (!this.#isOpen) this.#open();
      this.#point(Math.min(Math.max(this.active + step, 0), this.offered.length - 1));
    } else if (event.key === "Escape") {
      if (this.#isOpen && this.field.value) this.#close();
      else this.take();
    } else if (event.key === "Tab") {
      this.settle();
    } else if (event.key === "Enter") {
      event.preventDefault();
      this.settle();
      if (!this.input.value && this.suggestion) this.take(this.suggestion);
      if (this.field.value || !this.input.value) this.onPick(this, true);
    }
  }
}
