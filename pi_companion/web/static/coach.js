// The coach at the table, and the entry to its own tab.

import { Board } from "./board.js";
import { coachingFields, render } from "./coach_home.js";
import { h } from "./dom.js";
import { post } from "./link.js";
import { startReview } from "./review.js";
import { button, line } from "./widgets.js";
import { _ } from "./words.js";

export const inMatchForm = coachingFields;

let shownStage;

/** On the simulated table the drawn checkers move, and an arrow goes once its checker has followed it. */
function stillToDo(arrows, { coach, demo, scoreboard }) {
  if (!demo) return arrows;
  const from = coach.seen ?? scoreboard.checkers;
  const gained = (side) => demo.checkers[side].map((count, point) => count - from[side][point]);
  const change = { light: gained("light"), dark: gained("dark") };
  return arrows.filter(({ side, start, end }) => {
    const followed = change[side][start] < 0 && change[side][end] > 0;
    if (followed) {
      change[side][start] += 1;
      change[side][end] -= 1;
    }
    return !followed && (demo.checkers[side][start] > 0 || arrows.some((each) => each.end === start));
  });
}

function onBoard(parts) {
  const { coach, demo, table } = parts;
  const arrows = coach.arrows ?? coach.order;
  const marks = coach.marks ?? coach.lesson?.marks;
  return {
    ...(coach.lesson?.hasCube === false && { cube: null }),
    ...(coach.lesson?.title && { player: coach.lesson.learner, numberedBy: coach.lesson.learner }),
    ...(coach.seen && !demo && { checkers: coach.seen }),
    ...(marks && !table.illegal && { marks }),
    ...(arrows && !table.illegal && { arrows: stillToDo(arrows, parts), todo: true }),
  };
}

function lessonLead({ finished, title, isLesson, teaching, stage, text, wrong }) {
  if (finished) return line("good", finished);
  const settingUp = stage === "set up";
  return h(
    "div.lesson",
    { class: !settingUp && "under-way" },
    h("details", { key: title, open: settingUp }, h("summary", settingUp || !isLesson ? title : _("Read the lesson: {title}", { title })), h("p", teaching)),
    line(stage === "right" ? "good" : "plain", text || _("Put the checkers as in the picture. The camera checks them by itself.")),
    wrong && line("doubt", _("That was allowed, but it is not the answer. Try again.")),
  );
}

function hints({ scoreboard }) {
  const ask = (step, label) => button(label, () => post("coach/hint", { step }));
  const forPlays = () => [ask("moves", _("What can move?")), ask("nudge", _("A small hint")), ask("best", _("Best play")), ask("top", _("Top plays"))];
  return h("div.actions.chips.hints", { role: "group", "aria-label": _("Hints") }, scoreboard.dice ? forPlays() : ask("best", _("Cube hint")));
}

export function atTable(parts) {
  const { coach, demo, scoreboard } = parts;
  const { lesson, options } = coach;
  // The simulated table's own checkers are on the large board.
  const wanted = demo && lesson?.stage === "set up";
  const option = ({ text, why, ...board }) => h("figure", new Board().render(board), h("figcaption", text, why && h("p", why)));
  if (lesson?.stage === "task" && shownStage === "set up") scrollTo(0, 0);
  shownStage = lesson?.stage;
  return {
    board: onBoard(parts),
    lead: lesson && lessonLead(lesson),
    news: [wanted && new Board().render({ checkers: scoreboard.checkers, label: scoreboard.description }), options && h("div.boards.options", options.map(option))],
    tools: [coach.hints && hints(parts), coach.reviewable && button(_("Review"), () => startReview("review/match"))],
    cards: lesson?.title && button(_("Leave the lesson"), () => post("coach/stop")),
  };
}

export const views = [{ path: "coach", label: () => _("Coach"), icon: "M2 9l10-5 10 5-10 5zM6 11.5V17c3 2.5 9 2.5 12 0v-5.5M22 9v6", render }];
