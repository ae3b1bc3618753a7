// The sentence view: one sentence in its context, and the phrases retrieved for it.

import { post } from "./api.js";
import { $, Problem, amount, attempt, element, fill, kind, legend } from "./page.js";
import { t } from "./strings.js";

const EXAMPLE = {
  before: "清晨，我来到公园。",
  source: "阳光洒在湖面上，柳枝在风中摆动。",
  after: "我停下脚步，看了很久。",
};

let answer = null;

export function showSentence() {
  $("#answer").hidden = !answer;
  if (!answer) return;
  const { between, edits, phrases } = answer;
  const inserted = (edit) =>
    element(
      "ins",
      { class: `insertion ${kind(edit.retrieved)}`, title: t(kind(edit.retrieved)) },
      edit.text,
    );
  fill(
    $("#polished"),
    between[0],
    edits.map((edit, n) => [inserted(edit), between[n + 1]]),
  );
  const nothing = t(answer.amount === "rich" ? "noPlace" : "noneHint");
  fill($("#sentence-legend"), edits.length ? legend() : nothing);

  const phrase = (head, text) => {
    const used = edits.some((edit) => edit.head === head && edit.text === text);
    return element(
      "span",
      {},
      element("span", { class: used ? "insertion retrieved" : "" }, text),
      head,
    );
  };
  const row = ({ head, modifiers }) => [
    element("dt", {}, head),
    element(
      "dd",
      {},
      modifiers.map((text) => phrase(head, text)),
    ),
  ];
  fill($("#phrases"), phrases.map(row));
  $("#no-phrases").hidden = phrases.length > 0;
}

export function refreshSentence() {
  if (answer && answer.amount !== amount()) $("#window").requestSubmit();
}

async function polish() {
  const [before, sentence, after] = ["#before", "#source", "#after"].map((id) => $(id).value);
  answer = null;
  try {
    if (!sentence.trim()) throw new Problem("emptySentence");
    // The amount may be changed while an answer is on its way.
    while (!answer || answer.amount !== amount()) {
      const asked = { before, sentence, after, amount: amount() };
      answer = { ...(await (await post("sentence", asked)).json()), amount: asked.amount };
    }
  } finally {
    showSentence();
  }
  $("#polished").scrollIntoView({ block: "nearest" });
}

$("#window").onsubmit = (event) => {
  event.preventDefault();
  attempt($("#polish-sentence"), polish);
};
$("#window").onkeydown = (event) => {
  // Enter also confirms a word in a Chinese input method; Safari marks that only by this code.
  const composing = event.isComposing || event.keyCode === 229;
  if (event.key !== "Enter" || composing || !event.target.matches("textarea")) return;
  event.preventDefault();
  $("#window").requestSubmit();
};
$("#window").oninput = () => {
  $("#sentence-example").hidden = Object.keys(EXAMPLE).some((id) => $(`#${id}`).value);
};
$("#sentence-example").onclick = () => {
  for (const [id, text] of Object.entries(EXAMPLE)) $(`#${id}`).value = text;
  $("#window").requestSubmit();
};
