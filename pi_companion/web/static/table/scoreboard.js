// The read-only view: #/scoreboard for a television, and #/scoreboard/overlay for a stream.
// Another part's module may export `inOverlay(parts, key)`, which gives further lines for the stream.

import { Board } from "../board/board.js";
import { h } from "../common/dom.js";
import { fromModules, page, redrawing } from "../common/link.js";
import { matchLine, playerStrip, sidesFromTop } from "../board/players.js";
import { prefers, togglePreference } from "../common/preferences.js";
import { tick } from "../common/widgets.js";
import { _ } from "../common/words.js";

const board = new Board();

/** What Board.render needs to show the game as it is recorded. */
export function recorded(scoreboard, withNumbers = prefers("numbers")) {
  const { checkers, arrows, dice, cube, player, numberedBy, description } = scoreboard;
  return { checkers, arrows, dice, cube, player, numberedBy: withNumbers ? numberedBy : null, label: description };
}

export const numbersTick = () =>
  tick(_("Point numbers and notation"), {
    checked: prefers("numbers"),
    onchange: redrawing(() => togglePreference("numbers")),
  });

function render(parts, [kind, key]) {
  const { scoreboard } = parts;
  const [top, bottom] = sidesFromTop();
  const isOverlay = kind === "overlay";
  const withNumbers = isOverlay || prefers("numbers");
  const { lastPlay } = scoreboard;
  return h(
    "div.scoreboard",
    board.render(recorded(scoreboard, withNumbers)),
    h(
      "div.standing",
      playerStrip(scoreboard, top, withNumbers),
      h(
        "div.state",
        { "aria-live": "polite" },
        h("p.eyebrow", matchLine(scoreboard)),
        page.online ? h("h1", scoreboard.headline) : h("h1.lost", _("No connection to the table")),
        lastPlay && h("p", lastPlay.text, " ", withNumbers && h("span.notation", lastPlay.notation)),
        isOverlay ? fromModules("inOverlay", parts, key) : numbersTick(),
      ),
      playerStrip(scoreboard, bottom, withNumbers),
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
