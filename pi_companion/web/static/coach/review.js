// Reviews: #/coach/review/NUMBER sums one up, and #/coach/review/NUMBER/GAME/INDEX shows one of its decisions.

import { Board } from "../board/board.js";
import { cubeTable, playList } from "./advice.js";
import { chart } from "./chart.js";
import { backToCoach } from "./lessons.js";
import { asDate, asNumber } from "./pupils.js";
import { fileInput } from "./upload.js";
import { h } from "../common/dom.js";
import { ask, loader, post, redrawing } from "../common/link.js";
import { button, card, choice, field, line, tick } from "../common/widgets.js";
import { _, ngettext } from "../common/words.js";

const MAX_FILE_MEGABYTES = 8;
const LISTED = 5;
const [loadList, loadSummary, loadStep] = [loader(), loader(), loader()];
const board = new Board();

/** What this phone's reader has chosen: whose mistakes to list, whether to use notation, and which play to draw. */
const reader = { whose: "all", notation: "", drawn: { path: null, index: null }, lastStep: null };

export async function startReview(path, body) {
  const number = await ask(path, body);
  if (!number) return;
  reader.whose = "all";
  location.hash = `#/coach/review/${number}`;
}

export const atMatch = (number) => button(_("Review"), () => startReview("review/match", { number }), { class: "primary" });

function underWay({ number, title, percent }) {
  const text = percent === null ? _("Waiting: {title}", { title }) : _("Reviewing: {title}", { title });
  return h(
    "div.beside",
    h("div", h("p", text), h("progress", { max: 100, value: percent ?? 0, "aria-label": text })),
    button(_("Cancel"), () => post("review/cancel", { number })),
  );
}

/** The first few rows, with the rest folded away. */
const folded = (rows, more) => [
  h("ul.rows", rows.slice(0, LISTED)),
  rows.length > LISTED && h("details", h("summary", more), h("ul.rows", rows.slice(LISTED))),
];

export function reviewCard({ review }) {
  const stored = loadList("reviews", review.revision) ?? [];
  const row = ({ number, title, began }) =>
    h("li", h("a", { href: `#/coach/review/${number}` }, h("strong", title), h("span.note", asDate(began))));
  return card(
    _("Reviews"),
    h("div", review.jobs.map(underWay)),
    h("div", folded(stored.map(row), _("Earlier reviews"))),
    h("a.button", { href: "#/history" }, _("Choose a stored match")),
    field(_("Or open a .mat or .sgf file"), fileInput((file) => startReview("review/file", file), MAX_FILE_MEGABYTES)),
  );
}

function ratings({ players, judged, engine, plies, skipped, whole, title, began }) {
  const row = (name, figure) => h("tr", h("th", name), players.map((player) => h("td", figure(player))));
  const ratingRows = () => [
    row(_("Performance rating (PR)"), (player) => h("strong", asNumber(player.pr, 1))),
    row(_("Checker play"), (player) => asNumber(player.checker.pr, 1)),
    row(_("Cube"), (player) => asNumber(player.cube.pr, 1)),
    row(_("Decisions"), (player) => player.pr_decisions),
  ];
  const ratingNotes = () => [
    h("p.note", _("Lower is better: an expert's PR is under 5 and a beginner's over 20. One short game can give far more.")),
    h(
      "details",
      h("summary", _("How this is worked out")),
      h("p.note", _("Equity is what a position is worth, in games won on average. PR is 500 times the equity lost for each decision that was neither forced nor obvious. Luck is the equity that the dice gave.")),
    ),
    h("p.note", _("This is GNU Backgammon's judgement, at {plies}-ply. eXtreme Gammon's would differ somewhat.", { plies })),
  ];
  return card(
    asDate(began),
    h("h1", title),
    !whole && line("warning", _("Only some of the games have been reviewed. Start the review again, and it goes on from here.")),
    h(
      "table.figures",
      h("thead", h("tr", h("td"), players.map(({ name }) => h("th", name)))),
      h("tbody", judged && ratingRows(), row(_("Luck"), (player) => asNumber(player.luck, 2, { signDisplay: "exceptZero" }))),
    ),
    skipped.map((each) => line("warning", each.why)),
    judged ? ratingNotes() : h("p.note", _("The advice comes from {engine}.", { engine }), " ", _("Only GNU Backgammon can point out mistakes.")),
  );
}

const address = (number, { game, index }) => `#/coach/review/${number}/${game}/${index}`;

function mistakesOf({ steps, people }) {
  const players = reader.whose === "all" ? people : [Number(reader.whose)];
  return steps.filter((step) => step.severity && players.includes(step.player));
}

function mistakeCard(number, found) {
  const mistakes = mistakesOf(found).toSorted((one, other) => other.loss - one.loss);
  const people = [["all", _("Both players")], ...found.players.map(({ name }, seat) => [seat, name])];
  const pick = choice({ onchange: redrawing((event) => (reader.whose = event.target.value)) }, people, reader.whose);
  const row = (step) => {
    const cost = found.notation ? asNumber(-step.loss, 3) : step.severity;
    const where = `${_("Game {game}, turn {turn}", step)} · ${found.players[step.player].name}`;
    return h("li", h("a", { href: address(number, step) }, h("strong", where), h("span.note", `${step.made} · ${cost}`)));
  };
  return card(
    _("Mistakes, the costliest first"),
    found.people.length > 1 && field(_("Whose"), pick),
    mistakes.length === 0 && line("good", _("No mistakes were found.")),
    folded(mistakes.map(row), ngettext("{count} more", "{count} more", mistakes.length - LISTED)),
  );
}

