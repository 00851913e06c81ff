// A workbook's sheets, or a CSV file, as a grid with the choices about it.
import { element } from "../sdm/element.js";
import { asOptions, chip, hint, labelled, line, nameBox, picker, rowCount, scrollBox, select, tick, toggled } from "./controls.js";
import { setAnswer } from "./questions.js";
import { ruler } from "./ruler.js";

const USES = { main: _("Main sheet"), append: _("More rows"), join: _("More columns"), skip: _("Not used") };
const SEPARATORS = { ";": _("semicolons"), ",": _("commas"), "\t": _("tabs"), "|": _("bars") };
const ENCODINGS = {
  cp1252: _("Western European"), cp1250: _("Central European"), cp1251: _("Cyrillic"), cp1253: _("Greek"), cp1254: _("Turkish"),
  cp1257: _("Baltic"), cp850: _("Western European (DOS)"), "mac-roman": _("Western European (Mac)"), cp932: _("Japanese"),
  gb18030: _("Chinese"), cp949: _("Korean"),
};
const FIXED = "fixed";
const FRESH_COLUMNS = { pairs: null, left_out: null, join_on: null, join_to: null };

export function sheetsPanel(wizard) {
  const { proposal, choices, view } = wizard;
  if (!proposal.sheets.length) return dialect(wizard);
  view.sheet ??= choices.sheets.findIndex(({ use }) => use === "main");
  const [sheet, choice] = [proposal.sheets[view.sheet], choices.sheets[view.sheet]];
  const set = (changes) => wizard.change(() => Object.assign(choice, changes));
  const isWorkbook = proposal.file_type === "excel";
  const isEditable = choice.use === "main" || choice.use === "join";
  return [
    isWorkbook ? [tabs(wizard), choices.sheets.length > 1 && purpose(wizard, sheet, choice, set)] : dialect(wizard),
    proposal.unreadable.map((reason) => element("p", { className: "sdm-callout sdm-review" }, _("A sheet is not shown. {reason}", { reason }))),
    choice.use !== "skip" && instructions(choice, isEditable, proposal),
    grid(wizard, sheet, choice, set, isEditable),
    sheet.more_columns > 0 && hint(counted("{count} more column will be read too.", "{count} more columns will be read too.", sheet.more_columns)),
    isEditable && pairs(wizard, sheet, choice, set),
    choice.use !== "skip" && unusual(wizard, sheet, choice, set, isEditable),
  ];
}

const anyOf = (names) => new Intl.ListFormat(document.documentElement.lang, { type: "disjunction" }).format(names);
const namesOf = (sheet) => sheet.columns.filter(Boolean);

/** Another header gives other columns, so what was proposed from the old ones is proposed again. */
function setHeader(wizard, choice, changes) {
  wizard.change((choices) => {
    Object.assign(choice, FRESH_COLUMNS, changes);
    // Whoever picks a header has said that there is one.
    if (changes.header_row) setAnswer(choices, { option: "has_header", part: choice.name }, true);
    if (choice.use === "main") choices.key = null;
  });
}

function dialect(wizard) {
  const { separator, encoding, column_starts: starts, records } = wizard.choices;
  if (wizard.proposal.file_type === "json") return records && records !== "." && line(_("Each record in {records} becomes a row.", { records }));
  if (wizard.proposal.file_type !== "csv") return null;
  const isFixed = starts?.length > 0;
  const set = (changes) =>
    wizard.change((choices) => {
      Object.assign(choices, { key: null }, changes);
      for (const sheet of choices.sheets) Object.assign(sheet, FRESH_COLUMNS);
    });
  const separators = { ...(separator ? { [separator]: separator } : { "": _("nothing") }), ...SEPARATORS, [FIXED]: _("fixed widths") };
  // A single start has the columns proposed.
  const separate = (value) => set(value === FIXED ? { separator: null, column_starts: [1] } : { separator: value || null, column_starts: [] });
  const draw = (places) => set({ column_starts: places.length > 1 ? places : [] });
  const choice = line(
    _("Cells are separated by"),
    select(_("Separator"), Object.entries(separators), isFixed ? FIXED : separator ?? "", separate),
    _("and the encoding is"),
    select(_("Encoding"), [["", _("Unicode (UTF-8)")], ...Object.entries(ENCODINGS)], encoding ?? "", (value) =>
      set({ encoding: value || null }),
    ),
    hint(_("Change it if accents look wrong.")),
  );
  return [choice, isFixed && ruler(wizard, draw)];
}

