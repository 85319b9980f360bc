// The read-only view: #/scoreboard for a television, and #/scoreboard/overlay for a stream.

import { Board, geometry } from "./board.js";
import { h } from "./dom.js";
import { SIDES } from "./geometry.js";
import { _ } from "./words.js";

const board = new Board();

/** What Board.render needs to show the game as it is recorded. */
export function recorded({ checkers, arrows, dice, cube, player, numberedBy, description }) {
  return { checkers, arrows, dice, cube, player, numberedBy, label: description };
}

/** The side at the top of the drawn board, and then the one at the bottom. */
export const sidesFromTop = () => (geometry().isAtBottom("light") ? [...SIDES].reverse() : SIDES);

export function playerStrip(scoreboard, side) {
  const { name, score, pips, seconds, coached } = scoreboard.sides[side];
  const active = scoreboard.active === side;
  const clock = seconds !== null && `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  return h(
    "div.player",
    { class: active && "active", "aria-current": active && "true" },
    h("span.disc", { class: side }),
    h("span.name", name),
    coached && h("span.coached", _("coached")),
    h("span.pips", _("{count} pips", { count: pips })),
    clock && h("span.clock", clock, active && scoreboard.delay > 0 && h("small", ` +${scoreboard.delay}`)),
    h("span.score", { title: _("Score") }, score),
  );
}

export const matchLine = ({ match, crawford }) => (crawford ? `${match} · ${_("Crawford game")}` : match);

function render({ scoreboard }) {
  const [top, bottom] = sidesFromTop();
  return h(
    "div.scoreboard",
    board.render(recorded(scoreboard)),
    h(
      "div.standing",
      playerStrip(scoreboard, top),
      h(
        "div.state",
        { "aria-live": "polite" },
        h("p.eyebrow", matchLine(scoreboard)),
        h("h1", scoreboard.headline),
        h("p", scoreboard.lastPlay),
      ),
      playerStrip(scoreboard, bottom),
    ),
  );
}

export const views = [
  {
    path: "scoreboard",
    label: () => _("Scoreboard"),
    icon: "M3 5h18v12H3zM8 21h8M12 17v4",
    frameClass: ([kind]) => (kind === "overlay" ? "overlay" : ""),
    render,
  },
];
