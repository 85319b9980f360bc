// The board's surface and the things that lie on it, as SVG.

import { h, range } from "../common/dom.js";
import { BAND, BAR, CELL, EDGE, GRID_PITCH, HEIGHT, ROW, SIDES, TRAY } from "./geometry.js";
import { _ } from "../common/words.js";

const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };
const ARROW_HEAD = 44;

export const at = ({ x, y }) => `transform: translate(${x}px, ${y}px)`;

/** Points are numbered from the side of `numberedBy`, or not at all if that is null. */
export function surface(geometry, numberedBy) {
  const { width, bar, grid, tray, frame } = geometry;
  const points = range(24).map((index) => {
    const { x, column, bottom } = geometry.point(numberedBy ?? "light", index + 1);
    const [base, inwards] = bottom ? [HEIGHT, -1] : [0, 1];
    const shade = (step) => ((column + step + bottom) % 2 ? "pale" : "deep");
    const cell = (step) => {
      const y = base + inwards * (step + 0.5) * GRID_PITCH - GRID_PITCH / 2;
      return h("rect.cell", { class: shade(0), x: x - CELL / 2, y, width: CELL, height: GRID_PITCH });
    };
    const triangle = `M${x - 48} ${base}L${x} ${base + inwards * 4.6 * CELL}L${x + 48} ${base}z`;
    return [
      grid ? range(ROW).map(cell) : h("path.point", { class: shade(0), d: triangle }),
      numberedBy && h("text.number", { x, y: base - (inwards * EDGE.y) / 2 }, index + 1),
    ];
  });
  return h(
    "g",
    { class: grid && "grid", "aria-hidden": "true" },
    h("rect.wood", { ...frame, rx: 30 }),
    h("rect.felt", { width, height: HEIGHT, rx: 6 }),
    h("rect.well", { x: tray, width: TRAY, height: HEIGHT, rx: 10 }),
    points,
    h("rect.bar", { x: 6 * CELL - (bar ? 0 : 3), y: 0, width: bar || 6, height: HEIGHT }),
    !bar && h("rect.band", { y: (HEIGHT - BAND) / 2, width, height: BAND }),
    h("text.label", { transform: `translate(${width / 2} ${HEIGHT / 2}) rotate(${bar ? -90 : 0})` }, _("Bar")),
  );
}

/** The way that a side's checkers go, drawn round the rim from its farthest point to its home. */
export function way(geometry, side, hasNumbers) {
  const rimY = (point) => (geometry.point(side, point).bottom ? HEIGHT + EDGE.y / 2 : -EDGE.y / 2);
  const x = (point) => geometry.point(side, point).x;
  const homewards = Math.sign(x(1) - x(12));
  const turnX = x(12) - (homewards * (CELL + EDGE.x)) / 2;
  const size = hasNumbers ? 9 : 15;
  const chevron = (point) => {
    const ahead = point > 12 ? -homewards : homewards;
    const between = (x(point) + x(point - 1)) / 2 - (point === 7 && !hasNumbers ? 2 * ahead * size : 0);
    return `M${between - ahead * size} ${rimY(point) - 1.2 * size}l${2 * ahead * size} ${1.2 * size}l${-2 * ahead * size} ${1.2 * size}`;
  };
  const track = `M${x(24)} ${rimY(24)}H${turnX}V${rimY(12)}H${(x(7) + x(6)) / 2 - homewards * size}`;
  const chevrons = (hasNumbers ? [23, 21, 19, 17, 15, 11, 9, 7, 5, 3] : [23, 19, 15, 11, 7]).map(chevron).join("");
  const d = hasNumbers ? chevrons : track + chevrons;
  const home = { x: Math.min(x(1), x(6)) - CELL / 2, y: rimY(1) - 25, width: 6 * CELL, height: 50, rx: 25 };
  return h(
    "g.way",
    { class: `${side} ${hasNumbers ? "slim" : ""}`, "aria-hidden": "true" },
    h("path", { d }),
    !hasNumbers && [h("rect", home), h("text", { x: home.x + home.width / 2, y: rimY(1) }, _("Home"))],
  );
}

