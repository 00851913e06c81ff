// An XML file's elements as a tree, with the choices about it.
import { element } from "../sdm/element.js";
import { hint, labelled, line, link, nameBox, scrollBox, select, tick, toggled } from "./controls.js";

const keyOf = (node) => node.path.join("/");
const isWithin = (key, outer) => `${key}/`.startsWith(`${outer}/`);

export function treePanel(wizard) {
  const { proposal, choices, view } = wizard;
  const isOwn = !choices.xml.ready_made;
  const record = choices.xml.record;
  view.toggled ??= new Map();
  const taken = proposal.tree.nodes.filter((node) => node.column && !choices.xml.left_out?.includes(node.column)).map(keyOf);
  const outside = isOwn ? taken.filter((key) => !isWithin(key, record)) : [];
  const isOpen = (key) =>
    view.toggled.get(key) ?? (isWithin(key, record) || [record, ...outside].some((inner) => isWithin(inner, key)));

  const rows = [];
  let closed = null;
  proposal.tree.nodes.forEach((node, position) => {
    if (closed && isWithin(keyOf(node), closed)) return;
    const hasChildren = proposal.tree.nodes[position + 1]?.path.length > node.path.length;
    closed = isOpen(keyOf(node)) ? null : keyOf(node);
    rows.push(row(wizard, node, isOwn, hasChildren && { open: !closed }));
  });
  if (view.record !== record) {
    view.record = record;
    view.afterDrawing = () => {
      const found = document.querySelector(".wizard-header");
      found?.closest(".wizard-scroll").scrollTo(0, found.offsetTop > 220 ? found.offsetTop - 60 : 0);
    };
  }
  const headings = [_("Element"), _("Found"), _("First value"), isOwn && _("Column"), ""].filter((text) => text !== false);
  const head = element("thead", {}, element("tr", {}, headings.map((text) => element("th", { scope: "col" }, text))));
  return [
    proposal.ready_made && standard(wizard),
    proposal.tree.sender && sender(wizard),
    isOwn && line(_("Each “{element}” becomes a row.", { element: record.split("/").at(-1) }), hint(_("Untick a value to leave it out, or type a new name."))),
    scrollBox("tree", _("The file's elements"), element("table", { className: "wizard-grid wizard-tree" }, head, element("tbody", {}, rows))),
    proposal.tree.more > 0 && hint(counted("{count} more element not shown.", "{count} more elements not shown.", proposal.tree.more)),
  ];
}

function standard(wizard) {
  const { slug, name } = wizard.proposal.ready_made;
  const options = [[slug, _("the ready-made {name} format", { name })], ["", _("my own choice of elements")]];
  const choose = (value) => wizard.change((choices) => ([choices.xml.ready_made, choices.key] = [value, null]));
  return line(_("This file follows {name}. Read it with", { name }), select(_("How to read it"), options, wizard.choices.xml.ready_made, choose));
}

function sender(wizard) {
  const text = _("Only for files from {sender}", { sender: wizard.proposal.tree.sender });
  const choose = (on) => wizard.change((choices) => (choices.xml.only_this_sender = on));
  return line(labelled(tick(text, wizard.choices.xml.only_this_sender, choose), text), hint(_("Untick it to read other suppliers' files the same way.")));
}

function row(wizard, node, isOwn, branch) {
  const { xml } = wizard.choices;
  const [key, tag] = [keyOf(node), node.path.at(-1)];
  const set = (changes) => wizard.change(() => Object.assign(xml, changes));
  const [leftOut, pairs] = [xml.left_out ?? [], xml.pairs ?? []];

  function fold() {
    wizard.view.toggled.set(key, !branch.open);
    wizard.drawSource();
  }
  const name = element("th", { scope: "row", title: key }, branch ? link(`${branch.open ? "▾" : "▸"} ${tag}`, fold, key) : tag);
  name.firstElementChild?.setAttribute("aria-expanded", branch.open);
  name.style.paddingLeft = `${Math.min(node.path.length, 16) * 14 - (branch ? 6 : -6)}px`;

  const isKept = !leftOut.includes(node.column);
  const column = [
    node.column && tick(_("Take {name}", { name: node.column }), isKept, (on) => set({ left_out: toggled(leftOut, node.column, !on) })),
    node.column && nameBox(wizard, xml, node.column, node.name, !isKept),
  ];
  const spread = _("A column for each {name}", { name: node.pair_name });
  const pair = node.pair && tick(_("A column for each {name} in {element}", { name: node.pair_name, element: node.pair }), pairs.includes(node.pair), (on) => set({ pairs: toggled(pairs, node.pair, on) }));
  const makeRecord = () =>
    wizard.change((choices) => {
      Object.assign(xml, { record: key, ready_made: "", pairs: null, left_out: null, renamed: {} });
      choices.key = null;
    });
  const action = key === xml.record ? element("b", {}, _("One row each")) : node.may_be_record && link(_("Make this the row"), makeRecord, _("Make {element} the row", { element: key }));
  return element(
    "tr",
    { className: key === xml.record ? "wizard-header" : "" },
    name,
    element("td", { className: "sdm-number" }, `${localNumber(node.count)}×`),
    element("td", { title: node.value }, node.value),
    isOwn && element("td", { className: "wizard-column" }, pair && element("div", {}, labelled(pair, spread)), column),
    element("td", {}, action),
  );
}
