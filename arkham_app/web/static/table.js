// The table that playing and watching share: board, cards, log and the sheets over them.

import { $, capital, element, onKeys } from "./page.js";

let shown = {};
let logged = [];
let newsFrom = 0;

export const actionsOf = (node) => node.dataset.actions.split(" ").map(Number);

/** Give a class to every button and piece that stands for one of `actions`, and to no other. */
export function mark(name, actions) {
  for (const node of document.querySelectorAll("[data-actions]")) {
    node.classList.toggle(name, actionsOf(node).some((action) => actions.includes(action)));
  }
}

export function choiceRow(tag, { action, label }) {
  const text = element("span", { className: "label" }, capital(label));
  const row = element(tag, { className: "choice" }, text);
  row.dataset.actions = action;
  return row;
}

export const tag = (text) => element("span", { className: "tag" }, text);

export function openTable(mode, heading, signal) {
  document.title = heading.title;
  $("table").dataset.mode = mode;
  $("title").textContent = heading.title;
  const seats = heading.team.map((name, seat) => element("span", {}, `Seat ${seat}: ${name}`));
  $("team").replaceChildren(...seats);
  $("about").textContent = heading.options + (heading.file ? `. Saved in ${heading.file}` : "");
  const sheets = {
    r: () => showSheet(`${heading.title} in brief`, ...paragraphs(heading.primer)),
    t: () => showSheet("The position", element("pre", {}, shown.text ?? "")),
    c: () => showSheet($("hand-title").textContent, element("dl", {}, ...cards(shown.hand ?? []))),
    l: () => {
      showSheet("Log", ...[...$("log").children].map((line) => line.cloneNode(true)));
      $("sheet-body").scrollTop = $("sheet-body").scrollHeight;
    },
  };
  $("show-rules").onclick = sheets.r;
  $("show-text").onclick = sheets.t;
  $("show-hand").onclick = sheets.c;
  $("show-log").onclick = sheets.l;
  $("show-settings").onclick = () => $("settings").showModal();
  onKeys(sheets, signal);
  $("table").hidden = false;
}

/** Show a seat's sight. Its events are marked as news from number `news` on. */
export function showSight(sight, handTitle, news) {
  shown = sight;
  const drawing = new DOMParser().parseFromString(sight.svg, "image/svg+xml").documentElement;
  $("board").replaceChildren(drawing);
  $("prompt").textContent = sight.prompt;
  $("hand-title").textContent = handTitle;
  $("hand").replaceChildren(...cards(sight.hand));
  showLog(sight.events, news);
}

function cards(hand) {
  return hand.map(([title, effect]) => {
    const parts = [element("dt", {}, capital(title)), element("dd", {}, capital(effect))];
    return element("div", { className: "card" }, ...parts);
  });
}

export function showCurtain(words) {
  shown = {};
  $("sheet").close();
  $("board").replaceChildren(element("p", { className: "curtain" }, words));
  $("prompt").textContent = words;
  for (const id of ["hand-title", "hand", "choices", "menu", "sheet-body"]) $(id).replaceChildren();
  showLog([], 0);
}

/** A line holds a seat's move and what came of it. A long log is only ever added to. */
function showLog(events, news) {
  const log = $("log");
  const continues = logged.every((event, at) => event === events[at]);
  if (!continues || (news < logged.length && news !== newsFrom)) {
    log.replaceChildren();
    logged = [];
  }
  if (news !== newsFrom) {
    for (const line of log.querySelectorAll(".news")) line.classList.remove("news");
  }
  for (let at = logged.length; at < events.length; at++) {
    const move = /^Seat \d+:/.test(events[at]);
    if (move || at === news || !log.lastChild) {
      log.append(element("p", { className: at < news ? "line" : "line news" }));
    }
    log.lastChild.append(move ? element("b", {}, events[at]) : events[at], " ");
  }
  [logged, newsFrom] = [events, news];
  requestAnimationFrame(showNewest);
}

const showNewest = () => ($("log").scrollTop = $("log").scrollHeight);
new ResizeObserver(showNewest).observe($("log"));

function showSheet(title, ...content) {
  $("sheet-title").textContent = title;
  $("sheet-body").replaceChildren(...content);
  $("sheet").showModal();
  $("sheet-body").scrollTop = 0;
}

/** The little Markdown that a primer uses: paragraphs and lists. */
function paragraphs(markdown) {
  const bullet = /^(?:-|\d+\.) /m;
  return markdown.trim().split(/\n\s*\n/).map((block) => {
    if (block.search(bullet) !== 0) return element("p", {}, block);
    const items = block.split(bullet).slice(1).map((item) => element("li", {}, item));
    return element(block.startsWith("-") ? "ul" : "ol", {}, ...items);
  });
}
