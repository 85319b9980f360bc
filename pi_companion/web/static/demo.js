// The simulated table: the drawn board stands for the real one, and the referee sees only the camera's picture of it.

import { h } from "./dom.js";
import { SIDES } from "./geometry.js";
import { page, post, sendEvent, redrawing } from "./link.js";
import { button, card } from "./widgets.js";
import { _ } from "./words.js";

const WATCH_PAUSE_MS = { illegal: 4500, game_over: 6000, question: 5000 };
const USUAL_PAUSE_MS = 1100;
const CHEATING_CHANCE = 0.2;

let watching = null;
/** The picture on show. The next is asked for once it has come, so a quick player does not queue them up. */
const camera = { scene: null, loading: false };

const act = (deed) => post("demo/deed", { deed });

function move(side, start, end) {
  const own = page.state.parts.demo.checkers[side];
  own[start] -= 1;
  own[end] += 1;
  post("demo/move", { side, start, end });
}

/** Plays both sides, through the same buttons as a visitor. */
function playOn() {
  const { table, demo } = page.state.parts;
  const can = (deed) => demo?.deeds.includes(deed);
  const moved = watching.movedAt === table?.step;
  if (can("set up")) act("set up");
  else if (table?.candidates) sendEvent({ event: "answer", yes: true, candidate: 0 });
  else if (can("play") && !moved) {
    watching.movedAt = table.step;
    act(table.phase === "moving" && Math.random() < CHEATING_CHANCE ? "cheat" : "play");
  } else if (table?.actions.length && table.phase !== "setting_up") sendEvent(table.actions[0].event);
  const wait = () => (watching.timer = setTimeout(playOn, moved || !can("play") ? pause() : USUAL_PAUSE_MS));
  watching.timer = setTimeout(wait, USUAL_PAUSE_MS / 2);
}

const pause = () => WATCH_PAUSE_MS[page.state.parts.table?.phase] ?? USUAL_PAUSE_MS / 2;

function toggleWatching() {
  clearTimeout(watching?.timer);
  watching = watching ? null : {};
  if (watching) playOn();
}

function picture(scene) {
  if (scene !== camera.scene && !camera.loading) Object.assign(camera, { scene, loading: true });
  const done = redrawing(() => (camera.loading = false));
  return h("img.photo", {
    src: `api/demo/camera.jpg?${camera.scene}`,
    alt: _("The simulated camera's picture"),
    onload: done,
    onerror: done,
  });
}

export function atTable({ demo, table, scoreboard }) {
  const can = (deed) => demo.deeds.includes(deed);
  const tool = (deed, label, attrs) => button(label, () => act(deed), { disabled: !can(deed), ...attrs });
  const liesAs = (board) => board && SIDES.every((side) => `${demo.checkers[side]}` === `${board.checkers[side]}`);
  const asSeen = liesAs(table.illegal || scoreboard);
  const arrows = liesAs(table.undone) ? { todo: true } : asSeen && !table.undone ? {} : { arrows: [] };
  const invitation =
    table.phase === "moving" && asSeen && _("Drag the checkers anywhere, legal or not. Then press Done.");
  return {
    board: { checkers: demo.checkers, onMove: move, ...arrows },
    news: [
      invitation && h("p.note", invitation),
      h(
        "div.actions.helping",
        can("set up") && tool("set up", _("Set up the board"), { class: "primary" }),
        can("play") && [tool("play", _("Move for me")), tool("cheat", _("Break a rule"))],
        can("put back") && tool("put back", _("Put them back")),
      ),
    ],
    cards: card(
      _("All that the referee sees"),
      picture(demo.scene),
      h(
        "div.actions.chips",
        button(_("Watch a game"), redrawing(toggleWatching), { "aria-pressed": String(Boolean(watching)) }),
        tool("hand", _("Rest a hand"), { "aria-pressed": String(demo.hand) }),
        tool("fumble", _("Place one badly")),
        tool("nudge", _("Nudge")),
        tool("light", _("Change the light")),
        tool("new board", _("Another board")),
      ),
    ),
  };
}
