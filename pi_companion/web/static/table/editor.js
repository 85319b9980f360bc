// Stating a play or a position by moving the checkers on the page.

import { h } from "../common/dom.js";
import { BAR, OFF, other } from "../board/geometry.js";
import { get, page, post, redrawing, sendEvent, showError } from "../common/link.js";
import { mayLeaveMatch } from "./match_form.js";
import { closeSheet, openSheet } from "../common/sheet.js";
import { button, field, form, line } from "../common/widgets.js";
import { _ } from "../common/words.js";

/** { checkers, player, isPlay, turn, paused, pastedId } while the editor is open. It closes when play moves on. */
let draft = null;

/** With clocks, the game is paused meanwhile, since correcting the referee should cost nobody time. */
export function openEditor({ table, scoreboard }, isPlay) {
  const { checkers, player, delay } = structuredClone(scoreboard);
  draft = { checkers, player, isPlay, turn: turn(table, scoreboard), paused: delay !== null && table.inTurn };
  if (draft.paused) sendEvent({ event: "pause" });
}

/** With no camera, moving a checker on the page begins to state the play. */
export function beginPlay(parts, side, start, end) {
  openEditor(parts, true);
  move(side, start, end);
}

const turn = (table, scoreboard) => `${table.position} ${scoreboard.player}`;
const close = redrawing(() => (draft = null));

function cancel() {
  if (draft.paused) sendEvent({ event: "pause", on: false });
  close();
}

async function save() {
  const { checkers, player, isPlay } = draft;
  if (await post("position", { ...checkers, player, is_play: isPlay })) close();
}

function move(side, start, end) {
  const [own, others] = [draft.checkers[side], draft.checkers[other(side)]];
  own[start] -= 1;
  own[end] += 1;
  if (end !== OFF && end !== BAR && others[BAR - end] === 1) {
    others[BAR - end] = 0;
    others[BAR] += 1;
  }
}

function paste({ id }) {
  const lay = ({ mover, opponent, hasMore }) => {
    draft.checkers = { [draft.player]: mover, [other(draft.player)]: opponent };
    draft.pastedId = hasMore && id;
    closeSheet();
  };
  get(`position-of?${new URLSearchParams({ id })}`).then(lay, showError);
}

function pasting({ table }) {
  const input = h("input", { name: "id", required: true, maxlength: 200, autocomplete: "off" });
  const current = h("p.note", _("The ID of the position now:"), " ", h("code", table.position));
  return (
    draft && form(paste, field(_("Position ID, GNU ID or XGID"), input), h("button.primary", _("Use this ID")), current)
  );
}

async function startFromId() {
  const { set_up } = page.state.parts;
  if (mayLeaveMatch(set_up) && (await post("match", { ...set_up.terms, start: draft.pastedId }))) close();
}

function positionControls({ sides }) {
  const swap = redrawing(() => (draft.player = other(draft.player)));
  return [
    draft.pastedId &&
      line(
        "warning",
        _("Only the checkers were taken from that ID. A new match keeps its cube, dice, turn and score too."),
      ),
    h(
      "div.actions.chips",
      button(_("Next to play: {name}", sides[draft.player]), swap),
      draft.pastedId
        ? button(_("New match from the ID"), startFromId)
        : button(_("Paste an ID"), () => openSheet(_("Paste an ID"), pasting)),
    ),
  ];
}

/** While the editor is open, this gives what the Table view shows, in the form of `atTable`. */
export function editor({ table, scoreboard }) {
  const isPossible = table.canEdit || table.phase === "paused";
  if (!isPossible || draft?.turn !== turn(table, scoreboard)) draft = null;
  if (!draft) return null;
  const { checkers, player, isPlay, pastedId } = draft;
  const asInLesson = table.inLesson && { numberedBy: player, cube: null };
  const board = { checkers, player, wayOf: player, arrows: [], marks: [], fixes: [], tone: "editing", onMove: move };
  return {
    headline: isPlay ? _("Show the play") : _("Correct the board"),
    lead: [
      !pastedId && h("p", _("Move the checkers here until they match the real board.")),
      !isPlay && positionControls(scoreboard),
    ],
    instruction: "",
    actions: [
      { label: _("Cancel"), onclick: cancel },
      { label: isPlay ? _("Done") : _("Save"), onclick: save, primary: true },
    ],
    board: { ...board, ...asInLesson },
  };
}
