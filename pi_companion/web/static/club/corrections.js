// A director at a board: the score and event of a new match, and corrections of the match in play.

import { h } from "../common/dom.js";
import { post } from "../common/link.js";
import { choice, field, form, subpage, tick } from "../common/widgets.js";
import { _ } from "../common/words.js";

const number = (name, value, most) => h("input", { name, value, type: "number", min: 0, max: most, required: true });
const crawfordTick = (checked) => tick(_("The Crawford game has been played"), { name: "post_crawford", checked });
const scoreOf = (values) => ({
  score: [Number(values.score_a), Number(values.score_b)],
  post_crawford: "post_crawford" in values,
});

export const inSetUp = () => h("a.button", { href: "#/corrections" }, _("Correct the score or a clock"));

export function inMatchForm({ set_up: { terms } }) {
  const text = (name, type = "text") => h("input", { name, type, maxlength: 80, value: terms.occasion[name] ?? "" });
  const fields = h(
    "details",
    h("summary", _("Starting score and event")),
    h(
      "div.pair",
      field(_("First player's points"), number("score_a", 0)),
      field(_("Second player's points"), number("score_b", 0)),
    ),
    crawfordTick(false),
    h("div.pair", field(_("Event"), text("event")), field(_("Site"), text("site"))),
    h("div.pair", field(_("Round"), text("round")), field(_("Date"), text("date", "date"))),
  );
  const occasion = ({ event, site, round, date }) => ({ event, site, round, date: date || null });
  return { fields, terms: (values) => ({ ...scoreOf(values), occasion: occasion(values) }) };
}

const correct = async (path, fields) => (await post(path, fields)) && (location.hash = "#/table");

function scoreForm({ names, score, length, postCrawford }) {
  const points = (name, index) => field(names[index], number(name, score[index], length ? length - 1 : null));
  return h(
    "div",
    h("h2", _("Score")),
    form(
      (values) => correct("correct-score", scoreOf(values)),
      h("div.pair", ["score_a", "score_b"].map(points)),
      length > 1 && crawfordTick(postCrawford),
      h("button.primary", _("Correct the score")),
    ),
  );
}

function clockForm({ names }) {
  return h(
    "div",
    h("h2", _("Clock")),
    form(
      ({ seat, minutes, seconds }) => correct("correct-clock", { seat, seconds: 60 * minutes + Number(seconds) }),
      field(_("Whose reserve"), choice({ name: "seat" }, { a: names[0], b: names[1] }, "a")),
      h("div.pair", field(_("Minutes"), number("minutes", "", 2000)), field(_("Seconds"), number("seconds", 0, 59))),
      h("button.primary", _("Set the clock")),
    ),
  );
}

function render({ corrections: { match } }) {
  const hasScore = match && match.length !== null;
  const hasEither = hasScore || match?.clock;
  return subpage(
    "#/set-up",
    _("Correct the score or a clock"),
    h("p.note", hasEither ? _("The record shows each correction.") : _("No match has a score or a clock now.")),
    hasScore && scoreForm(match),
    match?.clock && clockForm(match),
  );
}

export const views = [{ path: "corrections", inTabs: false, label: () => _("Correct the score or a clock"), render }];
