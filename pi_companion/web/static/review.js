// A match as the coach saw it: winning chances, error rate, luck and the costliest decisions.

import { Board } from "./board.js";
import { chart } from "./coach_chart.js";
import { h } from "./dom.js";
import { complain, loader, post, then } from "./link.js";
import { button, card, choice, field, line } from "./widgets.js";
import { _ } from "./words.js";

const MAX_FILE_BYTES = 2 * 2 ** 20;
const load = loader();
let whose = "all";

export async function startReview(path, body) {
  whose = "all";
  if (!(await post(path, body))) return;
  location.hash = "#/coach/review";
  scrollTo(0, 0);
}

export const atMatch = (number) => button(_("Review"), () => startReview("review/match", { number }), { class: "primary" });

function upload({ target }) {
  const [file] = target.files;
  const reader = new FileReader();
  reader.onload = () => startReview("review/file", { name: file.name, content: reader.result.split(",")[1] ?? "" });
  reader.onloadend = () => (target.value = "");
  if (file?.size > MAX_FILE_BYTES) complain(new Error(_("That file is too large to be a match.")));
  else if (file) reader.readAsDataURL(file);
}

export const reviewCard = ({ review }) =>
  card(
    _("Review"),
    h(
      "div.actions",
      h("a.button", { href: "#/history" }, _("Choose a stored match")),
      (review.ready || review.percent !== null) && h("a.button", { href: "#/coach/review" }, _("The last review")),
    ),
    field(_("Or open a .mat file"), h("input", { type: "file", onchange: upload })),
  );

function summary({ players, engine, judged, skipped }) {
  const number = (value, options) => value?.toLocaleString(document.documentElement.lang, options) ?? "–";
  const row = ({ name, error_rate, luck }) => h("tr", h("th", name), h("td", number(error_rate)), h("td", number(luck, { signDisplay: "exceptZero" })));
  return card(
    _("Review"),
    skipped.map(({ why }) => line("doubt", why)),
    h("table.figures", h("thead", h("tr", h("td"), h("th", _("Error rate")), h("th", _("Luck")))), h("tbody", players.map(row))),
    judged && h("p", _("Lower is better: an expert's error rate is under 8 and a beginner's over 25. One short game can give far more.")),
    h("p.note", _("The error rate is what an average decision lost, in thousandths of a point. Luck is what the dice gave, in points.")),
    h("p.note", _("The advice comes from {engine}.", { engine }), !judged && ` ${_("Only GNU Backgammon can point out mistakes.")}`),
  );
}

function graphs({ games, players }, mistakes) {
  const title = _("Chance of winning: {name}", players[0]);
  const graph = ({ game, chances }) => {
    const marks = mistakes.flatMap((each, rank) => (each.game === game ? { index: each.turn - 1, text: rank + 1 } : []));
    const percents = chances.map((chance) => Math.round(chance * 100));
    const ends = [_("Game {number}", { number: game }), ""];
    return chart(percents, { top: 100, unit: "%", ends, marks, label: `${ends[0]}: ${percents.join(", ")}` });
  };
  return card(title, games.map(graph));
}

function mistake(each, rank) {
  const captions = [_("Chosen: {choice}.", { choice: each.made }), _("Better: {choice}.", { choice: each.best })];
  const figure = (board, index) =>
    h("figure", new Board().render({ ...board, dice: each.dice }), h("figcaption", each.boards.length > 1 ? captions[index] : captions.join(" ")));
  return card(
    `${rank + 1} · ${_("Game {game}, turn {turn}", each)}`,
    h("p", _("{name} is drawn as light.", each), " ", _("Repeated in 100 games, the mistake would cost about {points} points of score.", { points: Math.round(each.loss * 100) })),
    h("div.boards.large", each.boards.map(figure)),
    line("good", each.why),
  );
}

function result(found) {
  const mistakes = found.costliest[whose] ?? found.costliest.all;
  const people = [["all", _("Both players")], ...found.players.map(({ name }, index) => [index, name])];
  const pick = field(_("The costliest decisions of"), choice({ onchange: then((event) => (whose = event.target.value)) }, people, whose));
  return h(
    "div.columns.even",
    h("div", summary(found), graphs(found, mistakes)),
    h("div", found.judged && found.costliest[1] && card(null, pick), mistakes.map(mistake), found.judged && !mistakes.length && card(null, line("good", _("No mistakes were found.")))),
  );
}

export function reviewView({ review }) {
  const found = review.ready && load(`review?${review.job}`);
  const trouble = review.trouble && line("doubt", review.trouble);
  if (found) return h("div", trouble, result(found));
  const working = () => [h("progress", { max: 100, value: review.percent, "aria-label": _("Review") }), button(_("Cancel"), () => post("review/cancel"))];
  const idle = () => [trouble || h("p", _("There is no review to show.")), h("a.button", { href: "#/coach" }, _("Coach"))];
  return h("div.narrow", card(_("Review"), review.percent !== null ? working() : !review.ready && idle()));
}
