// The list of lessons, and #/coach/lesson/NAME, where one is read before it is tried on the board.

import { Board } from "../board/board.js";
import { h } from "../common/dom.js";
import { loader, post } from "../common/link.js";
import { button, card, choice, field, footer, form } from "../common/widgets.js";
import { _ } from "../common/words.js";

const load = loader();

/** Posts a request that takes the table from the match in play, and goes to the table. */
export async function begin({ set_up, coach }, path, body) {
  const leavesMatch = set_up.unfinished && !coach.lesson?.title;
  if (leavesMatch && !confirm(_("This leaves the match unfinished. You can resume it under History."))) return;
  if (await post(path, body)) location.hash = "#/table";
}

export const backToCoach = () => h("a.back", { href: "#/coach" }, `‹ ${_("Coach")}`);

export function lessonCards({ lessons, ownLessons, next }) {
  const row = (lesson) =>
    h(
      "li",
      h(
        "a",
        { href: `#/coach/lesson/${lesson.name}` },
        h("b", lessons.indexOf(lesson) + 1 || ""),
        lesson.title,
        lesson.done && h("mark", { "aria-label": _("Solved") }, "✓"),
      ),
    );
  const group = (title, members) => {
    const summary = h("summary", title, h("span.note", ` ${members.filter((each) => each.done).length}/${members.length}`));
    const open = members.some((each) => each.name === next.lesson);
    return members.length > 0 && h("details", { key: title, open }, summary, h("ol.lessons", members.map(row)));
  };
  return card(
    _("Lessons"),
    group(_("From your teacher"), ownLessons.filter((each) => each.given)),
    group(_("The rules"), lessons.filter((each) => each.isRule)),
    group(_("Playing well"), lessons.filter((each) => !each.isRule)),
    group(_("Other lessons made here"), ownLessons.filter((each) => !each.given)),
  );
}

function drills(parts, { name, drills, drillsDone }) {
  return card(
    _("Drills"),
    h("p", _("More positions that practise the same thing. You have solved {done} of {total}.", { done: drillsDone, total: drills })),
    button(_("Practise"), () => begin(parts, "coach/drill", { name })),
  );
}

function forTheTeacher({ number, name }, { pupil, pupils }) {
  const give = async (values) => {
    if (await post("coach/own/give", { number, pupil: values.pupil })) location.hash = "#/coach";
  };
  const remove = async () => {
    if (confirm(_("Delete this lesson for every pupil?")) && (await post("coach/own/delete", { number }))) {
      location.hash = "#/coach";
    }
  };
  return card(
    _("For the teacher"),
    form(give, field(_("Pupil"), choice({ name: "pupil" }, pupils, pupil)), h("button", _("Give the lesson"))),
    h(
      "div.actions",
      h("a.button", { href: `api/coach/lessons/${name}.toml`, download: true }, _("Download")),
      button(_("Delete"), remove),
    ),
  );
}

export function lessonView(parts, learner, name) {
  const builtIn = learner.lessons.find((each) => each.name === name);
  const own = learner.ownLessons.find((each) => each.name === name);
  const lesson = (builtIn || own) && load(`coach/lessons/${name}`);
  if (!lesson) return h("div.narrow", backToCoach());
  return h(
    "div.narrow.stack",
    backToCoach(),
    card(
      null,
      h("h1", lesson.title),
      new Board().render({ ...lesson.board, todo: true, numberedBy: "light" }),
      lesson.showsTheWay && h("p.note", _("The arrows show your way round. Your home board is lit up.")),
      lesson.teaching.map((paragraph) => h("p", paragraph)),
      footer(button(_("Try it on the board"), () => begin(parts, "coach/study", { name }), { class: "primary" })),
    ),
    builtIn && drills(parts, builtIn),
    own && forTheTeacher(own, learner),
  );
}
