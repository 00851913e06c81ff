// Adapters for single values; adapters.js says what an adapter is. All but checkboxes hold text, so 2.0 stays 2.0.

import { CannotShow, JsonNumber, isNumber, oneLine, parse } from "./exact-json.js";

// A one-line input drops line breaks and hides tabs, so it holds these signs instead.
const SIGNS = [
  ["\n", "↵", _("a line break")],
  ["\r", "␍", _("a carriage return")],
  ["\t", "⇥", _("a tab")],
];
const UNSET = "(unset)"; // The library reserves "" for its own disabled entry.

export function expect(holds, what, path) {
  if (!holds) throw new CannotShow(_("This must be {what}.", { what }), path);
}

function withSigns(value, path) {
  expect(typeof value === "string", _("text, in double quotes"), path);
  const taken = SIGNS.find(([, sign]) => value.includes(sign));
  if (taken) throw new CannotShow(_("In the form {sign} stands for {character}. You can still save it here.", { sign: taken[1], character: taken[2] }), path);
  return SIGNS.reduce((shown, [character, sign]) => shown.replaceAll(character, sign), value);
}

function withoutSigns(shown) {
  return SIGNS.reduce((value, [character, sign]) => value.replaceAll(sign, character), shown);
}

function unseenCharacters(shown) {
  if (/^ +$/.test(shown)) return counted("one space", "{count} spaces", shown.length);
  return SIGNS.filter(([, sign]) => shown.includes(sign))
    .map(([, sign, name]) => _("{sign} is {name}", { sign, name }))
    .join(", ");
}

function input(look, more) {
  return { look, schema: { type: "string" }, blank: "", ...more };
}

export function text() {
  return input("text", { toForm: withSigns, toJson: withoutSigns, note: unseenCharacters });
}

// 1,190 may be 1190 or 1.19, and so may 1.190. A saved 1.125 has to stay as it is, so it only gets a note.
const TWO_NUMBERS = /^([+-]?[1-9]\d{0,2})(,\d{3}|\.\d\d0)$/;
const THOUSANDS = /^[+-]?[1-9]\d{0,2}([ .,'’\u00a0\u202f])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?$/;

/** What a person typed, as JSON spells it. Undefined if it is no number, or could be two. */
function typedNumber(shown) {
  const typed = shown.trim();
  if (TWO_NUMBERS.test(typed)) return undefined;
  if (isNumber(typed)) return typed;
  const digits = typed.replaceAll(THOUSANDS.exec(typed)?.[1] ?? "", "");
  const spelt = digits.replace(",", ".").replace(/^\+/, "").replace(/^(-?)\./, (_, sign) => `${sign}0.`);
  return isNumber(spelt) ? spelt : undefined;
}

function numberNote(shown, kind) {
  const [typed, read] = [shown.trim(), typedNumber(shown)];
  const [large, small] = [typed.replace(/[.,]/, ""), Number(typed.replace(",", "."))];
  if (TWO_NUMBERS.test(typed)) return _("Is this {large} or {small}? Type one of these.", { large, small });
  if (/^-?[1-9]\d{0,2}\.\d{3}$/.test(typed)) return _("Read with a decimal point, not as {large}", { large });
  if (read) return read === typed ? "" : _("Read as {number}", { number: read });
  return typed ? _("Write it like {example}", { example: localNumber(kind === "integer" ? 12 : 0.5) }) : "";
}

export function number({ kind }) {
  return input("number", {
    toForm(value, path) {
      // Text that was typed here by mistake comes back here, beside its error.
      if (typeof value === "string" && value.trim() && !typedNumber(value)) return withSigns(value, path);
      expect(value instanceof JsonNumber, _("a number, without quotes"), path);
      return TWO_NUMBERS.test(value.text) ? value.text.slice(0, -1) : value.text;
    },
    toJson(shown) {
      if (!shown.trim()) return undefined;
      return typedNumber(shown) ? new JsonNumber(typedNumber(shown)) : withoutSigns(shown);
    },
    note: (shown) => numberNote(shown, kind),
  });
}

export function boolean({ nullable }) {
  const check = (value, path) => expect(typeof value === "boolean", _("true or false, without quotes"), path);
  if (nullable) {
    // A checkbox could not tell "no" from "not set".
    return {
      ...choice({ choices: [["yes", _("Yes")], ["no", _("No")]], nullable }),
      toForm: (value, path) => check(value, path) ?? (value ? "yes" : "no"),
      toJson: (shown) => shown === "yes",
    };
  }
  return {
    look: "boolean",
    schema: { type: "boolean" },
    blank: false,
    toForm: (value, path) => check(value, path) ?? value,
    toJson: (checked) => checked,
  };
}

export function choice({ choices, nullable }) {
  const values = choices.map(([value]) => value);
  const entries = nullable ? [[UNSET, _("Not set")], ...choices] : choices;
  return {
    look: "choice",
    schema: { type: "string", choices: entries.map(([value, title]) => ({ value, title })) },
    blank: nullable ? UNSET : "",
    toForm(value, path) {
      expect(values.includes(value), _("one of {values}", { values: values.map(oneLine).join(", ") }), path);
      return value;
    },
    toJson: (shown) => (values.includes(shown) ? shown : undefined),
  };
}

/** An XML path, written /A/B[@c='d']/* in place of a list of tags. */
export function path() {
  function toJson(shown) {
    if (!shown) return undefined;
    const tags = [""];
    for (const part of withoutSigns(shown).match(/'[^']*'|"[^"]*"|[^]/g)) {
      if (part === "/") tags.push("");
      else tags[tags.length - 1] += part;
    }
    return tags.map((tag, index) => (tag === "*" ? null : tag || (index ? "" : "/")));
  }

  function toForm(tags, place) {
    expect(Array.isArray(tags) && tags.length, _("a list of tags, in square brackets"), place);
    const names = tags.map((tag, index) => (tag === "/" && !index ? "" : withSigns(tag ?? "*", [...place, index])));
    const shown = names.join("/");
    const meant = oneLine(tags.map((tag) => (tag === "*" ? null : tag)));
    expect(oneLine(toJson(shown) ?? null) === meant, _("a list with one tag in each entry"), place);
    return shown;
  }

  return input("path", {
    schema: { type: "string", placeholder: "TAG/TAG" },
    hint: _("Put / between the tags; * is any tag."),
    toForm,
    toJson,
  });
}

/** For an option of any other shape: its JSON on one line. */
export function json() {
  return input("path", {
    hint: _("Write this as JSON."),
    toForm: oneLine,
    toJson(shown) {
      try {
        return shown.trim() ? parse(shown) : undefined;
      } catch (error) {
        if (!(error instanceof CannotShow)) throw error;
        return shown;
      }
    },
  });
}
