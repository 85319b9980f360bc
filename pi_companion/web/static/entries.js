// What the players state by hand: their own dice, and the rarer things.

import { h, range } from "./dom.js";
import { openEditor } from "./editor.js";
import { SIDES } from "./geometry.js";
import { sendEvent, redrawing } from "./link.js";
import { die } from "./pieces.js";
import { button, choice, field, form } from "./widgets.js";
import { _ } from "./words.js";

let firstDie = null;

/** In the opening throw each player has one die, and the higher starts. */
export function dicePad({ opening, handsFree }, { player, dice, sides }) {
  const pick = redrawing((value) => {
    const thrown = [firstDie, value];
    firstDie = firstDie ? null : value;
    if (!firstDie)
      sendEvent({ event: "roll", player: opening ? (thrown[0] > value ? "light" : "dark") : player, dice: thrown });
  });
  const side = opening ? SIDES[firstDie ? 1 : 0] : player;
  const prompt = firstDie
    ? _("And the other die")
    : dice
      ? _("Correct the roll")
      : _("Tap the two dice that were thrown");
  const asked = opening ? _("The opening die of {name}", { name: sides[side].name }) : prompt;
  const face = (value) =>
    button(h("svg", { viewBox: "-46 -46 92 92" }, die(side, value)), () => pick(value), {
      "aria-label": value,
      "aria-pressed": String(value === firstDie),
    });
  return h(
    "fieldset.dice-pad",
    h("legend", handsFree && !firstDie ? _("The camera reads the dice. Tap them only to correct it.") : asked),
    h(
      "div",
      range(6).map((index) => face(index + 1)),
    ),
  );
}

export function more(parts) {
  const { table, scoreboard } = parts;
  const names = (key) => SIDES.map((side) => [key(side), scoreboard.sides[side].name]);
  const levels = { 1: _("a single game"), 2: _("a gammon"), 3: _("a backgammon") };
  const resigning = form(
    ({ player, level }) => sendEvent({ event: "resign", player, level: Number(level) }),
    h(
      "div.pair",
      field(
        _("Player"),
        choice(
          { name: "player" },
          names((side) => side),
        ),
      ),
      field(_("Gives up"), choice({ name: "level" }, levels)),
    ),
    h("button", _("Resign")),
  );
  const phrase = form(
    (fields) => sendEvent({ event: "phrase", ...fields }),
    h(
      "div.pair",
      field(
        _("Player"),
        choice(
          { name: "seat" },
          names((side) => scoreboard.sides[side].seat),
        ),
      ),
      field(_("A phrase for the dice"), h("input", { name: "text", maxlength: 200, required: true })),
    ),
    h("button", _("Mix it in")),
  );
  return h(
    "section.card.folds",
    h(
      "details",
      h("summary", _("Corrections and more")),
      h(
        "div.actions",
        button(
          _("Enter the play"),
          redrawing(() => openEditor(parts, true)),
          { disabled: !table.canEnter },
        ),
        button(
          _("Edit the position"),
          redrawing(() => openEditor(parts, false)),
          { disabled: !table.canEdit },
        ),
        button(_("Pause"), () => sendEvent({ event: "pause" }), { disabled: !table.inTurn }),
      ),
      table.inTurn && resigning,
      table.takesPhrase && phrase,
      h("p.note", "Position ID: ", h("code", table.position)),
    ),
    h(
      "details",
      h("summary", _("What the referee has said")),
      h("ol.log", table.lines.map(({ text }) => h("li", text)).reverse()),
    ),
  );
}
