// The coach's tab: lessons, a game against the Pi, each player's coaching, and progress.

import { chart } from "./coach_chart.js";
import { h } from "./dom.js";
import { loader, post } from "./link.js";
import { reviewCard, startReview } from "./review.js";
import { button, card, choice, field, form, line } from "./widgets.js";
import { _, ngettext } from "./words.js";

const [loadLessons, loadProgress] = [loader(), loader()];

const levels = () => ({
  off: _("No coaching"),
  hints: _("Hints when I ask"),
  beginner: _("Hints, and stop me after blunders"),
  improver: _("Hints, and stop me after mistakes"),
  advanced: _("Hints, and stop me after small slips"),
});
const strengths = () => ({ easy: _("Easy"), casual: _("Casual"), strong: _("Strong"), expert: _("Expert") });

/** Whatever is begun here takes the table from the match in play. */
async function begin({ set_up, coach }, path, body) {
  if (set_up.unfinished && !coach.lesson?.title && !confirm(_("This leaves the match unfinished. You can resume it under History."))) return;
  if (await post(path, body)) location.hash = "#/table";
}

function lessons(parts) {
  const all = loadLessons("coach/lessons", parts.table.step) ?? [];
  const next = all.find((lesson) => !lesson.done);
  const study = (lesson) => () => begin(parts, "coach/study", { name: lesson.name });
  const row = (lesson, index) =>
    h("li", button([h("b", index + 1), lesson.title, lesson.done && h("mark", { "aria-label": _("Solved") }, "✓")], study(lesson)));
  return card(
    _("Lessons"),
    h("p", _("New to backgammon? Start here. You set up a position on the board, and play the answer.")),
    next && button(_("Start the lesson: {title}", next), study(next), { class: "primary" }),
    h("ol.turns.lessons", all.map(row)),
  );
}

function againstThePi(parts) {
  const { terms } = parts.set_up;
  const lengths = [...new Set([3, 5, 7, terms.length || 3])].sort((one, other) => one - other);
  const kinds = [["", _("Single game")], ...lengths.map((length) => [length, _("Match to {length}", { length })]), [0, _("Money session")]];
  const start = ({ name, pi, level, kind }) => {
    const length = kind === "" ? null : Number(kind);
    const rules = length === terms.length ? {} : { length, cube: null, jacoby: false, beavers: false };
    const names = [name.trim() || _("Player"), terms.names[1]];
    begin(parts, "match", { ...terms, ...rules, names, pi, coaching: [level, "off"], manner: "friendly" });
  };
  return card(
    _("Play against the Pi"),
    form(
      start,
      h("p", _("The Pi rolls and shows its play, and you move its checkers.")),
      h(
        "div.pair",
        field(_("Your name"), h("input", { name: "name", value: terms.names[0] === "A" ? "" : terms.names[0], maxlength: 40, autocomplete: "off" })),
        field(_("Strength"), choice({ name: "pi" }, strengths(), terms.pi)),
      ),
      field(_("Length"), choice({ name: "kind" }, kinds, terms.length)),
      field(_("Coaching"), choice({ name: "level" }, levels(), terms.pi ? terms.coaching[0] : "beginner")),
      h("button.primary", _("Play the Pi")),
    ),
  );
}

function coaching({ coach }) {
  const change = (seat) => (event) => post("coach/levels", { levels: coach.levels.with(seat, event.target.value) });
  const select = (name, seat) => field(name, choice({ onchange: change(seat) }, levels(), coach.levels[seat]));
  return card(
    _("Coaching at the table"),
    coach.strict ? line("doubt", _("There is no coaching in a strict match.")) : coach.names.map(select),
    h("p.note", _("The advice comes from {engine}.", coach), !coach.hasGnubg && ` ${_("Only GNU Backgammon can point out mistakes.")}`),
  );
}

function progress(parts) {
  const { job, percent } = parts.review;
  const players = loadProgress("review/progress", job, percent === null, parts.table.step)?.players ?? [];
  const player = ({ name, matches, exercises }) => {
    const rates = matches.map((match) => match.error_rate);
    const dates = [matches[0], matches.at(-1)].map((match) => match && new Date(match.began).toLocaleDateString(document.documentElement.lang));
    const practise = () => begin(parts, "coach/study", { name: exercises[0] });
    return h(
      "div",
      h("strong", name),
      rates.length > 0 && chart(rates, { top: Math.ceil(Math.max(...rates, 1) / 10) * 10, ends: dates, dots: true, label: `${name}: ${rates.join(", ")}` }),
      exercises.length > 0 && button(ngettext("Practise {count} mistake", "Practise {count} mistakes", exercises.length), practise),
    );
  };
  return card(
    _("Progress"),
    h("p.note", players.length ? _("The error rate in each reviewed match. Lower is better.") : _("Review a match, and your progress and exercises appear here.")),
    players.map(player),
    button(_("Review the new matches"), () => startReview("review/recent")),
  );
}

export const home = (parts) =>
  h("div.columns.even", h("div", lessons(parts), coaching(parts)), h("div", againstThePi(parts), reviewCard(parts), progress(parts)));

/** For the form of a new match. */
export function coachingFields({ set_up: { terms } }) {
  const level = (seat, index) => field(_("Coaching at seat {seat}", { seat }), choice({ name: `coaching${seat}` }, levels(), terms.coaching[index]));
  const players = { "": _("A person"), ...Object.fromEntries(Object.entries(strengths()).map(([key, name]) => [key, `Pi: ${name}`])) };
  return {
    fields: [field(_("Seat B is played by"), choice({ name: "pi" }, players, terms.pi)), h("div.pair", ["A", "B"].map(level))],
    terms: (values) => ({ pi: values.pi || null, coaching: [values.coachingA, values.coachingB] }),
  };
}
