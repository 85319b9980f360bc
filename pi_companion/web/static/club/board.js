// A board drawn with a few paths, so that a television can show dozens. Light's home is at the bottom right.

import { h, range } from "../common/dom.js";

const [BAR, ROW, HEIGHT, MIDDLE] = [25, 5, 11.6, 6.5];
/** Each face's pips, as places in a square of three by three. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** The column and the row's edge of a point in light's numbering. */
function place(point) {
  const column = point > 12 ? point - 13 : 12 - point;
  return { x: column + (column > 5 ? 1.5 : 0.5), edge: point > 12 ? 0 : HEIGHT, inward: point > 12 ? 1 : -1 };
}

function triangles(parity) {
  const triangle = ({ x, edge, inward }) => `M${x - 0.5} ${edge}h1l-.5 ${inward * 4.6}z`;
  return range(12).reduce((path, pair) => path + triangle(place(2 * pair + parity)), "");
}

const POINTS = [triangles(1), triangles(2)];

function piles(counts, side) {
  const onBar = { x: MIDDLE, edge: HEIGHT / 2, inward: side === "light" ? -1 : 1 };
  return counts.flatMap((count, point) =>
    point && count ? { count, ...(point === BAR ? onBar : place(side === "light" ? point : BAR - point)) } : [],
  );
}

function checkers(counts, side) {
  const y = ({ edge, inward }, index) => edge + inward * (index + 0.5);
  const disc = (pile, index) => `M${pile.x - 0.45} ${y(pile, index)}a.45 .45 0 1 0 .9 0a.45 .45 0 1 0-.9 0`;
  const all = piles(counts, side);
  const discs = all.flatMap((pile) => range(Math.min(pile.count, ROW)).map((index) => disc(pile, index)));
  const tall = all.filter((pile) => pile.count > ROW);
  return h(
    "g",
    { class: `of-${side}` },
    h("path", { d: discs.join("") }),
    tall.map((pile) => h("text", { x: pile.x, y: y(pile, ROW - 1) + 0.22 }, pile.count)),
  );
}

const square = (x) => h("rect", { x: x - 0.62, y: HEIGHT / 2 - 0.62, width: 1.24, height: 1.24, rx: 0.22 });

function die(face, index) {
  const x = 9.25 + 1.5 * index;
  const pip = (at) => `M${x + ((at % 3) - 1) * 0.32} ${HEIGHT / 2 + (Math.floor(at / 3) - 1) * 0.32}h0`;
  return h("g.small-die", square(x), h("path", { d: PIPS[face].map(pip).join("") }));
}

const cubeFace = (value) => h("g.small-cube", square(3), h("text", { x: 3, y: HEIGHT / 2 + 0.3 }, value));

/** `position` is { light, dark }, each 26 counts in its own numbering. */
export const smallBoard = ({ checkers: position, dice, cube }, label) =>
  h(
    "svg.small-board",
    { viewBox: `-.3 -.3 13.6 ${HEIGHT + 0.6}`, role: "img", "aria-label": label },
    h("rect.rim", { x: -0.3, y: -0.3, width: 13.6, height: HEIGHT + 0.6, rx: 0.3 }),
    h("path.cloth", { d: `M0 0h6v${HEIGHT}h-6zM7 0h6v${HEIGHT}h-6z` }),
    POINTS.map((d, index) => h("path", { d, class: index ? "even" : "odd" })),
    checkers(position.light, "light"),
    checkers(position.dark, "dark"),
    cube > 1 && cubeFace(cube),
    dice?.map(die),
  );
