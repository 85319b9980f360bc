// Where things are on the drawn board. Points are in their side's own numbering, with 0 for off and 25 for the bar.

export const OFF = 0;
export const BAR = 25;
export const SIDES = ["light", "dark"];
export const CELL = 100;
export const HEIGHT = 1100;
export const ROW = 5;
export const EDGE = { x: 30, y: 62 };
export const TRAY = 104;
const PITCH = 97;
/** A grid's cells are drawn lower than they are wide, which leaves room for a bar between the two rows. */
export const GRID_PITCH = 93;
export const BAND = HEIGHT - 2 * ROW * GRID_PITCH;
/** The middle of the bar is kept free for its label. */
const BAR_LABEL = 135;
const SLAB = 23;

export const other = (side) => (side === "light" ? "dark" : "light");

export class Geometry {
  /** `turned` shows the board as the other player sees it. */
  constructor({ homesOnRight, lightAtBottom, grid, bar }, turned = false) {
    Object.assign(this, { grid, right: homesOnRight !== turned, lightAtBottom: lightAtBottom !== turned });
    this.bar = bar ? 0.9 * CELL : 0;
    this.width = 12 * CELL + this.bar;
    this.tray = this.right ? this.width + EDGE.x : -EDGE.x - TRAY;
    const left = Math.min(0, this.tray) - EDGE.x;
    this.frame = { x: left, y: -EDGE.y, width: this.width + TRAY + 3 * EDGE.x, height: HEIGHT + 2 * EDGE.y };
  }

  isAtBottom(side) {
    return (side === "light") === this.lightAtBottom;
  }

  columnX(column) {
    return (column + 0.5) * CELL + (column >= 6 ? this.bar : 0);
  }

  point(side, point) {
    const fromHomeEnd = Math.min(point, BAR - point) - 1;
    const column = this.right ? 11 - fromHomeEnd : fromHomeEnd;
    return { column, x: this.columnX(column), bottom: point <= 12 === this.isAtBottom(side) };
  }

  /** The middle of a place's checker, counted from 0. */
  spot(side, point, index) {
    const outwards = this.isAtBottom(side) ? 1 : -1;
    const middle = { x: this.width / 2, y: HEIGHT / 2 };
    if (point === OFF) return { x: this.tray + TRAY / 2, y: middle.y + outwards * (middle.y - (index + 0.7) * SLAB) };
    if (point === BAR) {
      const along = -outwards * (BAR_LABEL + Math.min(index, 2) * PITCH);
      return this.bar ? { ...middle, y: middle.y + along } : { ...middle, x: middle.x + along };
    }
    const { x, bottom } = this.point(side, point);
    const pitch = this.grid || !this.bar ? GRID_PITCH : PITCH;
    const depth = (Math.min(index, ROW - 1) + 0.5) * pitch;
    return { x, y: bottom ? HEIGHT - depth : depth };
  }

  /** The rectangle that stands for a place. */
  area(side, point) {
    const half = HEIGHT / 2;
    if (point === OFF) return { x: this.tray, y: 0, width: TRAY, height: HEIGHT };
    if (point === BAR && this.bar) return { x: 6 * CELL, y: 0, width: this.bar, height: HEIGHT };
    if (point === BAR) return { x: 0, y: half - BAND / 2, width: this.width, height: BAND };
    const { x, bottom } = this.point(side, point);
    const height = this.bar ? half : half - BAND / 2;
    return { x: x - CELL / 2, y: bottom ? HEIGHT - height : 0, width: CELL, height };
  }

  /** The place nearest to a spot. */
  placeAt(side, { x, y }) {
    const distance = (point) => {
      const area = this.area(side, point);
      const beyond = (at, from, length) => Math.max(from - at, at - from - length, 0);
      return Math.hypot(beyond(x, area.x, area.width), beyond(y, area.y, area.height));
    };
    return [...Array(BAR + 1).keys()].reduce((best, point) => (distance(point) < distance(best) ? point : best));
  }
}
