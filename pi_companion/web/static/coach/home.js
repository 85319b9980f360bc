// The coach's tab. #/coach is its home, and the other addresses are listed in `render`.

import { lessonCards, lessonView, begin } from "./lessons.js";
import { positionView } from "./position.js";
import { progressCard, pupilCard, pupilsView, usePupil } from "./pupils.js";
import { h } from "../common/dom.js";
import { post } from "../common/link.js";
import { reviewCard, reviewView } from "./review.js";
import { button, card, choice, field, footer, form, line, subpage } from "../common/widgets.js";
import { _ } from "../common/words.js";

const PLAY = "#/coach/play";

const levels = () => ({
  off: _("No coaching"),
  hints: _("Hints when I ask"),
  beginner: _("Beginner: plain words, take-backs"),
  improver: _("Hints, and stop me after mistakes"),
  advanced: _("Hints, and stop me after small slips"),
});
const strengths = () => ({ easy: _("Easy"), casual: _("Casual"), strong: _("Strong"), expert: _("Expert") });

function nextStep(parts, { next }) {
  const primary = { class: "primary" };
  const game = (next.lesson || next.position) && h("a.button", { href: PLAY }, _("Play against the Pi"));
  let start = h("a.button.primary", { href: PLAY }, next.title);
  if (next.lesson) {
    start = h("a.button.primary", { href: `#/coach/lesson/${next.lesson}` }, _("Start the lesson: {title}", next));
  } else if (next.position) {
    start = button(next.title, () => begin(parts, "coach/study", { name: next.position }), primary);
  }
  return card(_("Next for you"), h("p", next.why), start, game);
}

/** Whoever gives a name here becomes the pupil. A guest's lessons go with them, if the name is new. */
async function playAs(name, { pupil, pupils, isGuest }) {
  const isKnown = pupils.some((each) => each.some((known) => known.toLowerCase() === name.toLowerCase()));
  if (isGuest && !isKnown) return post("coach/pupils/rename", { pupil, name });
  return post("coach/pupils/choose", { pupil: name });
}

function againstThePi(parts, learner) {
  const { terms } = parts.set_up;
  const lengths = [...new Set([3, 5, 7, terms.length || 3])].sort((one, other) => one - other);
  const matches = lengths.map((length) => [length, _("Match to {length}", { length })]);
  const kinds = [["", _("Single game")], ...matches, [0, _("Money session")]];
  const start = async ({ name, pi, level, kind }) => {
    const player = name.trim() || _("Guest");
    const length = kind === "" ? null : Number(kind);
    const rules = length === terms.length ? {} : { length, cube: null, jacoby: false, beavers: false };
    const agreed = { names: [player, terms.names[1]], pi, coaching: [level, "off"], manner: "friendly" };
    if (await playAs(player, learner)) begin(parts, "match", { ...terms, ...rules, ...agreed });
  };
  const name = learner.isGuest ? "" : learner.pupil;
  const usualLevel = learner.knowsNotation ? "improver" : "beginner";
  return subpage(
    "#/coach",
    _("Play against the Pi"),
    form(
      start,
      h("p", _("You play light. The dice are rolled for you. The Pi shows its own play, and you move its checkers.")),
      h(
        "div.pair",
        field(_("Your name"), h("input", { key: name, name: "name", value: name, maxlength: 40, autocomplete: "off" })),
        field(_("Strength"), choice({ name: "pi" }, strengths(), terms.pi)),
      ),
      field(_("Length"), choice({ name: "kind" }, kinds, terms.pi ? terms.length : "")),
      field(_("Coaching"), choice({ name: "level" }, levels(), terms.pi ? terms.coaching[0] : usualLevel)),
      footer(h("button.primary", _("Play the Pi"))),
    ),
  );
}

function coaching({ coach }) {
  const change = (seat) => (event) => post("coach/levels", { levels: coach.levels.with(seat, event.target.value) });
  const select = (name, seat) => field(_("Coaching for {name}", { name }), choice({ onchange: change(seat) }, levels(), coach.levels[seat]));
  return card(
    _("Coaching at the table"),
    coach.strict ? line("warning", _("There is no coaching in a strict match.")) : coach.names.map(select),
    h("p.note", _("The advice comes from {engine}.", coach)),
    !coach.hasGnubg && h("p.note", _("Only GNU Backgammon can point out mistakes.")),
  );
}

const anyPosition = () =>
  card(
    _("Any position"),
    h("p", _("Photograph a board to get a hint and its ID, or make a lesson for a pupil.")),
    h("a.button", { href: "#/coach/position" }, _("Read a position")),
  );

function home(parts, learner) {
  return h(
    "div.columns.even",
    h("div", learner && [pupilCard(learner), nextStep(parts, learner), lessonCards(learner)]),
    h(
      "div",
      learner && progressCard(parts, learner),
      reviewCard(parts),
      anyPosition(),
      coaching(parts),
    ),
  );
}

/** Each of the coach's screens opens at its top. A review's steps all count as one screen. */
addEventListener("hashchange", ({ oldURL, newURL }) => {
  const screen = (address) => new URL(address).hash.replace(/\/\d+\/\d+$/, "/step");
  if (location.hash.startsWith("#/coach") && screen(oldURL) !== screen(newURL)) scrollTo(0, 0);
});

export function render(parts, [view, ...words]) {
  if (view === "review") return reviewView(parts, words);
  const learner = usePupil(parts);
  const views = {
    lesson: () => lessonView(parts, learner, words[0]),
    pupils: () => pupilsView(learner),
    position: () => positionView(learner),
    play: () => againstThePi(parts, learner),
  };
  if (!Object.hasOwn(views, view)) return home(parts, learner);
  return learner && views[view]();
}

/** The coach's fields in the form of a new match. */
export function coachingFields({ set_up: { terms } }) {
  const labels = [_("Coaching for the first player"), _("Coaching for the second player")];
  const level = (label, index) => field(label, choice({ name: `coaching${index}` }, levels(), terms.coaching[index]));
  const players = [["", _("A person")], ...Object.entries(strengths()).map(([key, name]) => [key, `Pi: ${name}`])];
  return {
    fields: [field(_("The second player is"), choice({ name: "pi" }, players, terms.pi)), h("div.pair", labels.map(level))],
    terms: (values) => ({ pi: values.pi || null, coaching: [values.coaching0, values.coaching1] }),
  };
}
