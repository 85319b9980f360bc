// Stating a play or a position by moving the checkers on the page.

import { h } from "./dom.js";
import { BAR, OFF, SIDES, other } from "./geometry.js";
import { showError, get, post, sendEvent, redrawing } from "./link.js";
import { button, choice, field, form } from "./widgets.js";
import { _ } from "./words.js";

/** { checkers, player, isPlay, turn, paused } while the editor is open. It closes when the table moves on. */
let draft = null;

/** Correcting the referee is nobody's time, so it pauses a game with clocks. */
export function openEditor({ table, scoreboard }, isPlay) {
  const { checkers, player, delay } = structuredClone(scoreboard);
  draft = { checkers, player, isPlay, turn: turn(table, scoreboard), paused: delay !== null && table.inTurn };
  if (draft.paused) sendEvent({ event: "pause" });
  scrollTo(0, 0);
}

const turn = (table, scoreboard) => `${table.position} ${scoreboard.player}`;
const close = redrawing(() => (draft = null));

function cancel() {
  if (draft.paused) sendEvent({ event: "pause", on: false });
  close();
}

function paste({ position }) {
  const lay = ({ mover, opponent }) => (draft.checkers = { [draft.player]: mover, [other(draft.player)]: opponent });
  get(`position-of?${new URLSearchParams({ id: position })}`).then(redrawing(lay), showError);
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

export function editor({ table, scoreboard }) {
  if (draft && (!(table.canEdit || table.phase === "paused") || draft.turn !== turn(table, scoreboard))) draft = null;
  if (!draft) return null;
  const { checkers, player, isPlay } = draft;
  const save = async () => (await post("position", { ...checkers, player, is_play: isPlay })) && close();
  const names = SIDES.map((side) => [side, scoreboard.sides[side].name]);
  const card = h(
    "section.card.verdict",
    h("h1", isPlay ? _("Enter the play") : _("Edit the position")),
    h("p", _("Move the checkers here until they match the real board.")),
    !isPlay &&
      field(
        _("On roll"),
        choice({ onchange: redrawing((event) => (draft.player = event.target.value)) }, names, player),
      ),
    h("div.actions", button(_("Save"), save, { class: "primary" }), button(_("Cancel"), cancel)),
    !isPlay &&
      form(
        paste,
        field(
          _("Or paste a Position ID, GNU ID or XGID"),
          h("input", { name: "position", required: true, maxlength: 200 }),
        ),
        h("button", _("Use this ID")),
      ),
  );
  return {
    card,
    board: { checkers, player, numberedBy: player, arrows: [], marks: [], tone: "editing", onMove: move },
  };
}
