// The simulated table: the drawn board stands for the real one, and the referee sees only the camera's picture of it.

import { h } from "../common/dom.js";
import { SIDES } from "../board/geometry.js";
import { page, post, redrawing, sendEvent } from "../common/link.js";
import { mayLeaveMatch } from "./match_form.js";
import { closeSheet, openSheet } from "../common/sheet.js";
import { button } from "../common/widgets.js";
import { _ } from "../common/words.js";

const WATCH_PAUSE_MS = { illegal: 4500, game_over: 6000, question: 5000 };
const USUAL_PAUSE_MS = 1100;
const CHEATING_CHANCE = 0.2;
const HOME = 6;

/** { timer, movedAt } while the page plays both sides. */
let watching = null;
/** The picture on show. The next is asked for once it has come, so a quick player does not queue them up. */
const camera = { scene: null, loading: false };

const act = (command) => post("demo/command", { command });

function move(side, start, end) {
  const own = page.state.parts.demo.checkers[side];
  own[start] -= 1;
  own[end] += 1;
  post("demo/move", { side, start, end });
}

/** Takes one step for whichever side is to act, through the same buttons as a visitor. */
function playOn() {
  const { table, demo } = page.state.parts;
  const can = (command) => demo.commands.includes(command);
  const willMove = can("play") && watching.movedAt !== table.step;
  if (can("set up")) {
    act("set up");
  } else if (willMove) {
    watching.movedAt = table.step;
    act(table.phase === "moving" && Math.random() < CHEATING_CHANCE ? "cheat" : "play");
  } else if (table.actions.some((each) => each.primary)) {
    sendEvent(table.actions.find((each) => each.primary).event);
  }
  const wait = () => {
    const pause = WATCH_PAUSE_MS[page.state.parts.table.phase] ?? USUAL_PAUSE_MS / 2;
    watching.timer = setTimeout(playOn, willMove ? USUAL_PAUSE_MS : pause);
  };
  watching.timer = setTimeout(wait, USUAL_PAUSE_MS / 2);
}

const toggleWatching = redrawing(() => {
  clearTimeout(watching?.timer);
  watching = watching ? null : {};
  if (watching) playOn();
});

function cameraImage(scene) {
  if (scene !== camera.scene && !camera.loading) Object.assign(camera, { scene, loading: true });
  const done = redrawing(() => (camera.loading = false));
  const alt = _("The simulated camera's picture");
  return h("img.photo", { src: `api/demo/camera.jpg?${camera.scene}`, alt, onload: done, onerror: done });
}

function cameraSheet({ demo, set_up }) {
  const trick = (command, label, attrs) =>
    button(label, () => act(command), { disabled: !demo.commands.includes(command), ...attrs });
  const swapBoard = () => mayLeaveMatch(set_up) && act("new board");
  const watch = () => {
    closeSheet();
    toggleWatching();
  };
  return [
    cameraImage(demo.scene),
    h("p.note", _("The referee knows nothing but this picture. Make its job harder:")),
    h(
      "div.choices",
      trick("hand", _("Rest a hand"), { "aria-pressed": String(demo.hand) }),
      trick("fumble", _("Place one badly")),
      trick("nudge", _("Nudge")),
      trick("light", _("Change the light")),
      button(_("Another board"), swapBoard),
      button(_("Watch a game"), watch, { disabled: Boolean(watching) }),
    ),
  ];
}

function welcome(demo) {
  return {
    stage: cameraImage(demo.scene),
    headline: _("Try to fool the referee"),
    instruction: _(
      "A camera watches a real board, and the referee checks every play. This board and its picture are simulated.",
    ),
    actions: [
      { label: _("Learn to play"), onclick: () => (location.hash = "#/coach") },
      { label: _("Watch a game"), onclick: toggleWatching },
    ],
  };
}

function actions({ demo, table }, isAsRecorded) {
  if (watching) return [{ label: _("Stop watching"), onclick: toggleWatching }];
  const action = (command, label, primary) => demo.commands.includes(command) && { label, onclick: () => act(command), primary };
  const mayPlay = isAsRecorded || !demo.commands.includes("put back");
  return [
    action("set up", _("Set up the board"), true),
    demo.hand && table.phase === "obstructed" && action("hand", _("Take the hand away"), true),
    !table.candidates && action("put back", _("Put them back")),
    mayPlay && !table.illegal && !table.inLesson && action("cheat", _("Break a rule")),
    mayPlay && !table.inLesson && action("play", _("Move for me")),
  ];
}

const liesAs = (demo, board) => board && SIDES.every((side) => `${demo.checkers[side]}` === `${board.checkers[side]}`);

/** The arrows and marks of an illegal play hold only for the board as it was left. */
const isBeingCorrected = ({ demo, table }) => table.illegal && !liesAs(demo, table.illegal);

function simulatedBoard({ demo, table, scoreboard }) {
  const board = { checkers: demo.checkers, onMove: move };
  if (liesAs(demo, table.undone)) board.todo = true;
  else if (table.undone || !liesAs(demo, table.illegal || scoreboard)) board.arrows = [];
  if (isBeingCorrected({ demo, table })) board.marks = [];
  return board;
}

function howToMove({ table, scoreboard }) {
  const outside = scoreboard.checkers[scoreboard.player].slice(HOME + 1).reduce((sum, count) => sum + count);
  if (outside <= 1) return _("Drag your checkers. To take one off, drag it into the tray at the side. Then tap Done.");
  return table.inLesson
    ? _("Drag the checkers, and then tap Done.")
    : _("Drag your checkers towards your home, legally or not. Then tap Done.");
}

export function atTable(parts) {
  const { demo, table, scoreboard, set_up } = parts;
  const isStarting = table.phase === "seating" || (table.phase === "setting_up" && !demo.commands.includes("set up"));
  if (table.isFirstGame && !set_up.hasNames && isStarting && !watching) return welcome(demo);
  const isToMove = (table.phase === "moving" && table.mayChoose && liesAs(demo, scoreboard)) || isBeingCorrected(parts);
  const hasRoom = table.instruction || (table.inLesson && !table.lines.length);
  // Until it is nearly right, the board shows the wanted set-up, as it does at a real table.
  const board = table.isFarFromSetUp ? {} : simulatedBoard(parts);
  return {
    board,
    picture: {
      image: cameraImage(demo.scene),
      caption: _("All that the referee sees"),
      onclick: () => openSheet(_("All that the referee sees"), cameraSheet),
    },
    instruction: isToMove && hasRoom && !watching ? howToMove(parts) : null,
    actions: actions(parts, liesAs(demo, scoreboard)),
  };
}
