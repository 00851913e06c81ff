// Explains the output cell that is clicked, or reached with the arrow keys and Enter.
import { ask, show } from "./requests.js";

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const dialog = document.getElementById("explanation");
const body = document.getElementById("explanation-body");
const table = document.querySelector(".sdm-rows-output");
const rows = table.tBodies[0];
let current = rows.querySelector("td");
let turns = 0;

function moveTo(cell) {
  current.removeAttribute("tabindex");
  current = cell;
  cell.tabIndex = 0;
  cell.focus();
}

async function explain(cell) {
  const turn = ++turns;
  const column = table.tHead.rows[0].cells[cell.cellIndex].textContent;
  document.getElementById("explanation-title").textContent = _("How “{name}” got its value", { name: column });
  body.textContent = "…";
  dialog.showModal();
  const fields = { row: cell.parentElement.dataset.row, column: cell.cellIndex, result: dialog.dataset.result };
  const onProgress = (label) => turn === turns && (body.textContent = `${label}…`);
  const answer = await ask(dialog.dataset.url, "explain", fields, { query: `?column=${cell.cellIndex}`, onProgress });
  if (turn === turns) show(answer, body);
}

rows.addEventListener("click", ({ target }) => {
  const cell = target.closest("td");
  if (!cell || String(getSelection())) return; // someone is copying text
  moveTo(cell);
  explain(cell);
});
rows.addEventListener("keydown", (event) => {
  const move = MOVES[event.key];
  if (event.altKey || (!move && event.key !== "Enter")) return;
  event.preventDefault();
  if (!move) return explain(current);
  moveTo(rows.rows[current.parentElement.sectionRowIndex + move[0]]?.cells[current.cellIndex + move[1]] ?? current);
});
current.tabIndex = 0;