function tabs(wizard) {
  const buttons = wizard.proposal.sheets.map((sheet, position) => {
    const { use } = wizard.choices.sheets[position];
    const onclick = () => {
      wizard.view.sheet = position;
      wizard.drawSource();
    };
    const settings = { type: "button", "data-key": `sheet ${position}`, "data-use": use, title: sheet.name, onclick };
    return element(
      "button",
      { ...settings, "aria-pressed": position === wizard.view.sheet },
      element("b", {}, sheet.name),
      hint(`${USES[use] ?? "…"} · ${rowCount(sheet.row_count)}`),
    );
  });
  return element("div", { className: "wizard-tabs", role: "group", "aria-label": _("Sheets") }, buttons);
}

function purpose(wizard, sheet, choice, set) {
  const main = wizard.proposal.sheets[wizard.choices.sheets.findIndex(({ use }) => use === "main")];
  if (choice.use === "main") return line(_("This is the main sheet: each of its rows becomes a row of the result."));
  const uses = [
    ["skip", _("is not used")],
    ["join", _("adds columns to {name}", { name: main.name })],
    ["append", _("adds rows to {name}", { name: main.name })],
    ["main", _("is the main sheet")],
  ];
  function use(value) {
    if (value !== "main") return set({ use: value });
    wizard.change((choices) => {
      for (const other of choices.sheets) Object.assign(other, { use: null, join_on: null, join_to: null });
      [choice.use, choices.key] = ["main", null];
    });
  }
  const fates = [["left", _("keep them")], ["inner", _("leave them out")], ["outer", _("keep them, and this sheet's too")]];
  return [
    line(_("This sheet"), select(_("Use of this sheet"), uses, choice.use, use), sheet.reason && hint(sheet.reason)),
    choice.use === "join" &&
      line(
        _("Match its column"),
        select(_("Column to match in this sheet"), asOptions(namesOf(sheet)), choice.join_on, (name) => set({ join_on: name })),
        _("with"),
        select(_("Column to match in the main sheet"), asOptions(namesOf(main)), choice.join_to, (name) => set({ join_to: name })),
        _("and if main rows have no match,"),
        select(_("Rows without a match"), fates, choice.how, (how) => set({ how })),
      ),
  ];
}

function instructions(choice, isEditable, { file_type: type }) {
  const header = choice.transpose ? _("The sheet is shown turned on its side.") : _("Click a row's number to make it the header.");
  const columns = isEditable ? _("Untick a column to leave it out, or type a new name.") : _("Columns follow the main sheet.");
  return element("p", { className: "sdm-hint" }, type === "json" ? columns : `${header} ${columns}`);
}

