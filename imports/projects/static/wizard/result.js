// The preview: counts, the key, what to look out for, and the first rows.
import { element } from "../sdm/element.js";
import { hint, line, picker, rowCount, scrollBox } from "./controls.js";

const NAMES_LISTED = 8;

export function resultPanel(wizard) {
  const { preview, problem } = wizard.proposal;
  if (!preview) return !wizard.proposal.questions.length && element("p", { className: "errornote", role: "alert" }, problem);
  const { counts, columns, rows } = preview;
  const size = { rows: rowCount(counts.output), columns: counted("{count} column", "{count} columns", columns.length) };
  const width = rows[0]?.length ?? columns.length;
  return [
    line(
      element("b", { id: "wizard-size" }, wizard.view.isSample ? _("{rows} and {columns} in the sample.", size) : _("{rows} and {columns}.", size)),
      !wizard.view.isForList && keyPicker(wizard, columns), // a list has its own key
    ),
    warnings(wizard),
    scrollBox(
      "preview",
      _("Preview"),
      element(
        "table",
        { className: "wizard-grid" },
        element("thead", {}, element("tr", {}, columns.slice(0, width).map((name) => element("th", { scope: "col", title: name }, name)))),
        element("tbody", {}, rows.map((row) => element("tr", {}, row.map((cell) => element("td", { title: cell }, cell))))),
      ),
    ),
    counts.output > rows.length && [hint(_("The first {count} rows.", { count: rows.length })), " "],
    columns.length > width && hint(_("The first {count} columns.", { count: width })),
  ];
}

const keyPicker = (wizard, columns) => [
  _("Each row is identified by"),
  picker(_("Column that identifies a row"), columns, wizard.choices.key, (key) =>
    wizard.change((choices) => (choices.key = key), { draw: false }),
  ),
  hint(wizard.choices.key.length ? _("A row that repeats it is set aside.") : _("Optional. It catches repeated rows.")),
];

function warnings({ proposal: { preview }, choices }) {
  const leftOut = choices.sheets.filter(({ use }) => use === "main" || use === "join").flatMap((sheet) => sheet.left_out);
  const listed = { names: leftOut.slice(0, NAMES_LISTED).join(", "), more: leftOut.length - NAMES_LISTED };
  const [rejected, example] = [preview.counts.rejected, { reason: preview.rejections[0] }];
  const items = [
    rejected &&
      counted("{count} row would be rejected. For example, {reason}", "{count} rows would be rejected. For example, {reason}", rejected, example),
    leftOut.length && (listed.more > 0 ? _("Columns left out: {names} and {more} more.", listed) : _("Columns left out: {names}.", listed)),
    ...preview.notices,
  ].filter(Boolean);
  return items.length > 0 && element("ul", { className: "sdm-callout sdm-review" }, items.map((text) => element("li", {}, text)));
}
