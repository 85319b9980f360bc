// A line chart of values from 0 to `top`.

import { h } from "../common/dom.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [50, 392, 10, 122];

/** `ends` name the first value and the last. */
export function chart(values, { top, unit = "", ends, dots, label }) {
  const x = (index) => (values.length > 1 ? LEFT + ((RIGHT - LEFT) * index) / (values.length - 1) : (LEFT + RIGHT) / 2);
  const y = (value) => BOTTOM - ((BOTTOM - TOP) * value) / top;
  const rule = (value) => [h("path.rule", { d: `M${LEFT} ${y(value)}H${RIGHT}` }), h("text.end", { x: LEFT - 12, y: y(value) }, `${value}${unit}`)];
  const spot = (index) => ({ cx: x(index), cy: y(values[index]) });
  return h(
    "svg.chart",
    { viewBox: "0 0 404 146", role: "img", "aria-label": label },
    [0, top / 2, top].map(rule),
    h("polyline", { points: values.map((value, index) => [x(index), y(value)]).join(" ") }),
    dots && values.map((_value, index) => h("circle", { ...spot(index), r: 4 })),
    h("text", { x: LEFT, y: 138 }, ends[0]),
    h("text.end", { x: RIGHT, y: 138 }, ends[1]),
  );
}
