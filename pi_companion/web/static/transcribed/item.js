// One item of a transcript: its drawn board, and the form that corrects it or puts something before it.

import { Board } from "../board/board.js";
import { h, range } from "../common/dom.js";
import { BAR, OFF, other } from "../board/geometry.js";
import { get, redrawing, showError } from "../common/link.js";
import { button, choice, field, form, line, tick } from "../common/widgets.js";
import { _ } from "../common/words.js";

const ROLLS = range(6).flatMap((high) => range(high + 1).map((low) => `${high + 1}-${low + 1}`));
const ANOTHER_PLAY = "?";
const NO_CHOICE = "-";

const board = new Board();
/** What has been entered and not saved. `inserting` is the kind of what is being put before the item, if anything. */
let draft = { key: null };

function startDraft(key, { shown }, inserting = null) {
  const player = inserting ? shown.onRoll : shown.player;
  const turn = inserting ? { roll: "", play: null } : { roll: shown.roll, play: shown.play };
  draft = { key, inserting, player, ...turn };
}

const diceOf = (roll) => roll.split("-").map(Number);

/** The server says what the entered play leaves, and which plays are legal. Its last answer stays until the next. */
function preview({ number, game, item }) {
  const [mine, [high, low]] = [draft, diceOf(draft.roll)];
  const query = new URLSearchParams({ player: draft.player, high, low, play: draft.play ?? "" });
  const path = `transcripts/${number}/${game}/${item}/draft?${query}`;
  if (path !== draft.asked) {
    draft.asked = path;
    get(path).then(
      redrawing((answer) => mine.asked === path && (mine.preview = answer)),
      showError,
    );
  }
  return draft.preview;
}

function addMove(side, start, end) {
  if (side !== draft.player) return;
  const name = (point) => ({ [BAR]: "bar", [OFF]: "off" })[point] ?? point;
  draft.play = `${draft.play} ${name(start)}/${name(end)}`.trim();
}

function moveChecker(shown, side, start, end) {
  draft.checkers ??= structuredClone(shown.board.checkers);
  draft.checkers[side][start] -= 1;
  draft.checkers[side][end] += 1;
}

/** The legal plays and, where the recorded one is illegal, that too. Any other play is written, or made on the board. */
function playPicker(seen, isWritten) {
  const { play, roll } = draft;
  const current = play === null || isWritten ? [] : [seen?.play ?? play];
  const plays = [...new Set([...(seen?.plays ?? []), ...current])].map((each) => [each, each || _("No move")]);
  const options = [play === null && [NO_CHOICE, "…"], ...plays, roll && [ANOTHER_PLAY, _("Another play…")]];
  const onchange = redrawing(({ target: { value } }) => {
    draft.isWritten = value === ANOTHER_PLAY;
    if (draft.isWritten) draft.play = "";
    else if (value !== NO_CHOICE) draft.play = value;
  });
  const picked = isWritten ? ANOTHER_PLAY : (current[0] ?? NO_CHOICE);
  return field(_("What was played?"), choice({ key: options.join(), onchange }, options.filter(Boolean), picked));
}

function writtenPlay() {
  const oninput = redrawing((event) => (draft.play = event.target.value));
  const input = h("input", { value: draft.play, oninput, autocomplete: "off", maxlength: 200 });
  return field(_("Write the play, or move the checkers above"), input);
}

function turnEditor(place, correct) {
  const { shown, players } = place;
  const seen = draft.roll ? preview(place) : null;
  const { inserting, player, roll, play, isWritten } = draft;
  const isChanged = Boolean(inserting) || roll !== shown.roll || play !== shown.play;
  const problem = isChanged && play !== null && seen?.problem;
  const pickRoll = redrawing((event) => (draft.roll = event.target.value));
  const pickPlayer = redrawing((event) => (draft.player = event.target.value));
  const rolls = [...(roll ? [] : [["", "…"]]), ...ROLLS.map((each) => [each, each])];
  const drawn = seen && { checkers: seen.checkers, arrows: seen.arrows };
  return {
    board: { ...drawn, player, dice: roll && diceOf(roll), onMove: isWritten && addMove },
    isLarge: isWritten,
    heading: _("A turn of {name} goes in before this.", { name: players[player] }),
    fields: [
      inserting && shown.isOpening && field(_("Who began?"), choice({ onchange: pickPlayer }, players, player)),
      h(
        "div.roll-and-play",
        field(_("Dice"), choice({ key: rolls.length, onchange: pickRoll }, rolls, roll)),
        playPicker(seen, isWritten),
      ),
      isWritten && writtenPlay(),
      problem && tick(_("The play was illegal, and it stood."), { name: "illegal", key: `${roll} ${play}` }),
      problem && line("bad", problem),
    ],
    isChanged,
    isIncomplete: !roll || play === null,
    save: ({ illegal }) => correct("turn", { player, dice: diceOf(roll), play, illegal: Boolean(illegal) }),
  };
}

