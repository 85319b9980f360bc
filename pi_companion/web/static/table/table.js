// The players' view. It fills the screen without scrolling, and says what to do now under the board.
//
// Another part's module may export:
//   atTable(parts), which gives any of
//     board       more for Board.render
//     stage       what to show in place of the board
//     picture     { image, caption, onclick }: a camera's picture, small, beside the board
//     headline    in place of the usual one
//     instruction in place of the usual one
//     lead        more to say, after the referee's messages
//     background  what to read in any room that is left
//     actions     [{ label, onclick, primary }], beside the referee's own
//     isOnlyWayOn true to leave out the referee's own actions
//     tools       [{ label, icon, onclick }], for the bottom row
//   onTable(parts), a banner above the players
//   afterVerdict(parts), a button for the Options sheet

import { Board } from "../board/board.js";
import { livePicture } from "./camera.js";
import { dicePad } from "./dice_pad.js";
import { h } from "../common/dom.js";
import { beginPlay, editor, openEditor } from "./editor.js";
import { SIDES } from "../board/geometry.js";
import { fromModules, redrawing, sendEvent } from "../common/link.js";
import { matchLine, playerStrip } from "../board/players.js";
import { prefers } from "../common/preferences.js";
import { recorded } from "./scoreboard.js";
import { openSheet } from "../common/sheet.js";
import { openOptions, openResigning } from "./options.js";
import { ICONS, button, icon, line } from "../common/widgets.js";
import { _ } from "../common/words.js";

const SHOWING_THE_WAY = ["opening", "before_roll", "moving", "looking", "obstructed", "illegal"];

const board = new Board();
/** The step at which a finished game's board was swapped for the next game's. */
let setUpShownAt = null;

function render(parts) {
  const { table, scoreboard } = parts;
  const editing = editor(parts);
  const extras = editing ? [editing] : [ownExtras(parts), ...fromModules("atTable", parts)];
  const all = (name) => extras.flatMap((each) => each[name] ?? []).filter(Boolean);
  const last = (name) => extras.findLast((each) => typeof each[name] === "string" || each[name])?.[name];
  const drawn = Object.assign(boardNow(parts), ...all("board"));
  const lines = editing ? [] : table.lines;
  const reasons = lines.map(({ reason }) => reason && h("p.reason", reason));
  const instruction = last("instruction") ?? table.instruction;
  const actions = [...all("actions"), ...(editing || last("isOnlyWayOn") ? [] : refereeActions(table))];
  return h(
    "div.play",
    h("div.banners", fromModules("onTable", parts)),
    header(parts),
    h("div.stage", last("stage") ?? board.render(drawn)),
    picture(last("picture")),
    h(
      "section.verdict",
      { class: table.illegal && !editing ? "bad" : lines[0]?.tone, "data-phase": table.phase },
      h(
        "div.said",
        { "aria-live": "polite" },
        h("h1", last("headline") ?? scoreboard.headline),
        h("div.lines", lines.map(message), all("lead"), instruction && h("p.instruction", instruction)),
        h("div.background", reasons, all("background")),
      ),
      !editing && wantsDice(table) && dicePad(parts),
      actionRow(actions),
      !editing && h("div.tools", tools(table, all("tools")).map(tool)),
    ),
  );
}

/** Until anyone has played or given a name, the players' row says what this is. */
function header({ table, scoreboard, set_up, demo }) {
  if (table.isFirstGame && !set_up.hasNames) {
    const about =
      table.isSimulated || demo
        ? _("A backgammon referee, at a simulated table")
        : _("A referee for your backgammon board");
    return h("div.about", h("img", { src: "icon.svg", alt: "" }), h("p", h("strong", "pi-companion"), about));
  }
  const terms = matchLine(scoreboard)
    .split(" · ")
    .map((term) => h("span", term));
  const [left, right] = SIDES.map((side) => playerStrip(scoreboard, side));
  return h("div.players", { class: table.inLesson && "in-lesson" }, left, h("p.match", terms), right);
}

function boardNow({ table, scoreboard }) {
  const { player } = scoreboard;
  const drawn = { ...recorded(scoreboard), fixes: table.fixes, turn: table.step };
  if (SHOWING_THE_WAY.includes(table.phase) && scoreboard.active) drawn.wayOf = player;
  if (table.numberedBy) drawn.numberedBy = table.numberedBy;
  if (table.fixes.length || table.phase === "checking") drawn.arrows = [];
  if (scoreboard.dice && table.phase === "moving" && table.numberedBy) drawn.arrows = [];
  if (table.undone) drawn.arrows = table.undone.arrows;
  if (table.illegal) Object.assign(drawn, table.illegal, { todo: true, tone: "bad" });
  return drawn;
}

