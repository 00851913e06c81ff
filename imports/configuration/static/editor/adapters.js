// Stands between a configuration and django-jsonform, which wants every key present, no null, and tagged variants.
//
// An adapter is made from a shape of shapes.py, and has
//   schema, blank        what django-jsonform draws, and what it holds when nothing is filled in
//   toForm(value, path)  JSON to form data; throws CannotShow rather than lose anything
//   toJson(data)         the way back; undefined when nothing is filled in
//   look, parts(data)    for dressing.js: how it is styled, and [adapter, data, option] for each thing drawn inside

import { CannotShow, JsonObject, oneLine, parse } from "./exact-json.js";
import * as scalars from "./scalars.js";

const { expect } = scalars;
const HIDDEN = { type: "string", widget: "hidden" };
const ENDLESS = Number.MAX_SAFE_INTEGER; // The library's own limit is 100.
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export function adapterFor(shape, { inList = false } = {}) {
  if (shape.kind === "variants" || (shape.kind === "record" && shape.nullable)) return variants(shape, inList);
  const adapter = { ...scalars, integer: scalars.number, record, list, map }[shape.kind](shape);
  if (!shape.nullable) return adapter;
  return {
    ...adapter,
    toForm: (value, path) => (value === null ? adapter.blank : adapter.toForm(value, path)),
    toJson: (data) => (same(data, adapter.blank) ? null : adapter.toJson(data)),
  };
}

function list(shape) {
  const item = adapterFor(shape.item, { inList: true });
  return {
    look: item.parts ? "list" : "values",
    hint: item.hint,
    schema: { type: "array", items: item.schema, maxItems: ENDLESS },
    blank: shape.needs_item ? [item.blank] : [],
    toForm(values, path) {
      expect(Array.isArray(values), _("a list, in square brackets"), path);
      return values.map((value, index) => item.toForm(value, [...path, index]));
    },
    toJson: (items) => items.map((data) => item.toJson(data)).filter((value) => value !== undefined),
    parts: (items) => items.map((data) => [item, data]),
  };
}

/** Rows of key and value, since the library edits an object's keys in pop-ups and trims them. */
function map(shape) {
  const [key, value] = [scalars.text(), adapterFor(shape.item)];
  const [left, right] = shape.sides ?? [_("Value"), _("Becomes")];
  const properties = { key: { ...key.schema, title: left }, value: { ...value.schema, title: right } };
  const pair = { look: "row", parts: (row) => [[key, row.key], [value, row.value]] };
  return {
    look: "list",
    schema: { type: "array", items: { type: "object", properties }, maxItems: ENDLESS },
    blank: [],
    toForm(object, path) {
      expect(object instanceof JsonObject, _("an object, in curly braces"), path);
      return object.entries.map(([name, item]) => ({
        key: key.toForm(name, path),
        value: value.toForm(item, [...path, name]),
      }));
    },
    toJson: (rows) => new JsonObject(rows.map((row) => [key.toJson(row.key), value.toJson(row.value) ?? null])),
    parts: (rows) => rows.map((row) => [pair, row]),
  };
}

function prepare(option) {
  const adapter = adapterFor(option.shape);
  const start = option.default ? adapter.toForm(parse(option.default), []) : adapter.blank;
  // What a description says of null is for JSON; the form has an entry for it.
  const help = [option.help, adapter.hint].filter(Boolean).join(" ");
  const helpKey = adapter.parts ? "description" : "helpText";
  const schema = { ...adapter.schema, title: option.label, default: start, [helpKey]: help };
  if (schema.oneOf) schema.oneOf = schema.oneOf.map((variant) => ({ ...variant, description: help }));
  return { ...option, adapter, start, schema };
}

