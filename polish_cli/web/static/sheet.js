// The essay with its insertions marked, and the card on which the reader decides about one.

import { $, element, fill, kind, legend } from "./page.js";
import { t } from "./strings.js";

let essay = null;
let active = null;
let changed = () => {};

export function onChoice(listener) {
  changed = listener;
}

export function showSheet(shown) {
  const offset = shown === essay ? essay.edits[active]?.offset : null;
  essay = shown;
  const number = essay.edits.findIndex((edit) => edit.offset === offset);
  active = number < 0 ? null : number;
  const focused = $("#sheet").contains(document.activeElement);
  fill(
    $("#sheet"),
    essay.between[0],
    essay.edits.map((edit, n) => [mark(n), withHead(essay.between[n + 1], edit.head)]),
  );
  essay.edits.forEach((_, n) => paint(n));
  showCard();
  if (focused) markAt(active)?.focus();
}

export function hideSheet(...message) {
  essay = active = null;
  fill($("#sheet"), message);
  fill($("#card"));
  $("#card").className = "";
}

const markAt = (number) => document.getElementById(`mark-${number}`);

function mark(number) {
  return element("span", { id: `mark-${number}`, role: "button", onclick: () => select(number) });
}

function withHead(text, head) {
  const at = text.indexOf(head);
  if (at < 0) return text;
  return [
    text.slice(0, at),
    element("span", { class: "head" }, head),
    text.slice(at + head.length),
  ];
}

function paint(number) {
  const { text, retrieved, dropped } = essay.choice(essay.edits[number]);
  const node = markAt(number);
  node.textContent = text;
  node.className = `insertion ${dropped ? "dropped" : kind(retrieved)}`;
  // One stop for Tab, however many marks there are; the arrows move among them.
  node.tabIndex = number === (active ?? 0) ? 0 : -1;
  node.setAttribute("aria-expanded", number === active);
  node.setAttribute("aria-label", dropped ? `${text} (${t("dropped")})` : text);
}

function select(number) {
  const previous = active ?? 0;
  active = number;
  for (const each of [previous, number ?? 0]) paint(each);
  showCard();
  const node = markAt(number ?? previous);
  node.focus({ preventScroll: true });
  if (number !== null) node.scrollIntoView({ block: "nearest" });
}

const step = (by) => select(((active ?? 0) + by + essay.edits.length) % essay.edits.length);

function choose(change) {
  essay.choose(essay.edits[active], change);
  select(active);
  changed();
}

function keep() {
  choose({});
  select(active + 1 < essay.edits.length ? active + 1 : null);
}

const drop = () => choose({ dropped: true });

function cycle(by) {
  const edit = essay.edits[active];
  const all = [...edit.suggested, ...edit.others];
  const now = all.findIndex((offer) => offer.text === essay.choice(edit).text);
  choose(all[(now + by + all.length) % all.length]);
}

function showCard() {
  $("#card").className = active === null ? "" : "open";
  if (active !== null) fill($("#card"), card(essay.edits[active]));
  else if (essay.edits.length) fill($("#card"), guide());
  else fill($("#card"), element("p", {}, t(essay.amount === "rich" ? "noPlace" : "noneHint")));
}

function guide() {
  return [
    element("h2", {}, t("howTo")),
    element("p", {}, t("howToHint")),
    element("p", { class: "legend" }, legend()),
    keys(),
  ];
}

function keys() {
  const rows = { "← →": "keyMove", "↑ ↓": "alternatives", Enter: "keep", Delete: "drop" };
  const row = ([names, key]) => [
    element(
      "dt",
      {},
      names.split(" ").map((name) => element("kbd", {}, name)),
    ),
    element("dd", {}, t(key)),
  ];
  return element("dl", { class: "keys" }, Object.entries(rows).map(row));
}

function card(edit) {
  const { text, retrieved, dropped } = essay.choice(edit);
  const { suggested, others } = edit;
  const icon = (key, sign, onclick) =>
    element("button", { class: "icon quiet", "aria-label": t(key), title: t(key), onclick }, sign);
  const chip = (offer) => {
    const pressed = !dropped && offer.text === text;
    return element("button", { "aria-pressed": pressed, onclick: () => choose(offer) }, offer.text);
  };
  const chips = (id, heading, list) => [
    element("h3", {}, heading),
    element("div", { id, class: "chips", lang: "zh-CN" }, list.map(chip)),
  ];
  return [
    element(
      "div",
      { class: "steps" },
      element("span", { class: "gap" }, t("position", active + 1, essay.edits.length)),
      icon("previous", "‹", () => step(-1)),
      icon("next", "›", () => step(1)),
      icon("close", "×", () => select(null)),
    ),
    element(
      "p",
      { class: "phrase", lang: "zh-CN" },
      element("span", { class: `insertion ${dropped ? "dropped" : kind(retrieved)}` }, text),
      element("span", { class: "head" }, edit.head),
    ),
    element("p", { class: "note" }, `${t("modifies", edit.head)} · ${t(kind(retrieved))}`),
    element(
      "div",
      { class: "verdict" },
      element("button", { id: "keep", class: "primary", onclick: keep }, t("keep")),
      element("button", { id: "drop-it", "aria-pressed": !!dropped, onclick: drop }, t("drop")),
    ),
    suggested.length > 1 && chips("alternatives", t("alternatives"), suggested),
    others.length > 0 && chips("others", t("dictionary", edit.head), others),
    keys(),
  ];
}

const KEYS = {
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  ArrowUp: () => cycle(-1),
  ArrowDown: () => cycle(1),
  Enter: keep,
  " ": keep,
  Delete: drop,
  Backspace: drop,
  Escape: () => select(null),
};

$("#sheet").addEventListener("keydown", (event) => {
  const action = KEYS[event.key];
  if (!action || !essay || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  // While the card is closed, the first key only opens it.
  if (active !== null) action();
  else if (event.key !== "Escape") select(Number(event.target.id.replace("mark-", "")));
});

$("#card").addEventListener("keydown", (event) => {
  if (event.key === "Escape") select(null);
});