/** What this view adds for itself, in the same form as another part would. */
function ownExtras(parts) {
  const { table, scoreboard } = parts;
  if (table.candidates) return question(parts);
  if (table.boardLost) {
    const aim = { label: _("Aim the camera"), onclick: () => (location.hash = "#/set-up/camera"), primary: true };
    return { stage: livePicture(), actions: [aim] };
  }
  if (table.phase === "game_over" && !table.inLesson && !table.fixes.length && !table.isFarFromSetUp) {
    if (setUpShownAt === table.step)
      return { stage: new Board().render({ checkers: scoreboard.firstBoard, numberedBy: null }) };
    return { actions: [{ label: _("Show the set-up"), onclick: redrawing(() => (setUpShownAt = table.step)) }] };
  }
  if (!table.hasCamera && table.phase === "moving" && table.mayChoose) {
    const onMove = (...move) => beginPlay(parts, ...move);
    return { board: { onMove } };
  }
  if (table.isSimulated && table.instruction && ["moving", "illegal"].includes(table.phase)) {
    return { instruction: _("Simulated players move the checkers. Tap Done to have their play checked.") };
  }
  const needsEntry = table.canEnter && table.lines.some((each) => each.asksForEntry);
  return { actions: [needsEntry && enterAction(parts)] };
}

const enterAction = (parts) => ({ label: _("Show the play"), onclick: redrawing(() => openEditor(parts, true)) });

function question(parts) {
  const { candidates, asked, step, canEnter, hasPicture } = parts.table;
  const { player } = parts.scoreboard;
  const image = h("img.photo", { key: step, src: `api/look.jpg?${step}`, alt: _("What the camera saw") });
  const numberedBy = prefers("numbers") ? player : null;
  const count = _("Possibility {number} of {total}.", { number: asked + 1, total: candidates.length });
  const compare = candidates[asked].marks.length ? _("Compare the marked points.") : "";
  return {
    stage: new Board().render({ ...candidates[asked], player, numberedBy }),
    picture: hasPicture && {
      image,
      caption: _("What the camera saw"),
      onclick: () => openSheet(_("What the camera saw"), () => image),
    },
    instruction: candidates.length > 1 ? `${count} ${compare}` : "",
    actions: [canEnter && enterAction(parts)],
  };
}

function picture(shown) {
  if (!shown) return null;
  return button([shown.image, h("span", shown.caption), icon(ICONS.plain)], shown.onclick, {
    class: "picture",
    "aria-label": shown.caption,
  });
}

function message({ tone, text, notation }) {
  return line(tone, [text, " ", prefers("numbers") && notation && h("span.notation", notation)]);
}

/** With no buttons the camera reads the dice, so they are asked for only when it is in doubt. */
function wantsDice({ ownDice, phase, handsFree, lines }) {
  const isDue = ownDice && (phase === "opening" || phase === "before_roll");
  return isDue && (!handsFree || lines.some((each) => each.asksForDice));
}

function refereeActions({ actions, asked }) {
  // The next player's Done, and the next question's Yes, are new buttons, though they have the same label and place.
  const asAction = ({ event, ...action }) => ({
    ...action,
    key: `${event.seat} ${asked}`,
    onclick: () => sendEvent(event),
  });
  return actions.map(asAction);
}

/** The usual way on is always at the right end, so it stays under the thumb. */
function actionRow(actions) {
  const ordered = [...actions.filter((each) => !each.primary), ...actions.filter((each) => each.primary)];
  const asButton = ({ label, onclick, primary, key }) =>
    button(label, onclick, { key, class: primary && "primary", "data-first": Boolean(primary) });
  return h("div.next", ordered.map(asButton));
}

function tools(table, others) {
  const undo = () => sendEvent({ event: "undo", seat: table.undoBy });
  const newMatch = () => (location.hash = "#/set-up/match");
  return [
    !table.isFirstGame &&
      !table.inLesson && { label: _("Undo"), icon: ICONS.undo, onclick: undo, disabled: !table.undoBy },
    table.isInPlay &&
      !table.inLesson && { label: _("Resign"), icon: ICONS.flag, onclick: openResigning, disabled: !table.resigning },
    !table.isInPlay && !table.inLesson && { label: _("New match"), icon: ICONS.players, onclick: newMatch },
    ...others,
    { label: _("Options"), icon: ICONS.more, onclick: openOptions },
  ].filter(Boolean);
}

function tool({ label, icon: path, onclick, disabled, pressed }) {
  return button([icon(path), h("span", label)], onclick, { key: label, disabled, "aria-pressed": pressed?.toString() });
}

export const views = [
  { path: "table", label: () => _("Table"), icon: "M3 4h18v16H3zM12 4v16M5 20l2.5-8L10 20M14 4l2.5 8L19 4", render },
];
