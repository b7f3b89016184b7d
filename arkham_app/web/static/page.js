// What every part of the page uses. Text only ever enters the page as text.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** GET, or POST if there is a body. A refusal is thrown with the server's reason. */
export async function ask(path, body) {
  const post = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  let response;
  try {
    response = await fetch(`/api/${path}`, body === undefined ? {} : post);
  } catch {
    throw new Error("the server does not answer. Start it again with the same command");
  }
  const answer = await response.json().catch(() => ({ error: "the server failed" }));
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

export function notify(error, retry) {
  $("notice-text").textContent = capital(error.message).replace(/[^.?]$/, "$&.");
  $("retry").hidden = !retry;
  $("retry").onclick = () => {
    dismiss();
    retry();
  };
  $("notice").hidden = false;
}

export function dismiss() {
  $("notice").hidden = true;
}

/** Call `keys[key]` for a plain key press, unless a dialog or a field has the keyboard. */
export function onKeys(keys, signal) {
  const listener = (event) => {
    const handle = keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!handle || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open]") || event.target.matches("input, select")) return;
    if (handle(event) !== false) event.preventDefault();
  };
  document.addEventListener("keydown", listener, { signal });
}
