// Form and Raw JSON tabs around one textarea. The textarea is what gets posted, and only an edit rewrites it.
//
// For scripts on the page: read or assign `element.json` (text), and listen for the bubbling event "json-change".
// For a form of your own: extend JsonTabs, implement showInForm(value) and call formChanged(value) after each edit.

import { CannotShow, JsonObject, format, parse } from "./exact-json.js";

export class JsonTabs extends HTMLElement {
  #shown; // The text that the form shows, if it shows any.
  #pause; // Typed JSON is checked once the typing stops.

  connectedCallback() {
    const textarea = this.querySelector("[data-panel=raw] textarea");
    // The admin copies its hidden __prefix__ row for "Add another"; each copy starts itself.
    if (this.textarea || textarea.name.includes("__prefix__")) return;
    this.textarea = textarea;
    this.formPanel = this.querySelector("[data-panel=form]");
    this.problems = JSON.parse(this.dataset.problems);
    this.#listen();
    this.setUp();
    if (this.open("form")) textarea.value = this.#shown = format(this.read());
  }

  /** Runs once, before the form is first shown. */
  setUp() {}

  /** Fills this.formPanel from a value of exact-json.js, or throws CannotShow. */
  showInForm(value) {
    throw new Error(`${this.localName} must implement showInForm`);
  }

  formChanged(value) {
    this.textarea.value = this.#shown = format(value);
    this.say("");
    this.#announce();
  }

  get json() {
    return this.textarea.value;
  }

  set json(text) {
    this.textarea.value = text;
    this.refresh();
    this.#announce();
  }

  read() {
    return this.json.trim() ? parse(this.json) : new JsonObject();
  }

  /** Shows the text anew, in the form if that is open or was closed only because it could not show the text. */
  refresh() {
    this.#shown = undefined;
    this.open(this.wantedTab);
  }

  /** Opens "form" or "raw", and tells whether it could. */
  open(wanted) {
    this.wantedTab = wanted;
    const tab = this.#fillForm() ? wanted : "raw";
    this.dataset.open = tab;
    for (const button of this.querySelectorAll("[role=tab]")) {
      button.setAttribute("aria-selected", button.dataset.tab === tab);
    }
    for (const panel of this.querySelectorAll("[data-panel]")) panel.hidden = panel.dataset.panel !== tab;
    return tab === wanted;
  }

  say(message, { warning = false, remedy = "" } = {}) {
    const line = this.querySelector(".json-tabs-message");
    line.replaceChildren(message, remedy);
    line.classList.toggle("json-tabs-warning", warning);
  }

  #fillForm() {
    clearTimeout(this.#pause);
    if (this.#shown === this.json) return true;
    this.#shown = undefined;
    return this.#attempt(_("The form cannot show this."), () => {
      this.showInForm(this.read());
      this.#shown = this.json;
    });
  }

  #attempt(failure, action) {
    try {
      this.say("");
      action();
      return true;
    } catch (error) {
      if (!(error instanceof CannotShow)) throw error;
      this.say(`${failure} ${error.message}`, { warning: true, remedy: error.remedy });
      return false;
    }
  }

  #announce() {
    this.dispatchEvent(new CustomEvent("json-change", { bubbles: true, detail: { json: this.json } }));
  }

  #listen() {
    const tabs = [...this.querySelectorAll("[role=tab]")];
    tabs.forEach((button, index) => {
      button.addEventListener("click", () => this.open(button.dataset.tab));
      button.addEventListener("keydown", ({ key }) => {
        if (key !== "ArrowLeft" && key !== "ArrowRight") return;
        tabs[1 - index].focus();
        tabs[1 - index].click();
      });
    });
    this.querySelector(".json-tabs-format").addEventListener("click", () => {
      this.wantedTab = "raw";
      this.#attempt(_("Not formatted."), () => {
        if (!this.textarea.disabled) this.json = format(this.read());
      });
    });
    this.textarea.addEventListener("input", () => {
      this.wantedTab = "raw";
      clearTimeout(this.#pause);
      this.#pause = setTimeout(() => this.#fillForm(), 400);
      this.#announce();
    });
    // On going back to a page, browsers put typed values back without any event.
    window.addEventListener("pageshow", () => this.open(this.wantedTab));
  }
}
