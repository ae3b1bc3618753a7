// What both views share. Text reaches the page only as text nodes, never as markup.

import { t } from "./strings.js";

const TOAST_MS = 2500;
let toastTimer;

export const $ = (selector) => document.querySelector(selector);

export const amount = () => $("#amount :checked")?.value;

/** Make an element. `on…` properties are listeners; children that are false or null are skipped. */
export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  fill(node, ...children);
  return node;
}

export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
}

/** A failure that the reader can act on: `key` names our advice, `reason` is the server's. */
export class Problem extends Error {
  constructor(key, reason = "") {
    super(key);
    Object.assign(this, { key, reason });
  }

  nodes() {
    return [
      element("p", { "data-text": this.key }, t(this.key)),
      this.reason && element("p", { class: "reason", lang: "en" }, this.reason),
    ];
  }
}

export const asProblem = (error) =>
  error instanceof Problem ? error : new Problem("refused", error.message);

export function showError(problem) {
  $("#error").hidden = !problem;
  fill($("#error"), problem?.nodes());
  if (problem) $("#error").scrollIntoView({ block: "nearest" });
}

/** Run `action` with `button` marked busy, and show what goes wrong. */
export async function attempt(button, action) {
  if (button.hasAttribute("aria-busy")) return;
  showError(null);
  button.setAttribute("aria-busy", "true");
  try {
    await action();
  } catch (error) {
    showError(asProblem(error));
  } finally {
    button.removeAttribute("aria-busy");
  }
}

export function toast(message) {
  $("#toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill($("#toast")), TOAST_MS);
}

/** The class of an inserted modifier. The two kinds differ in their underline as well as colour. */
export const kind = (retrieved) => (retrieved ? "retrieved" : "free");

export function legend() {
  return ["retrieved", "free"].map((key) =>
    element("span", {}, element("span", { class: `insertion ${key}` }, t("sample")), t(key)),
  );
}
