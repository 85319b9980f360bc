// An engine's figures for one decision: the best plays, or the cube's equities. Reviews and hints both show these.

import { asNumber } from "./pupils.js";
import { h } from "../common/dom.js";
import { button } from "../common/widgets.js";
import { _ } from "../common/words.js";

const asEquity = (equity) => asNumber(equity, 3, { signDisplay: "exceptZero" });
const asPercent = (chance) => asNumber(chance, 1, { style: "percent" });

/** Each play is a button that `show`s it on the board. A beginner gets the chance of winning, and no equity. */
export function playList(plays, shown, show, withEquity) {
  const row = (play, index) => {
    const tags = [index === 0 && _("best"), play.wasMade && _("chosen")].filter(Boolean).join(", ");
    const figures = [withEquity && asEquity(play.equity), _("wins {chance}", { chance: asPercent(play.wins) })];
    const label = [h("span", play.text, tags && h("mark", tags)), h("small", figures.filter(Boolean).map((each) => h("span", each)))];
    return h("li", button(label, () => show(index), { "aria-pressed": String(index === shown) }));
  };
  const looksMisranked = !withEquity && plays.some((play) => play.wins > plays[0].wins);
  return [
    h("ol.plays", plays.map(row)),
    looksMisranked && h("p.note", _("The best play need not win most often, since some wins and losses count double.")),
  ];
}

export function cubeTable({ no_double, double_take, double_pass, wins, wins_gammon, loses_gammon }) {
  const rows = [
    [_("No double"), asEquity(no_double)],
    [_("Double, take"), asEquity(double_take)],
    [_("Double, pass"), asEquity(double_pass)],
    [_("Wins"), asPercent(wins)],
    [_("Wins a gammon"), asPercent(wins_gammon)],
    [_("Loses a gammon"), asPercent(loses_gammon)],
  ];
  return h(
    "table.figures",
    h("caption.note", _("Equity and chances of the player who may double")),
    h("tbody", rows.map(([name, value]) => h("tr", h("th", name), h("td", value)))),
  );
}
