// Draws only the branches that are open, so that thousands of categories stay quick.

import { element } from "../sdm/element.js";
import { plain } from "./matching.js";

const AT_ONCE = 300;
const table = document.getElementById("tree");
const search = document.getElementById("tree-search");
const words = table.dataset;
const top = { children: [] };
const nodes = new Map(
  JSON.parse(document.getElementById("tree-nodes").textContent).map(([code, parent, label, own, total, requires]) => [
    code, { code, parent, label, own, total, requires, children: [], text: plain(`${label} ${code}`) },
  ]),
);
for (const node of nodes.values()) (nodes.get(node.parent) ?? top).children.push(node);

// Kept in the history, so that Back from a category's articles finds the tree as it was left.
const opened = new Set(history.state?.opened ?? (nodes.size <= 40 ? nodes.keys() : []));
let limit = history.state?.limit ?? AT_ONCE;
let found = null; // the codes that a search leaves

function* visible(parent, depth) {
  for (const node of parent.children) {
    if (found && !found.has(node.code)) continue;
    yield [node, depth];
    if (opened.has(node.code)) yield* visible(node, depth + 1);
  }
}

function count(number, query) {
  const shown = number.toLocaleString(document.documentElement.lang);
  const link = number ? element("a", { href: `${words.articles}&${new URLSearchParams(query)}` }, shown) : element("span", { className: "sdm-hint" }, shown);
  return element("td", { className: "sdm-number" }, link);
}

function row([node, depth]) {
  const { code, label, children } = node;
  const toggle = () => {
    if (!opened.delete(code)) opened.add(code);
    draw(code);
  };
  const name = children.length ? element("button", { className: "sdm-link", ariaExpanded: opened.has(code), onclick: toggle, value: code }, label) : element("span", {}, label);
  const head = element("th", { scope: "row" }, name);
  head.style.setProperty("--depth", depth);
  const field = new URL(words.articles, location).searchParams.get("in");
  const counts = words.articles ? [count(node.own, { field, value: code }), count(node.total, { category: code })] : [];
  const hints = [code.endsWith(label) ? "" : code, node.requires].map((text) => element("td", { className: "sdm-hint" }, text));
  return element("tr", {}, head, hints, counts);
}

function draw(focused) {
  const rows = [...visible(top, 0)];
  const showMore = () => {
    limit += AT_ONCE;
    draw();
  };
  const last = rows.length > limit ? element("button", { className: "sdm-link", onclick: showMore }, words.more) : !rows.length && words.none;
  table.tBodies[0].replaceChildren(...rows.slice(0, limit).map(row), ...(last ? [element("tr", {}, element("td", { colSpan: 5 }, last))] : []));
  [...table.querySelectorAll("[aria-expanded]")].find(({ value }) => value === focused)?.focus();
  history.replaceState({ opened: [...opened], limit }, "");
}

/** A match is shown with the way to it, and can be opened. */
function narrow() {
  const wanted = plain(search.value).split(/\s+/).filter(Boolean);
  found = wanted.length ? new Set() : null;
  const addBelow = (node) => {
    found.add(node.code);
    node.children.forEach(addBelow);
  };
  opened.clear();
  for (const node of found ? nodes.values() : []) {
    if (!wanted.every((word) => node.text.includes(word))) continue;
    addBelow(node);
    for (let above = nodes.get(node.parent); above; above = nodes.get(above.parent)) {
      found.add(above.code);
      opened.add(above.code);
    }
  }
  limit = AT_ONCE;
  draw();
}

search.addEventListener("input", narrow);
draw();
