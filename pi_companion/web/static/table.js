// The players' view. Another part's module may export `atTable(parts)`, which gives any of:
// board (more for Board.render), lead (under the headline), news and tools (above and below the verdict's buttons),
// cards (beside the board), below (under it).

import { Board, turnBoard } from "./board.js";
import { h } from "./dom.js";
import { editor } from "./editor.js";
import { dicePad, more } from "./entries.js";
import { page, sendEvent, redrawing } from "./link.js";
import { panel } from "./panel.js";
import { matchLine, playerStrip, recorded, sidesFromTop } from "./scoreboard.js";
import { ICONS, button, icon, line } from "./widgets.js";
import { _ } from "./words.js";

const board = new Board();

function render(parts) {
  const { table, scoreboard } = parts;
  const extras = Object.values(page.modules).map((module) => module.atTable?.(parts) ?? {});
  const editing = editor(parts);
  const flagged = table.illegal && { ...table.illegal, numberedBy: scoreboard.player, todo: true, tone: "bad" };
  const undone = table.undone && { arrows: table.undone.arrows, numberedBy: scoreboard.player };
  const shown = Object.assign(
    recorded(scoreboard),
    undone,
    flagged,
    ...extras.map((each) => each.board),
    editing?.board,
  );
  const [top, bottom] = sidesFromTop();
  return h(
    "div.table",
    table.candidates && !editing
      ? question(table, scoreboard)
      : h("div.stage", playerStrip(scoreboard, top), board.render(shown), playerStrip(scoreboard, bottom)),
    h(
      "div.side",
      h("div.controls", editing?.card ?? verdict(parts, extras)),
      h(
        "div.cards",
        extras.map((each) => each.cards),
        panel(parts),
        more(parts),
      ),
    ),
    h(
      "div.below",
      extras.map((each) => each.below),
    ),
  );
}

function verdict({ table, scoreboard }, extras) {
  const current = table.lines.filter((each) => each.current && each.tone !== "aside");
  const tone = table.illegal ? "bad" : table.candidates ? "doubt" : (current.at(-1)?.tone ?? "plain");
  const detailed = (table.illegal && "bad") || (table.candidates && "asking");
  const undo = () => sendEvent({ event: "undo", seat: table.undoBy });
  return h(
    "section.card.verdict",
    { class: tone, "data-phase": table.phase },
    h("p.eyebrow", matchLine(scoreboard)),
    h(
      "div.said",
      { "aria-live": "polite" },
      h("h1", scoreboard.headline),
      h(
        "div",
        extras.map((each) => each.lead),
      ),
      table.illegal && illegal(table.illegal),
      current.filter((each) => each.tone !== detailed).map((each) => line(each.tone, each.text)),
    ),
    table.ownDice && table.inTurn && dicePad(table, scoreboard),
    h(
      "div.actions",
      table.actions.map(({ label, event }, index) =>
        button(label, () => sendEvent(event), {
          // The next player's Done is a new button, though it has the same label and place.
          key: event.seat,
          class: (table.phase === "seating" || (!index && event.gesture.endsWith("tap"))) && "primary",
          "data-first": !index && event.gesture.endsWith("tap"),
        }),
      ),
    ),
    h(
      "div",
      extras.map((each) => each.tools),
    ),
    h(
      "div",
      extras.map((each) => each.news),
    ),
    h(
      "div.actions.quiet",
      button([icon(ICONS.undo), _("Undo")], undo, { disabled: !table.undoBy }),
      button([icon(ICONS.turn), _("Turn the board")], redrawing(turnBoard)),
    ),
  );
}

function illegal({ rule, wayBack }) {
  const steps = h(
    "div.way-back",
    h("p", _("To start again, follow the arrows:")),
    h(
      "ul",
      wayBack.map((step) => h("li", step)),
    ),
  );
  return [line("bad", rule), wayBack.length > 0 && steps];
}

function question({ candidates, step }, { player }) {
  const answer = (yes, candidate) => () => sendEvent({ event: "answer", yes, candidate });
  const option = ({ text, ...shown }, index) =>
    button([new Board().render({ ...shown, player }), h("span", text)], answer(true, index), { class: "candidate" });
  return h(
    "section.card.question",
    { tabindex: -1, "data-first": true },
    line("doubt", _("Tap the board that is on the table.")),
    h(
      "div.candidates",
      h("img.photo", {
        key: step,
        src: `api/look.jpg?${step}`,
        alt: _("What the camera saw"),
        onerror: (event) => (event.target.style.display = "none"),
      }),
      candidates.map(option),
    ),
    button(_("None of these"), answer(false, candidates.length - 1)),
  );
}

export const views = [
  { path: "table", label: () => _("Table"), icon: "M3 4h18v16H3zM12 4v16M5 20l2.5-8L10 20M14 4l2.5 8L19 4", render },
];
