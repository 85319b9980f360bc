// The two players with their colours, scores and clocks.

import { geometry } from "./board.js";
import { h } from "../common/dom.js";
import { SIDES } from "./geometry.js";
import { prefers } from "../common/preferences.js";
import { _ } from "../common/words.js";

/** The side at the top of the drawn board, and then the one at the bottom. */
export const sidesFromTop = () => (geometry().isAtBottom("light") ? [...SIDES].reverse() : SIDES);

export const matchLine = ({ match, crawford }) => (crawford ? `${match} · ${_("No doubling in this game")}` : match);

export function playerStrip(scoreboard, side, withPips = prefers("numbers")) {
  const { name, score, pips, seconds, coached } = scoreboard.sides[side];
  const active = scoreboard.active === side;
  const clock = seconds !== null && `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  const delay = active && scoreboard.delay > 0 && ` +${scoreboard.delay}`;
  return h(
    "div.player",
    { class: active && "active", "aria-current": active && "true" },
    h("span.disc", { class: side }),
    h(
      "span.who",
      h("span.name", name),
      h(
        "span.details",
        clock && h("span.clock", clock, delay),
        withPips && h("span", _("{count} pips", { count: pips })),
        coached && h("span", _("coached")),
      ),
    ),
    h("span.score", { title: _("Score") }, score),
  );
}
