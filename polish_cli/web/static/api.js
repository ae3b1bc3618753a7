// Talking to the server, which keeps nothing: each request carries the essay that it is about.

import { Problem } from "./page.js";

const TOO_LARGE = 413;

async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Problem("offline");
  });
  if (response.status === TOO_LARGE) throw new Problem("tooLarge");
  if (!response.ok) {
    const answer = await response.json().catch(() => ({ detail: response.statusText }));
    throw new Problem("refused", answer.detail);
  }
  return response;
}

let known;

export async function settings() {
  return (known ??= await (await request("settings")).json());
}

export function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return request(path, { method: "POST", headers, body: JSON.stringify(body) });
}

/** Return a file's bytes in base64. They are kept, since the file may change on disk later. */
export async function encoded(file) {
  if (file.size > (await settings()).file_bytes) throw new Problem("tooLarge");
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Problem("unreadable"));
    reader.readAsDataURL(file.slice(0, file.size, "application/octet-stream"));
  });
}
