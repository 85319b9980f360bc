// The club's television view, and what the director's views share with it.

import { smallBoard } from "./board.js";
import { h } from "../common/dom.js";
import { page } from "../common/link.js";
import { _ } from "../common/words.js";

document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: "club/club.css" }));

const SHOWN_STANDINGS = 24;
const SHOWN_FIXTURES = 16;
const SHOWN_WAITING = 4;
/** With more players than this, the television lists them in smaller type. */
const CROWD = 12;

export const variants = () => ({
  backgammon: _("Backgammon"),
  nackgammon: _("Nackgammon"),
  hypergammon: _("Hypergammon"),
});

export const against = (names) => names.map((name) => name || "…").join(" – ");

export function helpWanted({ online, state }) {
  const reasons = { called: _("Calls the director"), camera: _("The camera is in trouble") };
  return online && state?.help && reasons[state.help];
}

function situation(board) {
  const { online, next, state, awaited } = board;
  if (!online) return _("No contact");
  if (helpWanted(board)) return helpWanted(board);
  if (next) return state?.playing ? _("Next: {players}", { players: against(next) }) : _("Waiting for the players");
  if (state?.phase === "paused") return _("Paused");
  if (state?.playing) return state.last_play;
  if (!awaited) return _("Free");
  return state.phase === "game_over" ? _("Its result has not come") : _("Setting up");
}

/** The players of the match at this board or, if it is free, of the next: dark's line and light's. */
function playerLines({ state, next }) {
  const isCalled = next && !state?.playing;
  const names = isCalled ? next : (state?.playing || state?.club_match) && state.names;
  const light = isCalled ? 1 : state?.light;
  const line = (index, side) =>
    h(
      "p.club-player",
      { class: !isCalled && state?.active === index && "to-act" },
      names && [h("span.club-disc", { class: !isCalled && `of-${side}` }), h("bdi", names[index])],
      names && !isCalled && h("b", state.score[index]),
    );
  return [line(1 - light, "dark"), line(light, "light")];
}

/** Each board's last card, by name. A play changes one of dozens, and the page passes over those that it has already. */
const cards = new Map();

export function boardCard(board) {
  const shown = JSON.stringify([board, page.state.language]);
  if (cards.get(board.name)?.shown !== shown) cards.set(board.name, { shown, card: newCard(board) });
  return cards.get(board.name).card;
}

function newCard(board) {
  const { name, online, state, next } = board;
  const [dark, light] = playerLines(board);
  const idleness = next ? "calling" : "idle";
  return h(
    "section.club-board",
    { key: name, class: helpWanted(board) ? "needs-help" : online ? !state?.playing && idleness : "away" },
    h("h2", name),
    dark,
    state && smallBoard(state, name),
    light,
    h("p.club-situation", situation(board)),
  );
}

export const pairing = ({ names, winner }) => {
  const name = (index) => h(winner === index ? "b" : "span", h("bdi", names[index] || "…"));
  return h("span.club-pairing", name(0), " – ", name(1));
};

export function whereabouts({ names, placed, board, winner, score }) {
  if (winner !== null) return score ? score.join("–") : "✓";
  if (placed) return board ?? _("no device");
  return names.every(Boolean) ? _("waiting") : "";
}

/** What `draw` makes of each round's title and fixtures. */
export function byRound(fixtures, draw) {
  const round = (number) =>
    draw(
      _("Round {number}", { number }),
      fixtures.filter((each) => each.round === number),
    );
  return [...new Set(fixtures.map((each) => each.round))].map(round);
}

const isOver = ({ fixtures }) => fixtures.every((fixture) => fixture.winner !== null);

export function standingsTable({ standings }, most = Infinity) {
  const row = (line) =>
    h("tr", h("td", line.place), h("th", { scope: "row" }, h("bdi", line.name)), h("td", line.won), h("td", line.lost));
  return h(
    "table.club-standings",
    h("thead", h("tr", h("td"), h("td"), h("th", _("Won")), h("th", _("Lost")))),
    h("tbody", standings.slice(0, most).map(row)),
  );
}

export function title(tournament) {
  const { occasion, format, length, variant, standings } = tournament;
  const kind = format === "knockout" ? _("Knockout") : _("Round robin");
  const terms = [kind, _("matches to {length}", { length }), variant !== "backgammon" && variants()[variant]];
  const winners = standings.filter((line) => line.place === 1).map((line) => line.name);
  return [
    h("h1", occasion.event || _("Club night")),
    h("p.note", terms.filter(Boolean).join(" · ")),
    isOver(tournament) && h("p.club-winner", _("First place: {names}", { names: winners.join(", ") })),
  ];
}

export function linkTrouble(link) {
  const troubles = {
    none: _("No broker is set up, so there are no live boards."),
    connecting: _("The broker cannot be reached. Play goes on, and results arrive when it is back."),
    refused: _("The broker refuses the club's password."),
  };
  return troubles[link] && h("p.note", troubles[link]);
}

const fixtureList = (heading, fixtures) => [
  h("h2", heading),
  h(
    "ul.club-fixtures",
    fixtures.map((each) => h("li.club-fixture", pairing(each), h("small", whereabouts(each)))),
  ),
];

/** A knockout shows its draw round the first open match, and a round robin its standings. */
function progress(tournament) {
  const { format, fixtures } = tournament;
  if (format === "knockout" && !isOver(tournament)) {
    const known = fixtures.filter((each) => each.names.some(Boolean));
    const open = known.findIndex((each) => each.winner === null);
    const first = Math.max(0, Math.min(open - SHOWN_WAITING, known.length - SHOWN_FIXTURES));
    return byRound(known.slice(first, first + SHOWN_FIXTURES), fixtureList);
  }
  const waiting = fixtures.filter((each) => each.winner === null && !each.board).slice(0, SHOWN_WAITING);
  return [standingsTable(tournament, SHOWN_STANDINGS), waiting.length > 0 && fixtureList(_("Coming up"), waiting)];
}

/** The boards fill the screen, in about as many columns as make each card a little taller than wide. */
function television({ club: { link, boards, tournament } }) {
  const rows = Math.max(1, Math.round(Math.sqrt(boards.length / 1.7)));
  const grid = `--rows: ${rows}; --columns: ${Math.max(1, Math.ceil(boards.length / rows))}`;
  return h(
    "div.club-tv",
    boards.length > 0 && h("div.club-wall", { style: grid }, boards.map(boardCard)),
    h(
      "aside",
      { class: tournament?.standings.length > CROWD && "crowded" },
      h("header", tournament ? title(tournament) : h("h1", _("Club night"))),
      link !== "none" && linkTrouble(link),
      tournament && progress(tournament),
    ),
  );
}

export const views = [
  { path: "tv", label: () => _("Television"), icon: "M3 5h18v12H3zM8 21h8M12 17v4", render: television },
];
