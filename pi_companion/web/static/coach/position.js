// #/coach/position: a position from a photograph or the table's camera, with its IDs and a hint, or as a new lesson.

import { Board } from "../board/board.js";
import { cubeTable, playList } from "./advice.js";
import { backToCoach } from "./lessons.js";
import { fileInput } from "./upload.js";
import { h, range } from "../common/dom.js";
import { BAR, OFF, other } from "../board/geometry.js";
import { ask, page, post, redrawing } from "../common/link.js";
import { button, card, choice, field, form, line, tick } from "../common/widgets.js";
import { _ } from "../common/words.js";

const MAX_PHOTO_MEGABYTES = 20;
const board = new Board();

/** The position in hand, or null before one is read. `answer` is the board on which a teacher plays the answer. */
let draft = null;
let isReading = false;

const cornerOf = ({ homesOnRight, lightAtBottom }) => `${lightAtBottom ? "bottom" : "top"}-${homesOnRight ? "right" : "left"}`;
const lieOf = (corner) => ({ homesOnRight: corner.endsWith("right"), lightAtBottom: corner.startsWith("bottom"), bar: true });
const roll = () => (draft.dice.every(Boolean) ? draft.dice : null);

function situation() {
  const { checkers, onRoll, length, score, crawford } = draft;
  const [cube, owner] = draft.cube.split(" ");
  return { checkers, on_roll: onRoll, dice: roll(), cube: Number(cube), cube_owner: owner ?? null, length, score, crawford };
}

async function read(path, body) {
  redrawing(() => (isReading = true))();
  const reading = await ask(path, body);
  redrawing(() => (isReading = false))();
  return reading;
}

/** A first guess at light's corner: the one that leaves the two sides the least way to go. */
function likeliestCorner({ checkers }) {
  const pips = (counts) => counts.reduce((sum, count, point) => sum + count * point, 0);
  const both = (corner) => pips(checkers[corner].light) + pips(checkers[corner].dark);
  return Object.keys(checkers).toSorted((one, another) => both(one) - both(another))[0];
}

async function begin(path, body, corner) {
  const reading = await read(path, body);
  if (!reading) return;
  draft = { reading, onRoll: "light", dice: reading.dice ?? [0, 0], cube: "1", length: 0, score: [0, 0], crawford: false };
  change(() => turnTo(corner ?? likeliestCorner(reading)))();
}

function turnTo(corner) {
  Object.assign(draft, { corner, checkers: structuredClone(draft.reading.checkers[corner]) });
}

/** A handler that changes the position, which makes any hint or answer void. */
const change = (edit) =>
  redrawing((...given) => {
    edit(...given);
    Object.assign(draft, { hint: null, answer: null, drawn: 0 });
  });

function move(checkers, side, start, end) {
  const [own, others] = [checkers[side], checkers[other(side)]];
  own[start] -= 1;
  own[end] += 1;
  if (end !== OFF && end !== BAR && others[BAR - end] === 1) {
    others[BAR - end] = 0;
    others[BAR] += 1;
  }
}

function source() {
  const fromCamera = () => begin("coach/position/camera", {}, cornerOf(page.state.parts.scoreboard.lie));
  const fromPhoto = (file) => begin("coach/position/photo", file);
  return card(
    _("Read a position"),
    isReading && line("plain", _("Reading the picture…")),
    button(_("Use the table's camera"), fromCamera, { class: !draft && "primary", disabled: isReading }),
    field(_("Or take or choose a photograph"), fileInput(fromPhoto, MAX_PHOTO_MEGABYTES, { accept: "image/*" })),
  );
}

function matchFields() {
  const number = (label, value, set) =>
    field(label, h("input", { type: "number", min: 0, max: 999, value, onchange: change((event) => set(Number(event.target.value))) }));
  const owned = (value) => [
    [`${value} light`, _("Light owns it, at {value}", { value })],
    [`${value} dark`, _("Dark owns it, at {value}", { value })],
  ];
  const cubes = [["1", _("In the middle")], ...[2, 4, 8].flatMap(owned)];
  return h(
    "details",
    h("summary", _("Cube and score")),
    field(_("Cube"), choice({ onchange: change((event) => (draft.cube = event.target.value)) }, cubes, draft.cube)),
    number(_("Match length, or 0 for money play"), draft.length, (value) => (draft.length = value)),
    draft.length > 0 && [
      h(
        "div.pair",
        number(_("Light's score"), draft.score[0], (value) => (draft.score[0] = value)),
        number(_("Dark's score"), draft.score[1], (value) => (draft.score[1] = value)),
      ),
      tick(_("This is the Crawford game"), { checked: draft.crawford, onchange: change((event) => (draft.crawford = event.target.checked)) }),
    ],
  );
}

