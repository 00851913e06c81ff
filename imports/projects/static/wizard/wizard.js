// Holds the user's choices, has a worker try each change, and draws what it found.
import { followJob } from "../jobs/follow.js";
import { element } from "../sdm/element.js";
import { fetchedJson } from "../sdm/server.js";
import { redraw } from "./controls.js";
import { questionsPanel } from "./questions.js";
import { resultPanel } from "./result.js";
import { sheetsPanel } from "./sheets.js";
import { treePanel } from "./tree.js";

const [root, source, result, status, form, recognition] = ["", "-source", "-result", "-status", "-finish", "-recognition"].map(
  (part) => document.getElementById(`wizard${part}`),
);
let edits = 0;
let updating = null;
let drawnSource = "";

const wizard = {
  proposal: null,
  choices: null,
  view: { isSample: "sample" in root.dataset, isForList: "list" in root.dataset }, // what is open or shown; the worker never needs it

  /** `edit` changes the choices in place. It sets to null what should be proposed anew. */
  change(edit, { draw = true } = {}) {
    edit(wizard.choices);
    edits += 1;
    if (draw) wizard.drawSource();
    else drawnSource = sourceState();
    updating ??= update(tryLatestChoices);
  },

  drawSource() {
    drawnSource = sourceState();
    redraw(source, sourcePanel());
    if (wizard.view.afterDrawing) wizard.view.afterDrawing();
    wizard.view.afterDrawing = null;
  },
};

function sourcePanel() {
  const { is_standard: isStandard, file_type: fileType, tree } = wizard.proposal;
  if (fileType === "archive") return element("p", {}, _("This is an archive. Choose below which of its files to read."));
  if (!isStandard) return (tree ? treePanel : sheetsPanel)(wizard);
  const text = _("SDM knows this standard, so there is nothing to choose. Each article is a row, with the price of one order unit.");
  return element("p", {}, element("b", {}, _("This is a {type} file.", { type: fileType.toUpperCase() })), " ", text);
}

/** Equal for as long as the first panel would look the same. It is then left alone, with whatever is being typed. */
function sourceState() {
  const { sheets, xml, separator, encoding, column_starts: starts } = wizard.choices;
  return JSON.stringify([wizard.proposal.file_type, wizard.proposal.sheets, wizard.proposal.tree, sheets, xml, separator, encoding, starts]);
}

async function json(address, options) {
  const gone = _("The wizard keeps a file for a day, and this one is gone. Start again.");
  const answer = await fetchedJson(address, options, { 404: gone });
  if (answer.error) throw new Error(answer.error);
  return answer;
}

async function fetchProposal(job) {
  await followJob(job.progress, (label) => (status.textContent = `${label}…`), _("Updating"));
  return (await json(job.proposal)).proposal;
}

/** A redraw would take a half-typed name away. */
async function typingEnds() {
  const box = document.activeElement;
  if (!source.contains(box) || box.type !== "text" || box.value === box.title) return;
  await new Promise((resume) => ["change", "blur"].forEach((event) => box.addEventListener(event, resume, { once: true })));
}

/** One try at a time. An answer to choices that have changed since is dropped. */
async function tryLatestChoices() {
  for (;;) {
    const tried = edits;
    const body = new URLSearchParams({
      csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value,
      choices: JSON.stringify(wizard.choices),
    });
    const job = await json(root.dataset.try, { method: "POST", body });
    const proposal = await fetchProposal(job);
    await typingEnds();
    if (tried === edits) return show(job, proposal);
  }
}

function show(job, proposal) {
  const earlier = wizard.choices;
  [wizard.proposal, wizard.choices] = [proposal, proposal.choices];
  // A panel that stays holds on to the earlier objects.
  if (sourceState() === drawnSource) Object.assign(wizard.choices, { sheets: earlier.sheets, xml: earlier.xml });
  else wizard.drawSource();
  redraw(result, questionsPanel(wizard), resultPanel(wizard));
  recognition?.replaceChildren(...proposal.recognized_by.map((text) => element("li", {}, text)));
  form.elements.proposal.value = job.id;
  history.replaceState(null, "", `?proposal=${job.id}`);
  return Boolean(proposal.params);
}

async function update(work) {
  root.setAttribute("aria-busy", "true");
  status.textContent = _("Updating…");
  let isUsable = false;
  try {
    isUsable = await work();
  } catch (error) {
    const isOurs = error.constructor === Error;
    const text = isOurs ? error.message : _("SDM does not answer. Check your connection, then change something to try again.");
    redraw(result, element("p", { className: "errornote", role: "alert" }, text));
    if (!isOurs) console.error(error);
  }
  for (const button of form.querySelectorAll("button")) button.disabled = !isUsable;
  status.textContent = "";
  root.setAttribute("aria-busy", "false");
  updating = null;
  return isUsable;
}

// What is saved is what was previewed, so a click during an update waits for it.
form.addEventListener("submit", async (event) => {
  if (!updating) return;
  event.preventDefault();
  if (await updating) form.requestSubmit(event.submitter);
});

const first = JSON.parse(document.getElementById("wizard-addresses").textContent);
updating = update(async () => show(first, await fetchProposal(first)));
