// Starts the page: the two views, the language, the amount, and dropped files.

import { settings } from "./api.js";
import { addFiles, refreshEssays, showEssays } from "./essay-view.js";
import { $, showError } from "./page.js";
import { refreshSentence, showSentence } from "./sentence-view.js";
import { switchLanguage, t, translate } from "./strings.js";

function show() {
  const view = location.hash === "#sentence" ? "sentence" : "essay";
  for (const name of ["essay", "sentence"]) {
    $(`#${name}-view`).hidden = name !== view;
    $(`nav [href="#${name}"]`).setAttribute("aria-current", name === view);
  }
  translate();
  $("#lead").textContent = t(`${view}Lead`);
  showEssays();
  showSentence();
}

addEventListener("hashchange", () => {
  showError(null);
  show();
});
$("#language").onclick = () => {
  switchLanguage();
  show();
};
$("#amount").onchange = () => {
  refreshEssays();
  refreshSentence();
};

const hasFiles = (event) => event.dataTransfer.types.includes("Files");
addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  $("#drop").hidden = false;
});
$("#drop").ondragleave = () => ($("#drop").hidden = true);
addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  $("#drop").hidden = true;
  location.hash = "#essay";
  addFiles(event.dataTransfer.files);
});

show();
settings().then(({ amount }) => {
  if (!$("#amount :checked")) $(`#amount [value=${amount}]`).click();
}, showError);