async function askForHint() {
  const asked = draft;
  const wanted = JSON.stringify(situation());
  const hint = await ask("coach/position/hint", situation());
  if (asked === draft && wanted === JSON.stringify(situation())) redrawing(() => (draft.hint = hint))();
  if (hint) scrollTo(0, 0);
}

function description() {
  const corners = {
    "bottom-right": _("Bottom right"),
    "bottom-left": _("Bottom left"),
    "top-right": _("Top right"),
    "top-left": _("Top left"),
  };
  const faces = [[0, _("Not rolled")], ...range(6).map((face) => [face + 1, face + 1])];
  const die = (label, index) =>
    field(label, choice({ onchange: change((event) => (draft.dice[index] = Number(event.target.value))) }, faces, draft.dice[index]));
  const sides = { light: _("Light"), dark: _("Dark") };
  const teach = redrawing(() => Object.assign(draft, { hint: null, answer: structuredClone(draft.checkers) }));
  return card(
    null,
    draft.reading.sure ? h("p.note", _("Drag any checker that was misread.")) : line("warning", _("Part of the picture was unclear. Check the board, and drag any checker that was misread.")),
    h(
      "div.two",
      field(_("Who is to play?"), choice({ onchange: change((event) => (draft.onRoll = event.target.value)) }, sides, draft.onRoll)),
      field(_("Light's home board"), choice({ onchange: change((event) => turnTo(event.target.value)) }, corners, draft.corner)),
      [_("First die"), _("Second die")].map(die),
    ),
    matchFields(),
    h("div.actions", button(_("Get a hint"), askForHint, { class: "primary" }), button(_("Make a lesson"), teach)),
  );
}

function advice({ plays, cube, xgid, gnuId, engine, notation, lacksCheckers }) {
  const shown = plays[draft.drawn];
  return card(
    _("Hint from {engine}.", { engine }),
    lacksCheckers && line("warning", _("Some checkers were not seen, and count as borne off. Drag them back if they are on the board.")),
    cube && [line("good", [cube.verdict && _("Best: {choice}.", { choice: cube.verdict }), cube.why].filter(Boolean).join(" ")), cube.equities && cubeTable(cube.equities)],
    shown && h("p", shown.why),
    shown?.text && playList(plays, draft.drawn, redrawing((index) => (draft.drawn = index)), notation),
    field("XGID", h("input", { readonly: true, value: xgid, onfocus: (event) => event.target.select() })),
    field("GNU ID", h("input", { readonly: true, value: gnuId, onfocus: (event) => event.target.select() })),
  );
}

function lessonForm({ pupil, pupils }) {
  const readAnswer = async () => {
    const reading = await read("coach/position/camera");
    if (reading) redrawing(() => (draft.answer = reading.checkers[draft.corner]))();
  };
  const save = async ({ cube, ...words }) => {
    if (!(await post("coach/position/lesson", { situation: situation(), answer: cube ?? draft.answer, ...words }))) return;
    draft = null;
    location.hash = "#/coach";
  };
  const cubeAnswers = { double: _("double"), "no double": _("no double"), take: _("take"), pass: _("pass") };
  const playing = () => [
    h("p", _("Play the answer on the real board and press the button, or drag the checkers here.")),
    button(_("Read the answer"), readAnswer, { disabled: isReading }),
  ];
  return card(
    _("Make a lesson"),
    form(
      save,
      roll() ? playing() : field(_("With no dice, the answer is a cube action"), choice({ name: "cube" }, cubeAnswers)),
      field(_("Title"), h("input", { name: "title", required: true, maxlength: 60, autocomplete: "off" })),
      field(_("A sentence for the pupil"), h("input", { name: "sentence", maxlength: 1000, autocomplete: "off" })),
      field(_("Pupil"), choice({ name: "pupil" }, pupils, pupil)),
      h("div.actions", h("button.primary", _("Give the lesson")), button(_("Cancel"), change(() => {}))),
    ),
  );
}

export function positionView(learner) {
  if (!draft) return h("div.narrow", backToCoach(), source());
  const { checkers, answer, hint, onRoll, corner } = draft;
  const onMove = answer ? (...step) => move(answer, ...step) : change((...step) => move(checkers, ...step));
  const arrows = hint?.plays?.[draft.drawn]?.arrows ?? [];
  const drawn = { checkers: answer ?? checkers, player: onRoll, numberedBy: onRoll, dice: roll(), arrows, todo: true, onMove };
  return h(
    "div",
    backToCoach(),
    h(
      "div.columns.even.decision",
      h("div.position", board.render({ ...drawn, lie: lieOf(corner) })),
      h("div", hint && advice(hint), answer ? lessonForm(learner) : [description(), source()]),
    ),
  );
}
