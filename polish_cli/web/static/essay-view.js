// The essay view: taking in text or files, listing them, and handing back the results.

import { post } from "./api.js";
import { Essay } from "./essay.js";
import { $, Problem, amount, attempt, element, fill, showError, toast } from "./page.js";
import { hideSheet, onChoice, showSheet } from "./sheet.js";
import { t } from "./strings.js";

const EXAMPLE = `雨后的校园

　　雨停了，太阳从云里钻出来。水珠挂在树叶上，风一吹，就落进草丛里。一道彩虹挂在天空中，同学们跑出教室，望着它。

　　花坛里的月季开了，几只蝴蝶在花丛中飞舞。小鸟站在枝头唱歌，空气里带着泥土的清香。老师笑着说：“快看，蜗牛也出来散步了！”

　　上课铃响了，我们走回教室。阳光透过窗户，照在课桌上。`;
// Hidden files and Word's lock files come along when a whole folder is selected.
const CLUTTER = /^(\.|~\$)/;
const REVOKE_MS = 60_000;

let essays = [];
let current = null;
let working = null;

const waiting = (essay) => essay.amount !== amount();
const isWord = (essay) => /\.docx$/i.test(essay.name);
const unsaved = () => essays.some((essay) => essay.unsaved);
const mayLeave = () => !unsaved() || confirm(t("loseChoices"));

/** Polish whatever lacks an answer at the present amount, the essay on show first. */
export function refreshEssays() {
  showEssays();
  return (working ??= work().finally(() => (working = null)));
}

async function work() {
  for (let next; (next = [current, ...essays].find((each) => each && waiting(each)));) {
    await next.polish(amount());
    if (next === current) showEssays();
    else showList();
  }
}

function status(essay, key) {
  if (waiting(essay)) return t("busy");
  if (essay.problem) return t("failed");
  return essay.edits.length ? t(key, essay.edits.length, essay.kept.length) : t("none");
}

function newItem(essay) {
  const name = element("span", { class: "name" }, essay.name);
  const properties = { title: essay.name, onclick: () => open(essay) };
  return element("li", {}, element("button", properties, name, element("small")));
}

// Items are updated in place: replacing one would swallow a click on it while a class is polished.
function showList() {
  $("#class").hidden = essays.length < 2;
  $("#class-count").textContent = t("classCount", essays.length);
  essays.forEach((essay, number) => {
    const button = $("#list").children[number]?.firstChild;
    if (!button) return;
    button.setAttribute("aria-current", essay === current);
    button.classList.toggle("failed", !!essay.problem);
    button.lastChild.textContent = status(essay, "count");
  });
  $("#summary").textContent = current ? status(current, "summary") : "";
}

export function showEssays() {
  $("#compose").hidden = !!current;
  $("#review").hidden = !current;
  showList();
  if (!current) return hideSheet();
  const busy = waiting(current);
  $("#review").setAttribute("aria-busy", busy);
  $("#name").textContent = current.name ?? "";
  $("#back").textContent = t(current.file ? "startOver" : "edit");
  $("#results").hidden = !!current.problem || !current.between.length;
  $("#download-text").hidden = isWord(current);
  if (current.problem && !busy) {
    const again = element("button", { onclick: retry }, t("retry"));
    const offline = current.problem.key === "offline";
    const nodes = [current.problem.nodes(), offline && again];
    hideSheet(element("div", { class: "error", role: "alert" }, nodes));
  } else if (current.between.length) showSheet(current);
  else hideSheet(current.text);
}

function retry() {
  for (const essay of essays) if (essay.problem) essay.amount = null;
  refreshEssays();
}

function open(essay) {
  current = essay;
  showError(null);
  refreshEssays();
}

export function addFiles(files) {
  const wanted = [...files].filter((file) => !CLUTTER.test(file.name));
  if (!wanted.length) return showError(new Problem("emptyEssay"));
  if (!current?.file) {
    if (!mayLeave()) return;
    essays = [];
  }
  wanted.sort((a, b) => a.name.localeCompare(b.name, "zh-CN", { numeric: true }));
  const added = wanted.map((file) => new Essay({ file }));
  essays.push(...added);
  fill($("#list"), essays.map(newItem));
  open(added[0]);
}

async function download(chosen, { word = false, zip = false }) {
  await refreshEssays();
  const good = chosen.filter((essay) => !essay.problem);
  if (!good.length) throw chosen[0].problem;
  const bodies = good.map(({ name, text, data, kept }) => ({ name, text, data, edits: kept }));
  const response = await (zip
    ? post("zip", { essays: bodies })
    : post("download", { ...bodies[0], word }));
  const original = (!zip && good[0].name) || t("pastedName");
  const [, stem, extension = ".txt"] = original.match(/^(.*?)(\.[^.]*)?$/s);
  const name = stem + t("suffix") + (zip ? ".zip" : word ? ".docx" : extension);
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_MS);
  for (const essay of good) essay.unsaved = false;
  if (good.length < chosen.length) toast(t("leftOut", chosen.length - good.length));
}

async function copy() {
  const text = current.result;
  if (navigator.clipboard) await navigator.clipboard.writeText(text);
  else {
    // A page served to a classroom over plain HTTP has no clipboard API.
    const write = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", write, { once: true });
    document.execCommand("copy");
  }
  current.unsaved = false;
  toast(t("copied"));
}

$("#compose").onsubmit = (event) => {
  event.preventDefault();
  const text = $("#text").value;
  if (!text.trim()) return showError(new Problem("emptyEssay"));
  essays = [new Essay({ text })];
  open(essays[0]);
};
$("#text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("#compose").requestSubmit();
};
$("#example").onclick = () => {
  $("#text").value = EXAMPLE;
  $("#compose").requestSubmit();
};
// The example is offered only where it would overwrite nothing.
$("#text").oninput = () => ($("#example").hidden = !!$("#text").value);
$("#back").onclick = () => {
  if (!mayLeave()) return;
  essays = [];
  open(null);
  $("#text").oninput();
  $("#text").focus();
};
for (const button of document.querySelectorAll(".choose")) {
  button.onclick = () => $("#files").click();
}
$("#files").onchange = ({ target }) => {
  if (target.files.length) addFiles(target.files);
  target.value = "";
};

const ACTIONS = {
  "#copy": copy,
  "#download": () => download([current], { word: true }),
  "#download-text": () => download([current], {}),
  "#zip": () => download(essays, { zip: true }),
};
for (const [selector, action] of Object.entries(ACTIONS)) {
  $(selector).onclick = () => attempt($(selector), action);
}
onChoice(showList);
addEventListener("beforeunload", (event) => unsaved() && event.preventDefault());
