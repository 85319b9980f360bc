// Six dice to tap, for players who throw their own.

import { h, range } from "../common/dom.js";
import { redrawing, sendEvent } from "../common/link.js";
import { die } from "../board/pieces.js";
import { button } from "../common/widgets.js";
import { _ } from "../common/words.js";

/** { value, step } between the first tap and the second. */
let first = null;

/** In the opening throw each player has one die, and the higher starts. `afterRoll` is called once both are given. */
export function dicePad({ table, scoreboard }, afterRoll = () => {}) {
  if (first?.step !== table.step) first = null;
  const pick = redrawing((value) => {
    if (!first) {
      first = { value, step: table.step };
      return;
    }
    const dice = [first.value, value];
    const starter = dice[0] > dice[1] ? "light" : "dark";
    first = null;
    sendEvent({ event: "roll", player: table.opening ? starter : scoreboard.player, dice });
    afterRoll();
  });
  const openingSide = first ? "dark" : "light";
  const side = table.opening ? openingSide : scoreboard.player;
  const face = (value) =>
    button(h("svg", { viewBox: "-46 -46 92 92" }, die(side, value)), () => pick(value), {
      "aria-label": value,
      "aria-pressed": String(!table.opening && value === first?.value),
    });
  let legend = first ? _("And the other die") : _("Tap the two dice that were thrown");
  const mayInfer = table.phase === "before_roll" && table.hasCamera && !table.handsFree;
  if (!first && mayInfer) legend = _("Tap your dice, or just move and tap Done");
  if (table.opening) legend = _("Tap the die that {name} threw", scoreboard.sides[side]);
  const faces = range(6).map((index) => face(index + 1));
  return h("fieldset.dice-pad", h("legend", legend), h("div", faces));
}
