// The Table view's sheets: resigning, and the things that players need less often.

import { dicePad } from "./dice_pad.js";
import { h } from "../common/dom.js";
import { openEditor } from "./editor.js";
import { SIDES } from "../board/geometry.js";
import { fromModules, sendEvent } from "../common/link.js";
import { namesForm } from "./match_form.js";
import { panel } from "./panel.js";
import { togglePreference } from "../common/preferences.js";
import { numbersTick } from "./scoreboard.js";
import { closeSheet, closing, openSheet } from "../common/sheet.js";
import { button, choice, field, form, radios } from "../common/widgets.js";
import { _, ngettext } from "../common/words.js";

export const openResigning = () => openSheet(_("Resign"), resigning);
export const openOptions = () => openSheet(_("Options"), options);

function resigning({ table, scoreboard }) {
  if (!table.resigning) return null;
  const { players, points } = table.resigning;
  const levels = [
    _("A plain loss"),
    _("A gammon: no checker would get off in time"),
    _("A backgammon: one would also be left in the winner's home"),
  ];
  const level = (text, index) => [
    index + 1,
    [text, h("b", ngettext("{count} point", "{count} points", points[index]))],
  ];
  const names = players.map((side) => [side, scoreboard.sides[side].name]);
  return form(
    closing(({ player, level }) => sendEvent({ event: "resign", player, level: Number(level) })),
    radios(_("Who gives up?"), "player", names, "side-by-side"),
    radios(_("How big is the loss?"), "level", levels.map(level)),
    h("button.primary", _("Offer to resign")),
  );
}

function options(parts) {
  const { table } = parts;
  const doing = (label, handler) => button(label, closing(handler));
  const opening = (title, content) => button(title, () => openSheet(title, content));
  return [
    h(
      "div.choices",
      table.canEnter && doing(_("Show the play"), () => openEditor(parts, true)),
      table.canEdit && doing(_("Correct the board"), () => openEditor(parts, false)),
      table.ownDice && table.inTurn && opening(_("Correct the dice"), (now) => dicePad(now, closeSheet)),
      !table.inLesson && opening(_("Names"), (now) => namesForm(now, closeSheet)),
      table.inTurn && doing(_("Pause"), () => sendEvent({ event: "pause" })),
      doing(_("Turn the board"), () => togglePreference("turned")),
      opening(_("Earlier messages"), log),
      opening(_("Lights and buttons"), panel),
      table.takesPhrase && opening(_("Shuffle the dice"), phrase),
      fromModules("afterVerdict", parts),
    ),
    numbersTick(),
  ];
}

function log({ table }) {
  const items = table.log.map((text) => h("li", text));
  return h("ol.log", items);
}

function phrase({ table, scoreboard }) {
  const players = SIDES.map((side) => [scoreboard.sides[side].seat, scoreboard.sides[side].name]);
  return (
    table.takesPhrase &&
    form(
      closing((fields) => sendEvent({ event: "phrase", ...fields })),
      h(
        "p",
        _("Any words of yours are mixed into the electronic dice, so that nobody can know the throws beforehand."),
      ),
      field(_("Player"), choice({ name: "seat" }, players)),
      field(_("A phrase for the dice"), h("input", { name: "text", maxlength: 200, required: true })),
      h("button.primary", _("Mix it in")),
    )
  );
}
