// Who is learning, their progress, and #/coach/pupils, where pupils are added, renamed, merged and deleted.

import { chart } from "./chart.js";
import { backToCoach, begin } from "./lessons.js";
import { h } from "../common/dom.js";
import { loader, post } from "../common/link.js";
import { button, card, choice, field, form } from "../common/widgets.js";
import { _, ngettext } from "../common/words.js";

const load = loader();

/** The chosen pupil, with their lessons and progress. It is null until it has loaded. */
export const usePupil = ({ coach_pupils, coach_position, review, table, coach }) =>
  load("coach/pupil", coach_pupils.revision, coach_position.revision, review.revision, table.step, coach.lesson?.stage);

export const asDate = (time) => new Date(time).toLocaleDateString(document.documentElement.lang);

export const asNumber = (value, digits, options = {}) =>
  value?.toLocaleString(document.documentElement.lang, {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    ...options,
  }) ?? "–";

const nameField = (label, attrs = {}) =>
  field(label, h("input", { name: "name", required: true, maxlength: 40, autocomplete: "off", ...attrs }));

function chooser({ pupil, pupils }) {
  const onchange = (event) => post("coach/pupils/choose", { pupil: event.target.value });
  return field(_("Who is learning?"), choice({ key: pupils.join(), onchange }, pupils, pupil));
}

export const pupilCard = (learner) =>
  card(null, h("div.beside", chooser(learner), h("a.button", { href: "#/coach/pupils" }, _("Pupils"))));

export function progressCard(parts, { due, matches }) {
  const ratings = matches.map((match) => match.pr);
  const top = Math.ceil(Math.max(...ratings, 1) / 10) * 10;
  const practise = () => begin(parts, "coach/study", { name: due[0] });
  return card(
    _("Progress"),
    matches.length === 0 && h("p.note", _("Review a match, and your progress and exercises appear here.")),
    matches.length > 0 && [
      h("p.note", _("Your performance rating (PR) in each reviewed match. Lower is better.")),
      chart(ratings, { top, ends: [matches[0], matches.at(-1)].map((each) => asDate(each.began)), dots: true, label: ratings.join(", ") }),
    ],
    due.length > 0 && button(ngettext("Practise {count} mistake", "Practise {count} mistakes", due.length), practise),
    h(
      "div.actions",
      button(_("Review the new matches"), () => post("review/recent")),
      matches.length > 0 && h("a.button", { href: "#/coach/pupils" }, _("Remove a match")),
    ),
  );
}

function countedMatches({ pupil, matches }) {
  const row = ({ match, began, opponent, pr }) => {
    const remove = () =>
      confirm(_("Take this match and its exercises out of this pupil's progress?")) &&
      post("coach/pupils/remove-match", { pupil, match });
    const about = [asDate(began), opponent, `PR ${asNumber(pr, 1)}`].filter(Boolean).join(" · ");
    return h("li.beside", h("span", about), button(_("Remove"), remove));
  };
  return matches.length > 0 && card(_("Matches that count"), h("ul.rows", matches.toReversed().map(row)));
}

export function pupilsView(learner) {
  const { pupil, pupils } = learner;
  const shown = pupils.find(([name]) => name === pupil)[1];
  const others = pupils.filter(([name]) => name !== pupil);
  const add = async ({ name }) => {
    if (await post("coach/pupils/choose", { pupil: name })) location.hash = "#/coach";
  };
  const merge = ({ name }) =>
    confirm(_("All of {one}'s progress goes to {other}. This cannot be undone.", { one: shown, other: name })) &&
    post("coach/pupils/merge", { pupil, name });
  const remove = () =>
    confirm(_("Delete {name}'s lessons, exercises and ratings? The matches stay under History.", { name: shown })) &&
    post("coach/pupils/delete", { pupil });
  return h(
    "div.narrow.stack",
    backToCoach(),
    card(_("A new pupil"), form(add, h("div.beside", nameField(_("Name")), h("button", _("Add"))))),
    card(
      _("Pupils"),
      chooser(learner),
      form(
        ({ name }) => post("coach/pupils/rename", { pupil, name }),
        h("div.beside", nameField(_("New name"), { key: pupil }), h("button", _("Rename"))),
      ),
      others.length > 0 &&
        form(merge, h("div.beside", field(_("Is the same person as"), choice({ name: "name" }, others)), h("button", _("Merge")))),
      button(_("Delete this pupil"), remove),
    ),
    countedMatches(learner),
  );
}