/** A marked point of light's, with how many checkers of each colour to add to it or take away. */
export function fix(geometry, change) {
  const area = geometry.area("light", change.point);
  const isTop = change.point !== BAR && area.y === 0;
  const tip = change.point === BAR ? HEIGHT / 2 : HEIGHT / 2 + (isTop ? -60 : 60);
  const badge = (side, index) => {
    const spot = { x: area.x + area.width / 2, y: tip + (isTop ? -1 : 1) * index * 80 };
    const text = change[side] > 0 ? `+${change[side]}` : `−${-change[side]}`;
    return h(
      "g.badge",
      { class: side, style: at(spot) },
      h("rect", { x: -48, y: -36, width: 96, height: 72, rx: 14 }),
      h("text", text),
    );
  };
  return h("g.fix", h("rect.mark", { ...area, rx: 14 }), SIDES.filter((side) => change[side]).map(badge));
}

export function checker(side, attrs) {
  return h(
    "g.checker",
    { ...attrs, class: `${side} ${attrs.class ?? ""}`, "data-side": side },
    h("circle.shadow", { r: 47, cx: 2, cy: 5 }),
    h("circle.face", { r: 46 }),
    h("circle.groove", { r: 30 }),
    h("rect.slab", { x: -45, y: -10, width: 90, height: 20, rx: 6 }),
  );
}

/** A die that is 84 wide, with its middle at the origin. */
export function die(side, value, attrs = {}) {
  const pip = (place) => h("circle", { cx: ((place % 3) - 1) * 22, cy: (Math.floor(place / 3) - 1) * 22, r: 8 });
  return h(
    "g.die",
    { ...attrs, class: side },
    h("rect", { x: -42, y: -42, width: 84, height: 84, rx: 16 }),
    PIPS[value].map(pip),
  );
}

export function dice(geometry, player, values) {
  const x = geometry.width / 2 + (geometry.isAtBottom(player) ? 1 : -1) * (geometry.bar ? 345 : 490);
  const thrown = [...values].sort().reverse();
  const lying = (value, index) =>
    die(player, value, { transform: `translate(${index * 104 - 52}) rotate(${index * 13 - 7})` });
  return h("g", { key: `${player}${thrown}`, style: at({ x, y: HEIGHT / 2 }) }, h("g.thrown", thrown.map(lying)));
}

export function cube(geometry, { value, owner }) {
  const y = HEIGHT / 2 + (owner ? (geometry.isAtBottom(owner) ? 140 : -140) : 0);
  const face = h("rect", { x: -42, y: -42, width: 84, height: 84, rx: 12 });
  return h("g.cube", { style: at({ x: geometry.tray + TRAY / 2, y }) }, face, h("text", value));
}

/** An arrow that bows towards the middle of the board, and so clears the rows of checkers. */
export function arrow(from, to, hits) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const inwards = Math.sign(HEIGHT / 2 - (from.y + to.y) / 2) || 1;
  const sameRow = from.y < HEIGHT / 2 === to.y < HEIGHT / 2;
  const bend = sameRow ? { x: 0, y: inwards * (130 + length / 4) } : { x: 60, y: 0 };
  const via = { x: (from.x + to.x) / 2 + bend.x, y: (from.y + to.y) / 2 + bend.y };
  const angle = Math.atan2(to.y - via.y, to.x - via.x);
  const back = (far, turn = 0) => `${to.x - far * Math.cos(angle + turn)} ${to.y - far * Math.sin(angle + turn)}`;
  const shaft = `M${from.x} ${from.y}Q${via.x} ${via.y} ${back(ARROW_HEAD * 0.8)}`;
  return h(
    "g.arrow",
    h("path.halo", { d: shaft }),
    h("path.head", { d: `M${back(0)}L${back(ARROW_HEAD, 0.5)}L${back(ARROW_HEAD, -0.5)}z` }),
    h("circle.head", { cx: from.x, cy: from.y, r: 13 }),
    h("path.shaft", { d: shaft }),
    hits && h("circle.hit", { cx: to.x, cy: to.y, r: 54 }),
  );
}