function chances(number, { games, players }) {
  const graph = ({ game, chances }) => {
    const percents = chances.map((chance) => Math.round(chance * 100));
    const name = _("Game {number}", { number: game });
    return [
      chart(percents, { top: 100, unit: "%", ends: [name, ""], label: `${name}: ${percents.join(", ")}` }),
      h("a.button", { href: address(number, { game, index: 0 }) }, _("Step through game {number}", { number: game })),
    ];
  };
  return card(_("Chance of winning: {name}", players[0]), games.filter((game) => game.chances.length > 1).map(graph));
}

function counting(number, { players, people, countedFor, minDecisions, judged, whole }) {
  const uncounted = people.filter((seat) => !countedFor.includes(players[seat].name));
  const offered = uncounted.filter((seat) => players[seat].pr_decisions >= minDecisions);
  const count = (seat) =>
    button(_("Count it for {name}", players[seat]), () => post("review/count", { number, seat, pupil: players[seat].name }));
  const remove = async () => {
    if (await post("review/delete", { number })) location.hash = "#/coach";
  };
  return card(
    _("Progress"),
    countedFor.length > 0 && h("p", _("This match counts for: {names}.", { names: countedFor.join(", ") })),
    judged && offered.length < uncounted.length && h("p.note", _("A rating counts only from {count} decisions up.", { count: minDecisions })),
    h("div.actions", judged && whole && countedFor.length < people.length && offered.map(count), button(_("Delete this review"), remove)),
  );
}

const notationSwitch = ({ notation }) =>
  tick(_("Show notation and equities"), {
    checked: notation,
    onchange: redrawing((event) => (reader.notation = event.target.checked ? "yes" : "no")),
  });

function summary(number, found) {
  return h(
    "div.columns.even",
    h("div", ratings(found), found.judged && mistakeCard(number, found), card(null, notationSwitch(found))),
    h("div", chances(number, found), counting(number, found)),
  );
}

function stepper(number, found, at) {
  const { steps } = found;
  const go = (step) => () => location.replace(address(number, step));
  const link = (label, step, attrs) => button(label, step && go(step), { disabled: !step, ...attrs });
  const mistakes = new Set(mistakesOf(found));
  const isMistake = (step) => mistakes.has(step);
  const oninput = (event) => go(steps[event.target.value])();
  return [
    h(
      "div.stepper",
      link("‹", steps[at - 1], { "aria-label": _("Previous") }),
      h("input", { type: "range", min: 0, max: steps.length - 1, value: at, "aria-label": _("Turn"), oninput }),
      link("›", steps[at + 1], { "aria-label": _("Next") }),
    ),
    found.judged &&
      h(
        "div.actions.chips",
        link(_("Previous mistake"), steps.slice(0, at).findLast(isMistake)),
        link(_("Next mistake"), steps.slice(at + 1).find(isMistake)),
      ),
  ];
}

function verdict({ made, best, severity, why }) {
  if (made === null) return line("warning", _("This turn was not judged, as its play was illegal or is not known for sure."));
  if (made === "") return line("plain", _("No checker can move."));
  const chosen = _("Chosen: {choice}.", { choice: made });
  if (!severity) return line(best ? "good" : "plain", chosen);
  return [line("warning", `${chosen} ${_("That is {severity}.", { severity })}`), line("good", `${_("Better: {choice}.", { choice: best })} ${why}`)];
}

function decision(number, found, at) {
  const { game, index } = found.steps[at];
  const path = `reviews/${number}/${game}/${index}?notation=${reader.notation}`;
  // The last step stays on show while the next loads, so that the controls do not move.
  const step = (reader.lastStep = loadStep(path) ?? reader.lastStep);
  if (!step) return null;
  const draw = redrawing((chosen) => {
    reader.drawn = { path, index: chosen };
    scrollTo(0, 0);
  });
  const made = step.alternatives.findIndex((each) => each.wasMade);
  const drawn = reader.drawn.path === path ? reader.drawn.index : made;
  const toggle = (label, play) => button(label, () => draw(play), { "aria-pressed": String(drawn === play) });
  const arrows = (step.alternatives[drawn] ?? step.board).arrows;
  return h(
    "div.columns.even.decision",
    h("div", board.render({ ...step.board, arrows, todo: true, numberedBy: step.board.player }), stepper(number, found, at)),
    h(
      "div",
      card(
        `${_("Game {game}, turn {turn}", step)} · ${step.name}`,
        h("p.note", step.situation, " ", _("{name} is drawn as light.", found.players[0])),
        made > 0 && h("div.actions.chips", toggle(_("Show the chosen play"), made), toggle(_("Show the best play"), 0)),
        h("div", { "aria-live": "polite" }, verdict(step)),
        step.alternatives.length > 0 && [playList(step.alternatives, drawn, draw, found.notation), h("p.note", _("Tap a play to see it on the board."))],
        step.equities && found.notation && cubeTable(step.equities),
        found.notation && h("p.note", h("code", step.xgid)),
        notationSwitch(found),
      ),
    ),
  );
}

export function reviewView({ review }, words) {
  const [number, game, index] = words.map(Number);
  const job = review.jobs.find((each) => each.number === number);
  if (job) return h("div.narrow", backToCoach(), card(_("Review"), underWay(job)));
  const trouble = review.troubles[number] && line("warning", review.troubles[number]);
  const found = number > 0 && loadSummary(`reviews/${number}?notation=${reader.notation}`, review.revision);
  if (!found?.games?.length) {
    return h("div.narrow", backToCoach(), trouble, found && card(_("Review"), h("p", _("There is no review to show."))));
  }
  const at = found.steps.findIndex((step) => step.game === game && step.index === index);
  if (at >= 0) return h("div", h("a.back", { href: `#/coach/review/${number}` }, `‹ ${found.title}`), decision(number, found, at));
  reader.lastStep = null;
  return h("div", backToCoach(), trouble, summary(number, found));
}
