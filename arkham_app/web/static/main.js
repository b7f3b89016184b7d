// The address picks the screen: #new, #play/NAME or #watch/NAME.

import { openForm } from "./form.js";
import { $, ask, dismiss, notify } from "./page.js";
import { openPlay } from "./play.js";
import { openWatch } from "./watch.js";

const SCREENS = { new: openForm, play: openPlay, watch: openWatch };
let leaving = new AbortController();

async function route() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  dismiss();
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  $("lobby").hidden = $("table").hidden = true;
  try {
    const home = await ask("home");
    if (signal.aborted) return;
    $("to-lobby").hidden = !home.playing;
    const [screen, name] = location.hash.slice(1).split("/");
    if (Object.hasOwn(SCREENS, screen) && (home.playing || screen === "watch")) {
      await SCREENS[screen](name, signal);
    } else {
      location.replace(`#${home.opening.split("/").map(encodeURIComponent).join("/")}`);
    }
  } catch (error) {
    notify(error, error.status ? () => location.assign("/") : route);
  }
}

for (const id of ["pace", "forced"]) {
  const property = id === "forced" ? "checked" : "value";
  const kept = localStorage.getItem(id);
  if (kept !== null) $(id)[property] = JSON.parse(kept);
  $(id).onchange = () => localStorage.setItem(id, JSON.stringify($(id)[property]));
}
$("dismiss").onclick = dismiss;
addEventListener("hashchange", route);
route();
