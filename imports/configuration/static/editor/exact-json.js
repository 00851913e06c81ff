// Reads and writes JSON without changing it. JSON.parse would turn 2.0 into 2, reorder keys such as "10" and "9",
// and drop a repeated key in silence.

export class JsonNumber {
  constructor(text) {
    this.text = text;
  }
}

export class JsonObject {
  constructor(entries = []) {
    this.entries = entries;
  }

  get(key) {
    return this.entries.find(([name]) => name === key)?.[1];
  }
}

/** Why the form cannot show some JSON, in words for the user. */
export class CannotShow extends Error {
  constructor(message, path = []) {
    const place = path.map((part) => (typeof part === "number" ? `[${part}]` : `.${part}`)).join("");
    super(place ? `${place.replace(/^\./, "")}: ${message}` : message);
  }
}

const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const STRING = /"(?:[^"\\\0-\x1f]+(?![^"\\\0-\x1f])|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*/y;
const DEEPEST = 100;
const LINE_WIDTH = 90;

export function isNumber(text) {
  NUMBER.lastIndex = 0;
  return NUMBER.exec(text)?.[0] === text;
}

export function parse(text) {
  let position = 0;

  function take(pattern) {
    pattern.lastIndex = position;
    const found = pattern.exec(text)?.[0];
    position += found?.length ?? 0;
    return found;
  }

  function next(pattern) {
    take(/[ \t\r\n]*/y);
    return take(pattern);
  }

  function fail(reason) {
    const lines = text.slice(0, position).split("\n");
    if (text.startsWith("//", position)) reason = _("comments are not allowed");
    const place = { reason, line: lines.length, column: lines.at(-1).length + 1 };
    throw new CannotShow(_("This is not valid JSON: {reason}, at line {line}, column {column}.", place));
  }

  function string() {
    const start = next(STRING);
    if (start === undefined) return undefined;
    if (!take(/"/y)) fail(text[position] === "\\" ? _("a backslash must be written twice") : _("a closing quote is missing"));
    return JSON.parse(`${start}"`);
  }

  function sequence(end, readOne) {
    const items = [];
    if (next(end)) return items;
    do items.push(readOne());
    while (next(/,/y));
    if (!next(end)) fail(_("expected a comma or {bracket}", { bracket: end.source.at(-1) }));
    return items;
  }

  function entry(depth) {
    const key = string() ?? fail(_("expected a key in double quotes"));
    if (!next(/:/y)) fail(_("expected a colon"));
    return [key, value(depth)];
  }

  function value(depth) {
    if (depth > DEEPEST) fail(_("it is nested too deeply"));
    if (next(/\{/y)) return new JsonObject(sequence(/\}/y, () => entry(depth + 1)));
    if (next(/\[/y)) return sequence(/\]/y, () => value(depth + 1));
    const word = next(/true|false|null/y);
    if (word) return JSON.parse(word);
    const number = next(NUMBER);
    return number ? new JsonNumber(number) : (string() ?? fail(_("expected a value")));
  }

  const result = value(0);
  if (next(/$/y) === undefined) fail(_("there is more after its end"));
  return result;
}

export function oneLine(value) {
  if (value instanceof JsonNumber) return value.text;
  if (Array.isArray(value)) return `[${value.map(oneLine).join(", ")}]`;
  if (!(value instanceof JsonObject)) return JSON.stringify(value);
  return `{${value.entries.map(([key, item]) => `${oneLine(key)}: ${oneLine(item)}`).join(", ")}}`;
}

/** Indented JSON in which whatever is short, such as a column, takes one line. */
export function format(value, indent = "") {
  const line = oneLine(value);
  if (indent && indent.length + line.length <= LINE_WIDTH) return line;
  const inner = `${indent}  `;
  const parts = Array.isArray(value)
    ? value.map((item) => format(item, inner))
    : value?.entries?.map(([key, item]) => `${oneLine(key)}: ${format(item, inner)}`);
  return parts?.length ? `${line[0]}\n${inner}${parts.join(`,\n${inner}`)}\n${indent}${line.at(-1)}` : line;
}
