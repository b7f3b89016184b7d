// Watching: any decision of a replay, from any seat.

import { $, ask, element, notify, onKeys, sleep } from "./page.js";
import { choiceRow, mark, openTable, showSight, tag } from "./table.js";

const percent = (share) => `${(100 * share).toFixed(1)}%`;

function choice(frame, one) {
  const row = choiceRow("div", one);
  if (one.action === frame.played) row.append(tag("played"));
  if (one.action === frame.mark?.better) row.append(tag("better"));
  if (one.chance !== undefined) {
    row.append(element("span", { className: "chance" }, percent(one.chance)));
    row.style.setProperty("--chance", percent(one.chance));
  }
  return row;
}

function show(frame, news) {
  showSight(frame, `Cards of seat ${frame.seat}`, news);
  const choices = frame.choices.toSorted((a, b) => (b.chance ?? 0) - (a.chance ?? 0));
  $("choices").replaceChildren(...choices.map((one) => choice(frame, one)));
  $("remark").textContent = [
    frame.ending,
    frame.mark && `Review: ${frame.mark.words}.`,
    frame.network && `Probabilities are those of ${frame.network}.`,
  ].filter(Boolean).join(" ");
  mark("advised", [frame.played]);
  $("choices").querySelector(".advised")?.scrollIntoView({ block: "nearest" });
}

export async function openWatch(name, signal) {
  const path = `replays/${name}`;
  const outline = await ask(path);
  if (signal.aborted) return;
  const last = outline.decisions;
  let at = 0;
  let before = null;
  let loading = false;
  let running = null;

  /** One request at a time: a dragged slider skips the frames that it has already left. */
  async function go(to) {
    at = Math.max(0, Math.min(last, to));
    $("slider").value = at;
    if (loading) return;
    loading = true;
    const wanted = () => `${path}/${at}${$("viewpoint").value && `?seat=${$("viewpoint").value}`}`;
    try {
      for (let asked = null; asked !== wanted(); ) {
        const frame = await ask((asked = wanted()));
        if (signal.aborted) return;
        show(frame, (before?.at === frame.at - 1 ? before : frame).events.length);
        $("place").textContent = `${frame.at} of ${last}`;
        before = frame;
      }
    } catch (error) {
      stop();
      notify(error, () => go(at));
    } finally {
      loading = false;
    }
  }

  function stop() {
    running = null;
    $("run").textContent = "Play";
  }

  async function run() {
    if (running) return stop();
    const mine = (running = {});
    $("run").textContent = "Pause";
    if (at === last) at = -1;
    while (running === mine && !signal.aborted) {
      await go(at + 1);
      if (at === last) stop();
      await sleep(2 * Number($("pace").value));
    }
  }

  const jump = (to) => () => {
    stop();
    go(to());
  };
  const keys = {
    Home: ($("to-first").onclick = jump(() => 0)),
    ArrowLeft: ($("to-previous").onclick = jump(() => at - 1)),
    ArrowRight: ($("to-next").onclick = jump(() => at + 1)),
    End: ($("to-last").onclick = jump(() => last)),
    p: ($("run").onclick = run),
  };
  const seats = outline.team.map((_, seat) => new Option(`Seat ${seat}`, seat));
  $("viewpoint").replaceChildren(new Option("Everything", ""), ...seats);
  $("viewpoint").value = outline.seat ?? "";
  $("viewpoint").onchange = () => go(at);
  $("slider").max = last;
  $("slider").oninput = jump(() => Number($("slider").value));
  const worst = outline.worst.map(({ decision, seat, loss, mistake, words }) => {
    const label = `${decision}: −${percent(loss)}${mistake ? " !" : ""}`;
    const onclick = jump(() => {
      if ($("viewpoint").value) $("viewpoint").value = seat;
      return decision;
    });
    return element("button", { title: `Seat ${seat} ${words}`, onclick }, label);
  });
  $("worst").replaceChildren(...(worst.length ? ["Worst decisions:", ...worst] : []));
  $("question").classList.remove("yours");
  $("table").ariaBusy = "false";
  openTable("watch", outline, signal);
  onKeys(keys, signal);
  stop();
  await go(0);
}
