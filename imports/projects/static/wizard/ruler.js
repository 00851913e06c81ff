// Fixed-width text, with a line at the start of each column that can be added, moved and removed.
import { element } from "../sdm/element.js";
import { hint, line, link, scrollBox } from "./controls.js";

const keyOf = (start) => `column at ${start}`;

/** `setStarts` takes the places at which columns start, counted from 1. */
export function ruler(wizard, setStarts) {
  const { lines } = wizard.proposal;
  const starts = wizard.choices.column_starts;
  const width = Math.max(...lines.map((text) => [...text].length), ...starts);
  const isFree = (place) => place > 1 && place <= width && !starts.includes(place);
  const placeAt = ({ clientX }) => {
    const box = sheet.getBoundingClientRect();
    return Math.round(((clientX - box.left) / box.width) * width) + 1;
  };

  function replace(old, place) {
    if (place !== undefined && !isFree(place)) return;
    const focused = place === undefined ? _("Add a column") : keyOf(place);
    wizard.view.afterDrawing = () => document.querySelector(`[data-key="${focused}"]`)?.focus();
    setStarts([...starts.filter((start) => start !== old), ...(place ? [place] : [])].sort((a, b) => a - b));
  }

  function handle(start) {
    function onkeydown(event) {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!step && event.key !== "Delete" && event.key !== "Backspace") return;
      event.preventDefault();
      replace(start, step && start + step);
    }
    function onpointerdown({ currentTarget: bar, pointerId }) {
      bar.setPointerCapture(pointerId);
      bar.onpointermove = (event) => isFree(placeAt(event)) && put(bar, placeAt(event));
      bar.onpointerup = (event) => {
        bar.onpointermove = bar.onpointerup = null;
        put(bar, start);
        replace(start, placeAt(event));
      };
    }
    const range = { "aria-valuemin": 2, "aria-valuemax": width, "aria-valuenow": start };
    const settings = { role: "slider", tabIndex: 0, "aria-label": _("Start of a column"), "data-key": keyOf(start), ...range };
    const remove = link("×", () => replace(start), _("Remove the column at {start}", { start }));
    remove.tabIndex = -1; // Delete does the same
    const bar = element("span", { className: "wizard-cut", ...settings, onkeydown, onpointerdown });
    return [put(bar, start), put(remove, start)];
  }

  function put(part, place) {
    part.style.left = `${place - 1}ch`;
    return part;
  }

  /** In the middle of the widest column, from where the arrow keys take it. */
  function add() {
    const spans = starts.map((start, position) => [start, (starts[position + 1] ?? width + 1) - start]);
    const [start, size] = spans.sort((a, b) => b[1] - a[1])[0];
    replace(null, start + Math.floor(size / 2));
  }

  const text = element("pre", { onclick: (event) => replace(null, placeAt(event)) }, lines.join("\n"));
  const sheet = element("div", { className: "wizard-ruler" }, text, starts.filter((start) => start > 1).map(handle));
  sheet.style.width = `${width}ch`;
  return [
    scrollBox("ruler", _("The file's lines"), sheet),
    line(
      link(_("Add a column"), add),
      hint(_("Click the text to start a column there. Drag a line to move it, or use the arrow keys; × or Delete removes it.")),
    ),
  ];
}