function doubleEditor({ shown, players, length }, correct) {
  const beavers = length ? {} : { beaver: _("Beaver"), raccoon: _("Beaver and raccoon") };
  const answers = { take: _("Take"), pass: _("Pass"), ...beavers };
  const answer = draft.answer ?? (!draft.inserting && shown.answer in answers ? shown.answer : "take");
  const onchange = redrawing((event) => (draft.answer = event.target.value));
  const question = _("How did {name} answer?", { name: players[other(shown.onRoll)] });
  return {
    heading: _("A double by {name} goes in before this.", { name: players[shown.onRoll] }),
    fields: [
      field(question, choice({ onchange }, answers, answer)),
      answer === "pass" && (draft.inserting || shown.answer !== "pass") && shown.hasLater && nextGameNote(),
    ],
    isChanged: answer !== shown.answer,
    save: () => correct("double", { answer }),
  };
}

const nextGameNote = () => h("p.note", _("The later turns become the next game."));

function resultEditor({ shown, endings }, correct) {
  const stored = String((!draft.inserting && shown.stops ? shown.ending : null) ?? "");
  const ending = draft.ending ?? stored;
  const onchange = redrawing((event) => (draft.ending = event.target.value));
  const options = [["", _("The game is unfinished.")], ...endings.entries()];
  return {
    heading: _("The game ends before this."),
    fields: [field(_("How did it end?"), choice({ onchange }, options, ending)), draft.inserting && nextGameNote()],
    isChanged: ending !== stored,
    save: () => correct("result", { ending: ending ? Number(ending) : null }),
  };
}

function positionEditor({ shown }, correct) {
  const { checkers } = draft;
  return {
    board: { checkers: checkers ?? shown.board.checkers, onMove: (...move) => moveChecker(shown, ...move) },
    isLarge: true,
    fields: h("p.note", _("Move the checkers here until they match the real board.")),
    isChanged: Boolean(checkers),
    save: () => (checkers ? correct("board", checkers) : correct("confirm")),
  };
}

function editorOf(place, correct) {
  const { shown } = place;
  const kind = draft.inserting ?? shown.kind;
  if (kind === "result" && !draft.inserting && !shown.stops) {
    return { fields: h("p.note", _("To change this result, correct the turn or the double before it.")) };
  }
  const editor = { turn: turnEditor, double: doubleEditor, result: resultEditor, position: positionEditor }[kind];
  return editor ? editor(place, correct) : { save: () => correct("confirm") };
}

function otherChanges(place, correct) {
  const { shown, game, itemCounts } = place;
  const insert = (label, kind) =>
    button(
      label,
      redrawing(() => startDraft(draft.key, place, kind)),
    );
  const remove = (label) => button(label, () => correct("remove"));
  return h(
    "div.actions.chips",
    shown.canInsert && insert(_("Insert a turn"), "turn"),
    shown.canInsert && shown.canDouble && insert(_("Insert a double"), "double"),
    shown.canInsert && shown.hasLater && insert(_("End the game here"), "result"),
    !["result", "unread"].includes(shown.kind) && remove(_("Remove this")),
    shown.stops && shown.canInsert && game < itemCounts.length && remove(_("Join with the next game")),
  );
}

/** `send(change, values)` posts a correction. `steps` are the buttons to the items before and after. */
export function itemCard(place, send, [previous, next]) {
  const { number, revision, game, item, shown, lie } = place;
  const key = [number, revision, game, item].join();
  if (key !== draft.key) startDraft(key, place);
  const { inserting } = draft;
  const editor = editorOf(place, (change, values) => send(change, inserting ? { ...values, insert: true } : values));
  const insertLabel = inserting === "result" ? _("End the game here") : _("Insert");
  const label = inserting ? insertLabel : editor.isChanged ? _("Save") : _("This is right");
  const canSave = editor.save && !editor.isIncomplete && (inserting || editor.isChanged || shown.isOpen);
  const cancel = button(
    _("Cancel"),
    redrawing(() => startDraft(key, place)),
  );
  const drawn = { ...(inserting ? shown.boardBefore : shown.board), ...editor.board, lie, label: shown.text };
  return h(
    "section.card.item",
    h(
      "div.seen",
      { class: editor.isLarge && "large" },
      h(
        "div.said-of-it",
        { "aria-live": "polite" },
        h("h1", shown.title),
        inserting && h("p.inserting", editor.heading),
        h("p", { class: inserting && "note" }, shown.text),
        !inserting && shown.marks.map((mark) => line("warning", mark)),
      ),
      board.render(drawn),
    ),
    form(
      editor.save ?? (() => {}),
      h("div", { key: `${key} ${inserting}` }, editor.fields),
      h(
        "div.actions.steps",
        inserting ? cancel : previous,
        // A new button for each item takes no tap at first, so a double tap cannot settle a doubt that nobody saw.
        h("button.primary", { key, disabled: !canSave }, label),
        !inserting && next,
      ),
    ),
    !inserting && otherChanges(place, send),
  );
}