function grid(wizard, sheet, choice, set, isEditable) {
  const leftOut = choice.left_out ?? [];
  const top = choice.transpose ? sheet.header_row : choice.header_row ?? sheet.header_row;
  const hasHeader = !wizard.choices.answers.some(({ option, part, value }) => option === "has_header" && part === choice.name && !value);
  const matched = wizard.choices.sheets.flatMap((other) =>
    other.use !== "join" ? [] : other === choice ? other.join_on : choice.use === "main" ? other.join_to : [],
  );

  function heading(name) {
    if (!name) return element("td");
    if (sheet.paired.includes(name)) return element("th", { scope: "col" }, name, " ", hint(_("(in a pair)")));
    const isKept = matched.includes(name) || !leftOut.includes(name);
    const locked = matched.includes(name) ? { disabled: true, title: _("Sheets are matched by this column.") } : {};
    const take = tick(_("Take {name}", { name }), isKept, (on) => set({ left_out: toggled(leftOut, name, !on) }), locked);
    return element("th", { scope: "col" }, take, nameBox(wizard, choice, name, name, !isKept));
  }

  function row({ number, cells }) {
    const kind = number < top ? "above" : hasHeader && number < top + (choice.header_rows ?? 1) ? "header" : "data";
    const radio = { type: "radio", name: "header", disabled: Boolean(choice.transpose) };
    const pick = tick(_("Row {number} is the header", { number }), hasHeader && number === top, () => setHeader(wizard, choice, { header_row: number }), radio);
    const values = Array.from({ length: width }, (_, position) => {
      const text = cells[position] ?? "";
      return element("td", { title: text, className: leftOut.includes(sheet.columns[position]) ? "wizard-off" : "" }, text);
    });
    return element("tr", { className: `wizard-${kind}` }, element("th", { scope: "row" }, wizard.proposal.file_type === "json" ? labelled(null, number || "") : labelled(pick, number)), values);
  }

  const width = Math.max(sheet.columns.length, ...sheet.rows.map(({ cells }) => cells.length));
  const all = tick(_("Take all columns"), !leftOut.length, (on) => set({ left_out: on ? [] : namesOf(sheet) }));
  const headings = Array.from({ length: width }, (_, position) => heading(sheet.columns[position]));
  if (!wizard.view.seen?.includes(sheet.name)) {
    wizard.view.seen = [...(wizard.view.seen ?? []), sheet.name];
    wizard.view.afterDrawing = () => {
      const header = document.querySelector(".wizard-header");
      header?.closest(".wizard-scroll").scrollTo(0, header.offsetTop > 160 ? header.offsetTop - 80 : 0);
    };
  }
  const head = isEditable && element("thead", {}, element("tr", {}, element("td", {}, labelled(all, _("All"))), headings));
  const table = element("table", { className: "wizard-grid wizard-sheet" }, head, element("tbody", {}, sheet.rows.map(row)));
  return scrollBox(`sheet ${sheet.name}`, _("The file's rows"), table);
}

function pairs(wizard, sheet, choice, set) {
  const [chosen, draft] = [choice.pairs ?? [], { name_from: "", value_from: "" }];
  const shown = (name) => name.replace("{n}", "1, 2, …");
  const options = [...sheet.numbered, ...namesOf(sheet)].map((name) => [name, shown(name)]);
  const setPairs = (list) =>
    wizard.change((choices) => {
      Object.assign(choice, { pairs: list, left_out: choice.left_out?.length ? choice.left_out : null });
      if (choice.use === "main") choices.key = null;
    });
  const side = (label, part) =>
    select(label, [["", `${label}…`], ...options], "", (name) => {
      draft[part] = name;
      if (draft.name_from && draft.value_from && draft.name_from !== draft.value_from) setPairs([...chosen, draft]);
    });
  const describe = (pair) => _("names in {names}, values in {values}", { names: shown(pair.name_from), values: shown(pair.value_from) });
  return line(
    _("Name and value pairs"),
    chosen.map((pair) => chip(describe(pair), () => setPairs(toggled(chosen, pair, false)))),
    side(_("Names are in"), "name_from"),
    side(_("Values are in"), "value_from"),
    !chosen.length && hint(_("Each name, such as Colour or Size, becomes a column.")),
    sheet.varying.length > 0 && hint(_("Taking {names} as well gives several rows for one item.", { names: anyOf(sheet.varying.slice(0, 5)) })),
  );
}

function unusual(wizard, sheet, choice, set, isEditable) {
  const { view, proposal } = wizard;
  const heights = [1, 2, 3].map((rows) => [`${rows}`, rowCount(rows)]);
  const height = (rows) => setHeader(wizard, choice, { header_rows: Number(rows) });
  const turn = (transpose) => setHeader(wizard, choice, { transpose, header_row: null, header_rows: null });
  const open = view.unusual ?? (choice.header_rows > 1 || choice.transpose || choice.fill_down.length > 0);
  return element(
    "details",
    { open: Boolean(open), ontoggle: ({ target }) => target.open !== Boolean(open) && (view.unusual = target.open) },
    element("summary", { "data-key": "unusual" }, _("Unusual layouts")),
    proposal.file_type === "excel" &&
      line(
        _("The header takes"),
        select(_("Height of the header"), heights, `${choice.header_rows ?? 1}`, height),
        labelled(tick(_("Names run down the first column"), Boolean(choice.transpose), turn), _("Names run down the first column")),
      ),
    isEditable &&
      line(
        _("Blank cells take the value above them in"),
        picker(_("Column to fill down"), namesOf(sheet), choice.fill_down, (names) => set({ fill_down: names })),
      ),
  );
}
