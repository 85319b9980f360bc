// Moving checkers on a drawn board: by dragging, by tapping twice, or with the arrow keys and Enter.

import { h, range } from "../common/dom.js";
import { BAR, OFF, other } from "./geometry.js";
import { redrawing } from "../common/link.js";
import { _ } from "../common/words.js";

const DRAG_FROM = 25;
const KEY_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const facing = (point) => (point === OFF || point === BAR ? point : BAR - point);
const middle = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });

/** The checker that a person has lifted on one drawn board, and the handlers that lift it and put it down. */
export class Hands {
  /** { side, point }, with `from` while a pointer is down, and `spot` once it drags. */
  #held = null;
  #focused = 6;
  #turn = null;

  on(geometry, checkers, player, onMove, turn) {
    if (turn !== this.#turn) this.#held = null;
    this.#turn = turn;
    if (!onMove || (this.#held && !checkers[this.#held.side][this.#held.point])) this.#held = null;
    if (!onMove) return {};
    Object.assign(this, { geometry, checkers, player, onMove });
    const attrs = {
      "data-movable": true,
      onpointerdown: redrawing((event) => this.#down(event)),
      onpointermove: (event) => this.#held?.from && redrawing(() => this.#drag(event))(),
      onpointerup: redrawing(() => this.#up()),
      onpointercancel: redrawing(() => (this.#held = null)),
    };
    return { attrs, held: this.#held, places: range(BAR + 1).map((point) => this.#place(point)) };
  }

  #place(point) {
    const { player, checkers } = this;
    const name = { [OFF]: _("Borne off"), [BAR]: _("Bar") }[point] ?? _("Point {number}", { number: point });
    const counts = { [player]: checkers[player][point], [other(player)]: checkers[other(player)][facing(point)] };
    return h("rect.place", {
      ...this.geometry.area(player, point),
      role: "button",
      tabindex: point === this.#focused ? 0 : -1,
      "data-point": point,
      "aria-label": _("{place}: {light} light, {dark} dark", { place: name, ...counts }),
      "aria-pressed": String(Boolean(this.#held) && this.#own(this.#held.side, point) === this.#held.point),
      onkeydown: redrawing((event) => this.#key(event, point)),
      // A screen reader clicks with no pointer.
      onclick: (event) => event.detail === 0 && redrawing(() => this.#touch(point))(),
    });
  }

  /** Turns a point in the mover's numbering into a side's own. */
  #own(side, point) {
    return side === this.player ? point : facing(point);
  }

  /** Picks a checker up, or puts the held one down. Where a blot was landed on, it is the blot that is wanted. */
  #touch(point, preferred) {
    const held = this.#held;
    this.#held = null;
    if (held) {
      const end = this.#own(held.side, point);
      if (end !== held.point) this.onMove(held.side, held.point, end);
      return;
    }
    const blot = point !== OFF && point !== BAR && this.checkers[other(this.player)][facing(point)] === 1;
    const first = preferred ?? (blot ? other(this.player) : this.player);
    const side = [first, other(first)].find((each) => this.checkers[each][this.#own(each, point)]);
    if (side) this.#held = { side, point: this.#own(side, point) };
  }

  #down(event) {
    const from = where(event);
    this.#touch(this.geometry.placeAt(this.player, from), event.target.closest(".checker")?.dataset.side);
    if (!this.#held) return;
    this.#held.from = from;
    event.currentTarget.setPointerCapture(event.pointerId);
  }

  #drag(event) {
    const [spot, { from }] = [where(event), this.#held];
    if (this.#held.spot || Math.hypot(spot.x - from.x, spot.y - from.y) > DRAG_FROM) this.#held.spot = spot;
  }

  #up() {
    if (this.#held?.spot) this.#touch(this.geometry.placeAt(this.player, this.#held.spot));
    else if (this.#held) this.#held.from = null;
  }

  #key(event, point) {
    const step = KEY_STEPS[event.key];
    if (event.key === "Escape") this.#held = null;
    else if (event.key === "Enter" || event.key === " ") this.#touch(point);
    else if (step) {
      this.#focused = this.#neighbour(point, step);
      event.target.parentNode.children[this.#focused].focus();
    } else return;
    event.preventDefault();
  }

  #neighbour(point, [across, down]) {
    const from = middle(this.geometry.area(this.player, point));
    const distance = (each) => {
      const { x, y } = middle(this.geometry.area(this.player, each));
      const [ahead, aside] = [(x - from.x) * across + (y - from.y) * down, (x - from.x) * down + (y - from.y) * across];
      return ahead > 0 ? ahead + Math.abs(aside) * (across ? 0.3 : 3) : Infinity;
    };
    return range(BAR + 1).reduce((best, each) => (distance(each) < distance(best) ? each : best), point);
  }
}

function where(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
    event.currentTarget.getScreenCTM().inverse(),
  );
  return { x, y };
}