// Beside its options, a record's form data has
//   _model  by which the library tells variants apart
//   _given  the keys that the JSON had, each with its JSON if that says no more than the default ("required": true)
//   _more   whether the tucked-away options are open
function record(shape) {
  const options = (shape.options ?? []).map(prepare);
  const [tagKey, tag] = shape.tag ?? [];
  const isCard = options.some((option) => option.adapter.look === "list" && !option.tucked_away);
  // Single values come before lists, both among the everyday options and among those after "More".
  const rank = (option) => (option.tucked_away ? 3 : 0) + (option.adapter.parts && (isCard || option.tucked_away) ? 1 : 0);
  const extra = (key, schema, start, look) => ({ key, schema: { ...schema, default: start }, start, adapter: { look } });
  const drawn = [
    ...options.map((option) => [rank(option), option]),
    [5, extra("_model", { ...HIDDEN, const: shape.model }, shape.model, "hidden")],
    [5, extra("_given", HIDDEN, "{}", "hidden")],
  ];
  if (options.some((option) => option.tucked_away)) {
    drawn.push([2, extra("_more", { type: "boolean", title: isCard ? _("More options") : _("More") }, false, "more")]);
  }
  const fields = drawn.sort(([one], [other]) => one - other).map(([, field]) => field);
  const byKey = (part) => Object.fromEntries(fields.map((field) => [field.key, field[part]]));

  function toForm(object, path) {
    expect(object instanceof JsonObject, _("an object, in curly braces"), path);
    const [data, given] = [byKey("start"), {}];
    for (const [key, value] of object.entries) {
      if (key === tagKey) {
        expect(value === tag, _("{tag}, or choose another {key} above", { tag: oneLine(tag), key }), [...path, key]);
        continue;
      }
      const option = options.find((known) => known.key === key);
      if (!option) {
        const keys = options.map((known) => known.key).join(", ");
        throw new CannotShow(`${_("Unknown key {key}.", { key: oneLine(key) })} ${keys ? _("The keys here are {keys}.", { keys }) : ""}`, path);
      }
      if (key in given) throw new CannotShow(_("The key {key} is given twice. Keep one.", { key: oneLine(key) }), path);
      data[key] = option.adapter.toForm(value, [...path, key]);
      given[key] = same(data[key], option.start) ? oneLine(value) : "";
    }
    return { ...data, _given: JSON.stringify(given) };
  }

  function toJson(data) {
    const given = JSON.parse(data._given);
    const entries = options.map(({ key, adapter, start, required }) => {
      if (!same(data[key], start)) return [key, adapter.toJson(data[key])];
      if (given[key]) return [key, parse(given[key])];
      return [key, required ? adapter.toJson(start) : undefined];
    });
    return new JsonObject(entries.filter(([, value]) => value !== undefined));
  }

  return {
    look: isCard ? "card" : "row",
    schema: { type: "object", title: shape.title, description: shape.help, properties: byKey("schema") },
    blank: byKey("start"),
    toForm,
    toJson,
    parts(data) {
      const given = JSON.parse(data._given);
      // An option that says something is never hidden, nor does it vanish on being cleared.
      const idle = (field) => field.tucked_away && same(data[field.key], field.start) && given[field.key] !== "";
      const suits = (field) => field.for_types?.includes(data.type);
      const marks = (field) => ({ idle: idle(field) && !suits(field), foreign: idle(field) && suits(field) === false });
      return fields.map((field) => [field.adapter, data[field.key], { ...field, ...marks(field) }]);
    },
  };
}

function variants(shape, inList) {
  const shapes = [...(shape.variants ?? [shape])];
  const nothing = { model: "null", title: inList ? _("All other columns") : _("None") };
  if (shape.nullable) shapes.splice(inList ? shapes.length : 0, 0, nothing);
  const records = new Map(shapes.map((member) => [member, record(member)]));
  const memberOf = (data) => shapes.find((member) => member.model === data._model);
  const tagged = shapes.filter((member) => member.tag);

  return {
    look: "variants",
    schema: { oneOf: [...records.values()].map((adapter) => adapter.schema) },
    blank: records.get(shapes[0]).blank,
    toForm(value, path) {
      if (value === null && shape.nullable) return records.get(nothing).blank;
      if (!shape.variants) return records.get(shape).toForm(value, path);
      expect(value instanceof JsonObject, _("an object, in curly braces"), path);
      const [key] = tagged[0].tag;
      const member = tagged.find(({ tag }) => tag[1] === value.get(key));
      expect(member, _("one of {choices}", { choices: tagged.map(({ tag }) => oneLine(tag[1])).join(", ") }), [...path, key]);
      return records.get(member).toForm(value, path);
    },
    toJson(data) {
      const member = memberOf(data);
      if (member === nothing) return null;
      const { entries } = records.get(member).toJson(data);
      return new JsonObject(member.tag ? [member.tag, ...entries] : entries);
    },
    chosen: (data) => records.get(memberOf(data)),
    parts: (data) => records.get(memberOf(data)).parts(data),
  };
}
