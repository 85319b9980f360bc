// The coach in the Table view: hints, the tutor's better play, the Pi's play and the lesson in hand.

import { Board } from "../board/board.js";
import { h } from "../common/dom.js";
import { post, redrawing } from "../common/link.js";
import { startReview } from "./review.js";
import { closing, openSheet } from "../common/sheet.js";
import { button, line } from "../common/widgets.js";
import { _ } from "../common/words.js";

const BULB = "M9 18h6M10 21h4M12 3a6 6 0 0 0-3.5 10.9V15h7v-1.1A6 6 0 0 0 12 3";
const BOOK = "M12 6c-2-1.5-5-2-8-1.5v14c3-.5 6 0 8 1.5 2-1.5 5-2 8-1.5v-14c-3-.5-6 0-8 1.5v14";
const DOOR = "M10 4H5v16h5M15 8l4 4-4 4M19 12H9";

/** Which of the top plays is drawn, and the step for which it was chosen. */
let chosen = { rank: 0, step: null };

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

function onBoard(parts, topPlay) {
  const { coach, demo, table } = parts;
  const { lesson } = coach;
  const arrows = topPlay?.arrows ?? coach.arrows ?? coach.order;
  const marks = coach.marks ?? lesson?.marks;
  const board = {};
  if (lesson?.hasCube === false) board.cube = null;
  if (lesson?.title) Object.assign(board, { player: lesson.learner, numberedBy: lesson.learner });
  if (lesson?.stage === "right") board.wayOf = null;
  if (coach.seen && !demo) board.checkers = coach.seen;
  if (marks && !table.illegal) board.marks = marks;
  if (arrows && !table.illegal) Object.assign(board, { arrows: stillToDo(arrows, parts), todo: true });
  return board;
}

function topPlays(options, step) {
  const choose = (rank) => redrawing(() => (chosen = { rank, step }));
  const rankButton = (_option, rank) =>
    button(rank + 1, choose(rank), { "aria-pressed": String(rank === chosen.rank) });
  return [h("div.actions.chips", options.map(rankButton)), h("p", h("strong", options[chosen.rank].text))];
}

function hintChoices({ coach }) {
  const ask = (step, label) =>
    button(
      label,
      closing(() => post("coach/hint", { step })),
    );
  // A lesson asks for one play, which need not be among the engine's best.
  const isFree = !coach.lesson?.isLesson;
  const choices = [
    ask("moves", _("What can move?")),
    isFree && ask("nudge", _("A small hint")),
    ask("best", _("Best play")),
    isFree && ask("top", _("Top plays")),
  ];
  return coach.hints && h("div.choices", choices);
}

function hintTool({ scoreboard }) {
  const onclick = scoreboard.dice
    ? () => openSheet(_("Hint"), hintChoices)
    : () => post("coach/hint", { step: "best" });
  return { label: _("Hint"), icon: BULB, onclick };
}

const paragraphs = (text) => text.split(/\n\s*\n/).map((paragraph) => h("p", paragraph));

/** A lesson is read on its own page before it is tried, since the Table view may have no room for its teaching. */
const readNext = (following) => () => (location.hash = following ? `#/coach/lesson/${following}` : "#/coach");

function afterLesson({ hasDrills, endsTheRules, following }) {
  const next = { label: following ? _("Next lesson") : _("Lessons"), onclick: readNext(following) };
  const game = { label: _("Play the Pi"), onclick: () => (location.hash = "#/coach/play") };
  return [
    hasDrills && { label: _("Drills"), onclick: () => post("coach/drill", { name: hasDrills }) },
    { ...(endsTheRules ? game : next), primary: true },
  ];
}

/** A hint or a verdict is newer than the task, which then moves down to where there is room for it. */
function inLesson(lesson, table) {
  const { title, teaching, stage, text, wrong } = lesson;
  const isLearnt = lesson.isLesson && stage === "right" && table.phase !== "menu";
  const task = stage === "right" ? line("good", text) : text && h("p.instruction", text);
  const triesAgain = wrong && !table.lines.some((each) => each.isHint);
  const isTaskFirst = stage === "right" || triesAgain || table.phase === "illegal" || !table.lines.length;
  const skip = { label: _("Skip this one"), onclick: () => post("coach/skip") };
  return {
    headline: stage === "task" && table.phase !== "illegal" && !table.candidates ? title : null,
    lead: [
      triesAgain && line("warning", _("That was allowed, but it is not the answer. Try again.")),
      isTaskFirst && task,
    ],
    background: [!isTaskFirst && task, paragraphs(teaching)],
    actions: isLearnt ? afterLesson(lesson) : [!lesson.isLesson && stage !== "right" && skip],
    isOnlyWayOn: isLearnt,
    tools: [
      { label: _("Lesson"), icon: BOOK, onclick: () => openSheet(title, lessonSheet) },
      { label: _("Leave"), icon: DOOR, onclick: () => post("coach/stop") },
    ],
  };
}

function lessonSheet({ coach: { lesson } }) {
  if (!lesson?.title) return null;
  const skip = button(_("Skip this one"), closing(readNext(lesson.following)));
  return [
    paragraphs(lesson.teaching),
    lesson.text && h("p.instruction", lesson.text),
    lesson.isLesson && lesson.stage !== "right" && h("div.footer", skip),
  ];
}

export function atTable(parts) {
  const { coach, table } = parts;
  const { lesson, options } = coach;
  if (chosen.step !== table.step || !options?.[chosen.rank]) chosen = { rank: 0, step: table.step };
  // Before the play, an option is drawn as arrows to follow. After a mistake, it is the board as it could have been.
  const isBeforePlay = table.phase === "moving" || table.phase === "illegal";
  const topPlay = isBeforePlay && options ? options[chosen.rank] : null;
  const own = lesson?.title ? inLesson(lesson, table) : {};
  const lessons = { label: _("Lessons"), icon: BOOK, onclick: () => (location.hash = "#/coach") };
  return {
    ...own,
    board: onBoard(parts, topPlay),
    stage: options && !isBeforePlay && new Board().render({ ...options[0], label: options[0].text }),
    lead: [lesson?.finished && line("good", lesson.finished), topPlay && topPlays(options, table.step), own.lead],
    background: [topPlay?.why && h("p.reason", topPlay.why), coach.figures && h("p", coach.figures), own.background],
    actions: [
      coach.reviewable && { label: _("Review"), onclick: () => startReview("review/match") },
      ...(own.actions ?? []),
    ],
    tools: [coach.hints && hintTool(parts), table.isFirstGame && lessons, ...(own.tools ?? [])],
  };
}
