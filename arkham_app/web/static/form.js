// The form for a new game, and the list of saved ones.

import { $, ask, capital, element, notify } from "./page.js";

const words = (name) => capital(name.replaceAll("_", " "));

function select(values, chosen, id, name = words) {
  const options = values.map((value) => new Option(name(value), value, false, value === chosen));
  return element("select", { id }, ...options);
}

/** Names in order. A new list appears whenever the last one is given a name. */
function roster(option, id) {
  const box = element("span");
  const chosen = () => [...box.children].map((list) => list.value).filter(Boolean);
  const draw = () => {
    const lists = [...chosen(), ""].map((name, at) => {
      const blank = at ? "(no more)" : "(left to the game)";
      const list = select(["", ...option.values], name, at ? "" : id, (v) => words(v) || blank);
      list.ariaLabel = `${words(option.name)} ${at + 1}`;
      return list;
    });
    const focused = [...box.children].indexOf(document.activeElement);
    box.replaceChildren(...lists);
    lists[focused]?.focus();
  };
  box.onchange = draw;
  draw();
  return [box, () => chosen().join(",")];
}

/** A field's control, and a function that reads it. */
function control(option) {
  const id = `option-${option.name}`;
  if (option.several) return roster(option, id);
  const made = option.values.length
    ? select(option.values, option.default, id)
    : element("input", { id, type: "text", size: 6, value: option.default });
  return [made, () => made.value.trim()];
}

function showSeats(game) {
  const before = [...$("seats").querySelectorAll("select")].map((list) => list.value);
  const rows = Array.from({ length: Number($("option-players").value) }, (_, seat) => {
    const usual = game.agents[Math.min(seat, 1)];
    const chosen = game.agents.includes(before[seat]) ? before[seat] : usual;
    return [
      element("label", { htmlFor: `seat-${seat}` }, `Seat ${seat}`),
      select(game.agents, chosen, `seat-${seat}`, (name) => name),
    ];
  });
  $("seats").replaceChildren(...rows.flat());
}

function showGame(game) {
  const readers = [];
  const rows = game.options.map((option) => {
    const [made, read] = control(option);
    readers.push([option.name, read]);
    return [
      element("label", { htmlFor: `option-${option.name}` }, words(option.name)),
      element("div", {}, made, element("span", { className: "aside" }, option.doc)),
    ];
  });
  $("options").replaceChildren(...rows.flat());
  $("option-players").onchange = () => showSeats(game);
  showSeats(game);
  $("form").onsubmit = async (event) => {
    event.preventDefault();
    const given = readers.map(([name, read]) => [name, read()]).filter(([, value]) => value);
    const team = [...$("seats").querySelectorAll("select")].map((list) => list.value);
    $("start").disabled = true;
    try {
      const options = Object.fromEntries(given);
      const { name } = await ask("games", { game: game.name, options, team });
      location.hash = `play/${encodeURIComponent(name)}`;
    } catch (error) {
      notify(error);
    }
    $("start").disabled = false;
  };
}

function gameCard(game, at) {
  const radio = element("input", { type: "radio", name: "game", value: game.name, checked: !at });
  radio.onchange = () => showGame(game);
  const { values } = game.options.find((option) => option.name === "players");
  const about = `${game.kind}, ${values[0]} to ${values.at(-1)} players`;
  const parts = [element("b", {}, ` ${game.title}`), element("span", { className: "aside" }, about)];
  return element("label", { className: "panel" }, radio, ...parts);
}

function savedRow({ name, title, team, over }) {
  const href = `#${over ? "watch" : "play"}/${encodeURIComponent(name)}`;
  return element(
    "li",
    {},
    element("a", { href, className: over ? "button" : "button main" }, over ? "Watch" : "Continue"),
    element("b", {}, title),
    element("span", { className: "aside" }, `${team.join(", ")} (${name})`),
  );
}

export async function openForm(_, signal) {
  const { games, saved } = await ask("games");
  if (signal.aborted) return;
  document.title = "Arkham Envs";
  $("games").replaceChildren(...games.map(gameCard));
  showGame(games[0]);
  $("saved").replaceChildren(...saved.map(savedRow));
  $("saved-panel").hidden = !saved.length;
  $("lobby").hidden = false;
}
