// The preview: counts, the key, what to look out for, and the first rows.
import { element } from "../sdm/element.js";
import { counted, hint, line, picker, scrollBox } from "./controls.js";

const NAMES_LISTED = 8;

export function resultPanel(wizard) {
  const { preview, problem } = wizard.proposal;
  if (!preview) return !wizard.proposal.questions.length && element("p", { className: "errornote", role: "alert" }, problem);
  const { counts, columns, rows } = preview;
  const size = `${counted(counts.output, "row")} and ${counted(columns.length, "column")}`;
  const width = rows[0]?.length ?? columns.length;
  return [
    line(
      element("b", { id: "wizard-size" }, wizard.view.isSample ? `${size} in the sample.` : `${size}.`),
      !wizard.view.isForList && keyPicker(wizard, columns), // a list has its own key
    ),
    warnings(wizard),
    scrollBox(
      "preview",
      "Preview",
      element(
        "table",
        { className: "wizard-grid" },
        element("thead", {}, element("tr", {}, columns.slice(0, width).map((name) => element("th", { scope: "col", title: name }, name)))),
        element("tbody", {}, rows.map((row) => element("tr", {}, row.map((cell) => element("td", { title: cell }, cell))))),
      ),
    ),
    counts.output > rows.length && hint(`The first ${rows.length} rows. `),
    columns.length > width && hint(`The first ${width} columns.`),
  ];
}

const keyPicker = (wizard, columns) => [
  "Each row is identified by",
  picker("Column that identifies a row", columns, wizard.choices.key, (key) =>
    wizard.change((choices) => (choices.key = key), { draw: false }),
  ),
  hint(wizard.choices.key.length ? "A row that repeats it is set aside." : "Optional. It catches repeated rows."),
];

function warnings({ proposal: { preview }, choices }) {
  const leftOut = choices.sheets.filter(({ use }) => use === "main" || use === "join").flatMap((sheet) => sheet.left_out);
  const more = leftOut.length > NAMES_LISTED ? ` and ${leftOut.length - NAMES_LISTED} more` : "";
  const items = [
    preview.counts.rejected && `${counted(preview.counts.rejected, "row")} would be rejected. For example, ${preview.rejections[0]}`,
    leftOut.length && `Columns left out: ${leftOut.slice(0, NAMES_LISTED).join(", ")}${more}.`,
    ...preview.notices,
  ].filter(Boolean);
  return items.length > 0 && element("ul", { className: "sdm-callout sdm-review" }, items.map((text) => element("li", {}, text)));
}
