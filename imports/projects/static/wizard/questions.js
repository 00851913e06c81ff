// The sample's questions. An answer is one more choice, and becomes an option of the format.
import { element } from "../sdm/element.js";
import { chip, line } from "./controls.js";

/** Sets the answer about that option and part. Without a value, it is asked again. */
export function setAnswer(choices, { option, part, scope = "format" }, value) {
  const others = choices.answers.filter((other) => other.option !== option || other.part !== part);
  choices.answers = value === undefined ? others : [...others, { option, part, scope, value }];
}

/** Some answers give other columns, so what was proposed from the old ones is proposed again. */
function answer(wizard, question, value) {
  const picksTable = question.option === "file_in_zip" || question.option === "records";
  wizard.change((choices) => {
    setAnswer(choices, question, value);
    if (question.option === "encoding") choices.encoding = null;
    if (picksTable) {
      const fresh = { sheets: [], xml: {}, separator: null, encoding: null, column_starts: null, records: null, key: null };
      const kept = choices.answers.filter(({ option }) => option === "file_in_zip" || option === question.option);
      Object.assign(choices, fresh, { answers: kept });
      wizard.view.sheet = null;
    }
    if (question.option !== "has_header") return;
    choices.key = null;
    const sheet = choices.sheets.find(({ name }) => name === question.part);
    if (sheet) Object.assign(sheet, { pairs: null, left_out: null, join_on: null, join_to: null });
  }, { draw: !picksTable });
}

export function questionsPanel(wizard) {
  const { questions, questions_html: markup } = wizard.proposal;
  const box = element("div", { id: "questions", className: "sdm-callout sdm-review" });
  box.innerHTML = markup; // the server has escaped the file's text
  box.addEventListener("change", ({ target }) => {
    const question = questions[target.name.replace("answer-", "")];
    answer(wizard, question, question.answers[target.value].value);
  });
  const describe = ({ option, part, value }) => `${option}${part && ` in ${part}`}: ${value}`;
  const given = wizard.choices.answers.map((each) => chip(describe(each), () => answer(wizard, each)));
  return [questions.length > 0 && box, given.length > 0 && line(_("Your answers become these options"), given)];
}
