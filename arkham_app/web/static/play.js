// Playing: the server says what may be chosen, and this sends back what was.

import { $, ask, capital, dismiss, element, notify, onKeys, sleep } from "./page.js";
import { actionsOf, choiceRow, mark, openTable, showCurtain, showSight, tag } from "./table.js";

export async function openPlay(name, signal) {
  const path = `games/${name}`;
  let table = await ask(path);
  if (signal.aborted) return;
  let busy = false;
  const read = {}; // for each seat, how much of the log came before its last choice

  const forced = () => table.choices?.length === 1 && !table.shared && $("forced").checked;

  function setBusy(value) {
    busy = value;
    $("table").ariaBusy = String(value);
  }

  /** Show the answer to a request, then let the game run on until a person has to choose. */
  async function proceed(request) {
    if (busy) return;
    setBusy(true);
    try {
      for (table = await request(); !signal.aborted; table = await runOn()) {
        show();
        if (!table.waiting && !forced()) break;
        if (table.waiting) await sleep(Number($("pace").value));
        if (signal.aborted) break;
      }
      setBusy(false);
    } catch (error) {
      setBusy(false);
      if (signal.aborted) return;
      // A page that fell behind catches up at once. Anything else waits for the person.
      const now = error.status === 409 && (await ask(path).catch(() => null));
      const behind = now && now.moment !== table.moment;
      notify(error, behind ? null : () => proceed(() => ask(path)));
      if (behind) proceed(() => now);
    }
  }

  const send = (action) => ask(`${path}/move`, { action, moment: table.moment });
  const runOn = () =>
    table.waiting
      ? ask(`${path}/advance`, { pause: $("pace").value !== "0" })
      : send(table.choices[0].action);

  function play(action, event) {
    // The second half of a double click, or a held key, would answer the next question too.
    if (busy || event.detail === 2 || event.repeat) return;
    $("menu").close();
    dismiss();
    read[table.seat] = table.events.length;
    proceed(() => send(action));
  }

  function light(node) {
    node.onmouseenter = node.onfocus = () => mark("lit", actionsOf(node));
    node.onmouseleave = node.onblur = () => mark("lit", []);
  }

  function button(choice) {
    const made = choiceRow("button", choice);
    made.onclick = (event) => play(choice.action, event);
    made.onkeydown = (event) => {
      if (event.repeat && event.key === "Enter") event.preventDefault();
    };
    light(made);
    return made;
  }

  function offer(choices, piece) {
    const menu = $("menu");
    const cancel = element("button", { onclick: () => menu.close() }, "Cancel");
    menu.replaceChildren(...choices.map(button), cancel);
    menu.onclick = (event) => {
      if (event.target === menu && event.detail < 2) menu.close();
    };
    menu.showModal();
    const { left, bottom } = piece.getBoundingClientRect();
    menu.style.left = `${Math.max(0, Math.min(left, innerWidth - menu.offsetWidth - 8))}px`;
    menu.style.top = `${Math.max(0, Math.min(bottom, innerHeight - menu.offsetHeight - 8))}px`;
  }

  function enliven(piece) {
    const choices = table.choices.filter(({ action }) => actionsOf(piece).includes(action));
    if (!choices.length) return;
    piece.setAttribute("role", "button");
    piece.setAttribute("tabindex", "0");
    piece.setAttribute("aria-label", choices.map(({ label }) => label).join(", or "));
    piece.onclick = (event) => {
      event.stopPropagation();
      if (choices.length === 1) play(choices[0].action, event);
      else if (!busy) offer(choices, piece);
    };
    piece.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      piece.onclick(event);
    };
    light(piece);
  }

  function show() {
    const covered = table.handover !== null;
    const yours = !covered && table.choices.length > 0 && !forced();
    $("question").classList.toggle("yours", yours);
    $("hint").hidden = !yours;
    $("sit").hidden = !covered;
    $("to-replay").hidden = !table.ending;
    $("remark").textContent = table.ending ? `${table.ending} Saved in ${table.file}` : "";
    if (covered) {
      showCurtain(`Pass the screen to seat ${table.handover}.`);
      $("sit").textContent = `I am seat ${table.handover}: show my view`;
    } else {
      read[table.seat] ??= table.events.length;
      showSight(table, `Your cards (seat ${table.seat})`, read[table.seat]);
      const buttons = yours ? table.choices.map(button) : [];
      buttons.slice(0, 9).forEach((made, at) => made.prepend(element("kbd", {}, at + 1)));
      $("choices").replaceChildren(...buttons);
      $("choices").scrollTop = 0;
      if (yours) $("board").querySelectorAll("[data-actions]").forEach(enliven);
    }
    // A list that scrolls can look complete where scroll bars are hidden.
    const more = $("choices").scrollHeight > $("choices").clientHeight;
    $("tip").textContent = [
      more && `Scroll for all ${table.choices.length} choices.`,
      $("board").querySelector("[role=button]") && "Dashed gold outlines can be clicked.",
    ].filter(Boolean).join(" ");
    if (!table.waiting && !document.querySelector("dialog[open]")) {
      $("prompt").focus({ preventScroll: true });
    }
  }

  async function hint() {
    if (busy || $("hint").hidden) return;
    const { moment } = table;
    $("remark").textContent = "Thinking…";
    try {
      const { action, agent } = await ask(`${path}/hint`, { moment });
      if (signal.aborted || moment !== table.moment) return;
      const at = table.choices.findIndex((choice) => choice.action === action);
      const advised = $("choices").children[at];
      $("remark").textContent = `${capital(agent)} would choose: ${table.choices[at].label}.`;
      if (!advised.querySelector(".tag")) advised.append(tag("hint"));
      mark("advised", [action]);
      advised.focus();
    } catch (error) {
      if (signal.aborted || moment !== table.moment) return;
      $("remark").textContent = "";
      notify(error, () => proceed(() => ask(path)));
    }
  }

  const step = (by) => (event) => {
    if (event.target.matches("#log, #hand")) return false; // the arrows scroll these
    const buttons = [...$("choices").children];
    const at = buttons.indexOf(document.activeElement);
    buttons.at(at < 0 ? Math.min(by, 0) : (at + by) % buttons.length)?.focus();
  };
  const keys = { h: hint, ArrowDown: step(1), ArrowUp: step(-1) };
  for (let at = 0; at < 9; at++) {
    keys[at + 1] = (event) => {
      if ($("choices").children[at]) play(table.choices[at].action, event);
    };
  }

  openTable("play", table, signal);
  onKeys(keys, signal);
  $("hint").onclick = hint;
  $("sit").onclick = (event) => {
    if (event.detail < 2) proceed(() => ask(`${path}/sit`, { seat: table.handover }));
  };
  $("to-replay").href = `#watch/${name}`;
  await proceed(() => table);
}
