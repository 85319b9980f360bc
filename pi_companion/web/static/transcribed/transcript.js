// One transcript: the video and the form of the item on show, with the doubts and the game around it.

import { h } from "../common/dom.js";
import { ask, get, page, redrawing, showError } from "../common/link.js";
import { closeSheet, openSheet } from "../common/sheet.js";
import { itemCard } from "./item.js";
import { player } from "./player.js";
import { deleteTranscript, heading, headingFields, inDoubt, subtitle, title } from "./summary.js";
import { ICONS, button, card, choice, field, form, icon, line } from "../common/widgets.js";
import { _ } from "../common/words.js";

/** The last answer stays on show until the next has come, so the page keeps its height and its scrolling. */
let place = null;
let asked = null;
let isSending = false;

const hashOf = (number, { game, item }) => `#/videos/${number}/${game}/${item}`;
const requestOf = (number, game, item, changes) => [number, game, item, changes, page.state.language].join();
const go = (to) => location.replace(hashOf(place.number, to));
const storageKey = (number) => `place in transcript ${number}`;

function show(answer, changes) {
  const { number, game, item } = answer;
  place = answer;
  asked = requestOf(number, game, item, changes);
  if (location.hash.split("/")[2] !== String(number)) return;
  sessionStorage[storageKey(number)] = JSON.stringify([answer.made, game, item]);
  history.replaceState(null, "", hashOf(number, answer));
}

async function placeLeftOrFirstDoubt(number) {
  const first = await get(`transcripts/${number}/0/0`);
  const [made, game, item] = JSON.parse(sessionStorage[storageKey(number)] ?? "[]");
  return game && made === first.made ? get(`transcripts/${number}/${game}/${item}`) : first;
}

function load(number, game, item) {
  const { changes } = page.state.parts.transcribed;
  const request = requestOf(number, game, item, changes);
  if (request === asked || isSending) return;
  asked = request;
  const answer = game ? get(`transcripts/${number}/${game}/${item}`) : placeLeftOrFirstDoubt(number);
  const arrive = redrawing((found) => request === asked && show(found, changes));
  answer.then(arrive, (error) => {
    // The address goes back to what is on show, so that the same step can be tried again.
    if (place?.number === number) arrive(place);
    showError(error);
  });
}

async function correct(change, values = {}) {
  if (isSending) return false;
  const { number, revision, game, item } = place;
  isSending = true;
  const answer = await ask("transcripts/correct", {
    transcript: number,
    revision,
    game,
    item,
    change: { change, ...values },
  });
  isSending = false;
  if (answer) show(answer, answer.changes);
  page.redraw();
  return Boolean(answer);
}

function neighbour(by) {
  const { game, item, itemCounts } = place;
  if (item + by >= 1 && item + by <= itemCounts[game - 1]) return { game, item: item + by };
  const count = itemCounts[game - 1 + by];
  return count && { game: game + by, item: by > 0 ? 1 : count };
}

function step(path, label, by) {
  const to = neighbour(by);
  return button(icon(path), () => go(to), { "aria-label": label, title: label, disabled: !to });
}

function nextDoubt() {
  const isLater = ({ game, item }) => game > place.game || (game === place.game && item > place.item);
  return place.doubts.find(isLater) ?? place.doubts[0];
}

const download = (kind) =>
  h("a.button", { class: kind, href: `api/transcripts/${place.number}.mat`, download: true }, _("Download .mat"));

function header() {
  const { doubts, canUndo } = place;
  return h(
    "header",
    h("a.back", { href: "#/videos", "aria-label": _("Back") }, icon(ICONS.back)),
    h("div", h("strong", title(place)), h("p.note", { role: "status" }, inDoubt(doubts.length))),
    button(icon(ICONS.undo), () => correct("undo"), { "aria-label": _("Undo"), title: _("Undo"), disabled: !canUndo }),
    doubts.length ? button(_("Next doubt"), () => go(nextDoubt())) : download("main"),
  );
}

function doubtList() {
  const row = (doubt) => h("li", h("a", { href: hashOf(place.number, doubt) }, h("strong", doubt.title), doubt.text));
  return place.doubts.length > 0 && card(inDoubt(place.doubts.length), h("ul.matches", place.doubts.map(row)));
}

function gameCard() {
  const { game, item, itemCounts, rows, players, lie } = place;
  const games = itemCounts.map((_count, index) => [index + 1, _("Game {number}", { number: index + 1 })]);
  const open = (at) => {
    go({ game, item: at });
    document.querySelector(".transcript").scrollIntoView();
  };
  const row = ({ roll, text, inDoubt: isInDoubt }, index) =>
    h(
      "li",
      button([roll && h("b", roll), text, isInDoubt && h("mark", "!")], () => open(index + 1), {
        "aria-current": index + 1 === item && "step",
      }),
    );
  const orient = (homes_on_right, light_at_bottom) => () => correct("lie", { homes_on_right, light_at_bottom });
  return card(
    null,
    field(
      _("Game"),
      choice({ key: game, onchange: (event) => go({ game: event.target.value, item: 1 }) }, games, game),
    ),
    h("ol.turns", rows.map(row)),
    h("p.note", _("{light} has the light checkers in this game.", players)),
    h(
      "div.actions.chips",
      button(_("Swap the players"), () => correct("swapplayers")),
      button(_("Mirror the drawn board"), orient(!lie.homesOnRight, lie.lightAtBottom)),
      button(_("Turn the drawn board"), orient(!lie.homesOnRight, !lie.lightAtBottom)),
      button(_("Add a game after this"), () => correct("addgame")),
      itemCounts.length > 1 && button(_("Remove this game"), () => correct("removegame")),
    ),
  );
}

/** Scrolls the list of turns, and not the page, to the item on show. */
function revealRow() {
  const row = document.querySelector(".transcript .turns [aria-current]");
  const list = row?.closest(".turns");
  if (!row || list.dataset.shows === asked) return;
  list.dataset.shows = asked;
  const [inner, outer] = [row, list].map((element) => element.getBoundingClientRect());
  if (inner.top < outer.top || inner.bottom > outer.bottom) list.scrollTop += inner.top - outer.top - outer.height / 3;
}

function headingForm() {
  const save = async (values) => (await correct("heading", heading(values))) && closeSheet();
  const fields = headingFields([_("First player"), _("Second player")], place.names, place.length);
  return form(save, fields, h("button.primary", _("Save")));
}

function matchCard() {
  return card(
    subtitle(place),
    h("p.note", place.files.join(", ")),
    place.damaged.map((file) => line("warning", _("{file} is cut off or damaged, so turns may be missing.", { file }))),
    h(
      "div.actions",
      download(),
      button(_("Names and length"), () => openSheet(_("Names and length"), headingForm)),
      button(_("Delete"), () => deleteTranscript(place.number)),
    ),
  );
}

addEventListener("hashchange", () => {
  if (location.hash.split("/")[2] !== String(place?.number)) place = asked = null;
});

export function transcriptView(number, game, item) {
  load(number, game, item);
  if (place?.number !== number) return h("div.narrow", h("a.button", { href: "#/videos" }, _("Transcribed videos")));
  queueMicrotask(revealRow);
  const steps = [step(ICONS.back, _("Previous"), -1), step(ICONS.plain, _("Next"), 1)];
  return h(
    "div.transcript.videos",
    header(),
    player(place),
    itemCard(place, correct, steps),
    h("div.around", doubtList(), gameCard(), matchCard()),
  );
}
