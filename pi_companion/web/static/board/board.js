// A drawn board.

import { h, range } from "../common/dom.js";
import { BAR, Geometry, OFF, ROW, SIDES, other } from "./geometry.js";
import { Hands } from "./hands.js";
import { page } from "../common/link.js";
import { arrow, at, checker, cube, dice, fix, surface, way } from "./pieces.js";
import { prefers } from "../common/preferences.js";

const USUAL_LIE = { homesOnRight: true, lightAtBottom: true, grid: false, bar: true };
const SHOWN_ON_BAR = 3;

/** The board as it lies on this table, from the side that this phone has chosen. */
export const geometry = () => new Geometry(page.state.parts.scoreboard?.lie ?? USUAL_LIE, prefers("turned"));

/** Draws positions. Keep one for each place on the page, and its checkers glide from one position to the next. */
export class Board {
  #piles = null;
  #hands = new Hands();

  /**
   * checkers: { light, dark }, each 26 counts.   player: whose dice these are.   dice, cube, label.
   * numberedBy: whose point numbers to show, or null for none.   wayOf: whose way home to show.
   * fixes: [{ point, light, dark }], the checkers to add to light's points.   turn: a lifted checker drops when it changes.
   * arrows: [{ side, start, end, hits }], already made unless `todo`.   marks: [{ side, point }].
   * lie: how the board lies, if not as on this table.
   * onMove(side, start, end): lets people move the checkers.
   */
  render({
    checkers,
    player = "light",
    numberedBy = player,
    arrows = [],
    marks = [],
    fixes = [],
    todo,
    tone,
    label,
    onMove,
    ...things
  }) {
    const lie = things.lie ? new Geometry(things.lie) : geometry();
    const { x, y, width, height } = lie.frame;
    this.#follow(checkers);
    const hands = this.#hands.on(lie, checkers, player, onMove, things.turn);
    const spot = (side, point, index) => lie.spot(side, point, slot(checkers, player, side, point, index));
    return h(
      "svg.board",
      {
        class: tone,
        viewBox: `${x} ${y} ${width} ${height}`,
        role: onMove ? "group" : "img",
        "aria-label": label,
        ...hands.attrs,
      },
      surface(lie, numberedBy),
      things.wayOf && way(lie, things.wayOf, Boolean(numberedBy)),
      h(
        "g",
        marks.map(({ side, point }) => h("rect.mark", { ...lie.area(side, point), rx: 14 })),
      ),
      h("g", hands.places),
      h(
        "g",
        { "aria-hidden": "true" },
        SIDES.map((side) => this.#checkers(side, spot, hands.held)),
      ),
      h(
        "g",
        { "aria-hidden": "true" },
        SIDES.map((side) => counts(side, checkers, player, spot)),
      ),
      h(
        "g",
        fixes.map((each) => fix(lie, each)),
      ),
      things.cube && cube(lie, things.cube),
      things.dice && dice(lie, player, things.dice),
      h("g", { class: todo && "todo" }, drawn(arrows, checkers, spot, todo)),
      hands.held?.spot && checker(hands.held.side, { class: "carried", style: at(hands.held.spot) }),
    );
  }

  /** Brings the piles into line with these counts, and moves as few checkers as it can. */
  #follow(checkers) {
    const total = checkers.light.reduce((sum, count) => sum + count);
    const first = this.#piles?.light.flat().length !== total;
    if (first) this.#piles = Object.fromEntries(SIDES.map((side) => [side, range(BAR + 1).map(() => [])]));
    for (const side of SIDES) {
      const piles = this.#piles[side];
      const loose = first ? range(total) : piles.flatMap((pile, point) => pile.splice(checkers[side][point]));
      piles.forEach((pile, point) => pile.push(...loose.splice(0, checkers[side][point] - pile.length)));
    }
  }

  #checkers(side, spot, held) {
    const all = [];
    this.#piles[side].forEach((pile, point) =>
      pile.forEach((id, index) => {
        const lifted = held?.side === side && held.point === point && index === pile.length - 1;
        const looks = [point === OFF && "off", lifted && (held.spot ? "away" : "lifted")].filter(Boolean).join(" ");
        all[id] = checker(side, {
          class: looks,
          style: at(held?.spot && lifted ? held.spot : spot(side, point, index)),
        });
      }),
    );
    return all;
  }
}

/** Where both sides stand on one point, the mover's checkers come after the other's, and each side gets some room. */
function room(checkers, player, side, point) {
  if (point === OFF || point === BAR) return { first: 0, size: point === BAR ? SHOWN_ON_BAR : Infinity };
  const others = Math.min(checkers[other(side)][BAR - point], 3);
  return side === player ? { first: others, size: ROW - others } : { first: 0, size: others ? 3 : ROW };
}

function slot(checkers, player, side, point, index) {
  const { first, size } = room(checkers, player, side, point);
  return first + Math.min(Math.max(index, 0), size - 1);
}

function counts(side, checkers, player, spot) {
  return checkers[side].flatMap((count, point) =>
    count > room(checkers, player, side, point).size
      ? h("text.count", { class: side, ...spot(side, point, count) }, count)
      : [],
  );
}

/** An arrow joins a checker and the empty spot that it left or is to fill. */
function drawn(arrows, checkers, spot, todo) {
  const used = {};
  const next = (side, point, filled) => {
    const key = `${side} ${point} ${filled}`;
    const taken = used[key] ?? 0;
    used[key] = taken + 1;
    return spot(side, point, checkers[side][point] + (filled ? -1 - taken : taken));
  };
  return arrows.map(({ side, start, end, hits }) => arrow(next(side, start, todo), next(side, end, !todo), hits));
}
