// <config-editor>: the django-jsonform editor for the type chosen in a sibling field, in the Form tab of JsonTabs.

import { adapterFor } from "./adapters.js";
import { dress, focusMover } from "./dressing.js";
import { CannotShow, JsonObject, format, oneLine } from "./exact-json.js";
import { spreadButton } from "./inline-rows.js";
import { JsonTabs } from "./json-tabs.js";

const { React, ReactDOM, reactJsonForm } = window;
const { EditorState, ReactJSONForm } = reactJsonForm;

class ConfigEditor extends JsonTabs {
  #shapes;
  #typeInput;
  #type;
  #adapter;
  #errors;
  #moveFocus;
  #drafts = new Map(); // What was typed for each type that has been left.

  setUp() {
    this.#shapes = new Map(Object.entries(JSON.parse(this.dataset.shapes)));
    const name = this.textarea.name.replace(/[^-]*$/, this.dataset.typeField);
    this.#typeInput = this.textarea.form.elements[name];
    this.#type = this.#typeInput.value;
    this.textarea.form.addEventListener("change", () => this.#followType());
    window.addEventListener("pageshow", () => this.#typeRestored());
    const beforeClick = ({ target }) => {
      if (target.matches("button")) this.#moveFocus = focusMover(target);
    };
    this.formPanel.addEventListener("click", beforeClick, { capture: true });
  }

  /** Chooses a type and replaces the JSON in one go. */
  load(type, json) {
    this.#type = this.#typeInput.value = type;
    this.#errors = [];
    this.wantedTab = "form";
    this.json = json;
  }

  showInForm(value) {
    if (Array.isArray(value)) {
      const remedy = spreadButton(this, value, this.#shapes);
      throw Object.assign(new CannotShow(_("It is a list, and one object belongs here.")), { remedy });
    }
    const shape = this.#shapes.get(this.#type);
    if (!shape) {
      if (oneLine(value) !== "{}") throw new CannotShow(_("Choose a type first."));
      ReactDOM.render(React.createElement("p", { className: "help" }, _("Choose a type to see its options.")), this.formPanel);
      return;
    }
    const adapter = adapterFor(shape);
    const data = adapter.toForm(value, []);
    this.#adapter = adapter;
    this.#errors ??= this.problems.map((problem) => locate(problem, data));
    this.#draw(EditorState.update(EditorState.create(adapter.schema), data));
  }

  #draw(editorState) {
    const data = editorState.getData();
    const errorMap = {};
    for (const { path, message, found } of this.#errors) {
      if (found === snapshot(data, path)) (errorMap[path.join("§")] ??= []).push(message);
    }
    const onChange = (edited) => {
      this.#draw(edited);
      const value = this.#adapter.toJson(edited.getData());
      // Opening "More options" changes the form's data but not the configuration.
      if (oneLine(value) !== oneLine(this.#adapter.toJson(data))) this.formChanged(value);
    };
    const properties = { key: this.#type, editorState, errorMap, onChange, readonly: this.textarea.disabled };
    ReactDOM.render(React.createElement(ReactJSONForm, properties), this.formPanel, () => {
      dress(this.formPanel.firstElementChild, this.#adapter, data);
      this.#moveFocus?.();
      this.#moveFocus = undefined;
    });
  }

  /** Settings that suit the new type come along. Others wait under their own type, in case the user goes back. */
  #followType() {
    const [before, after] = [this.#type, this.#typeInput.value];
    if (before === after) return;
    this.#type = after;
    this.#errors = [];
    const settings = this.#settingsFor(before);
    if (!settings) {
      const isBlank = /^\s*(\{\s*\})?\s*$/.test(this.json);
      this.json = (isBlank && this.#drafts.get(after)) || this.json;
      return;
    }
    const typed = settings.entries.length ? format(settings) : undefined;
    this.#drafts.set(before, typed);
    const carried = this.#fits(after, settings) ? typed : undefined;
    this.json = this.#drafts.get(after) ?? carried ?? "{}";
    if (typed && this.json !== typed) {
      this.say(_("Your {type} settings come back if you choose that type again before saving.", { type: this.#nameOf(before) }));
    }
  }

  #typeRestored() {
    if (this.#type === this.#typeInput.value) return;
    this.#type = this.#typeInput.value;
    this.refresh();
  }

  /** The current JSON without its type key, if the form for this type can show it. */
  #settingsFor(type) {
    const value = unlessUnshowable(() => this.read());
    if (!this.#fits(type, value)) return undefined;
    return new JsonObject(value.entries.filter(([key]) => key !== this.#shapes.get(type).tag?.[0]));
  }

  #fits(type, value) {
    const shape = this.#shapes.get(type);
    return Boolean(shape && unlessUnshowable(() => adapterFor(shape).toForm(value, [])));
  }

  #nameOf(type) {
    return [...(this.#typeInput.options ?? [])].find((option) => option.value === type)?.text ?? type;
  }
}

function unlessUnshowable(action) {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof CannotShow)) throw error;
    return undefined;
  }
}

/** Follows a problem's JSON path as far as the form has fields. It is shown until the value there changes. */
function locate(problem, data) {
  const path = [];
  let part = data;
  for (const step of problem.path) {
    const key = Array.isArray(part) && typeof step === "string" ? part.findIndex((row) => row.key === step) : step;
    if (typeof part !== "object" || !Object.hasOwn(part, key)) break;
    path.push(key);
    part = part[key];
  }
  return { path, message: problem.message, found: snapshot(data, path) };
}

function snapshot(data, path) {
  const value = path.reduce((part, key) => part?.[key], data);
  return JSON.stringify(value, (key, inner) => (key === "_more" || key === "_given" ? undefined : inner));
}

customElements.define("config-editor", ConfigEditor);
