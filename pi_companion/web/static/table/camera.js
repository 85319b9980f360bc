// The live camera, with what is recognised drawn on it, and corners to drag where the board is not found.

import { h } from "../common/dom.js";
import { get, page, post, redrawing } from "../common/link.js";
import { button, choice, field, footer, line } from "../common/widgets.js";
import { _ } from "../common/words.js";

const PAUSE_MS = 700;
const USUAL_CORNERS = [
  [0.2, 0.15],
  [0.8, 0.15],
  [0.8, 0.85],
  [0.2, 0.85],
];
const KEY_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STEP_SHARE = 0.005;

let view = null;
let isLoading = false;
/** { corners, layout } while they are being dragged. Corners are shares of the picture's width and height. */
let draft = null;

/** Drawing the picture asks for the next picture, so the camera rests while nobody looks at it. */
async function loadPicture() {
  if (isLoading || document.hidden) return;
  isLoading = true;
  view = await get("view").catch((error) => ({ message: error.message, advice: [] }));
  page.redraw();
  setTimeout(
    redrawing(() => (isLoading = false)),
    PAUSE_MS,
  );
}

function handle([x, y], index) {
  const place = redrawing(
    (across, down) => (draft.corners[index] = [across, down].map((share) => Math.min(1, Math.max(0, share)))),
  );
  return button(index + 1, null, {
    class: "corner",
    style: `left: ${x * 100}%; top: ${y * 100}%`,
    "aria-label": _("Corner {number}", { number: index + 1 }),
    onpointerdown: (event) => event.target.setPointerCapture(event.pointerId),
    onpointermove: (event) => {
      if (!event.target.hasPointerCapture(event.pointerId)) return;
      const { left, top, width, height } = event.target.parentNode.getBoundingClientRect();
      place((event.clientX - left) / width, (event.clientY - top) / height);
    },
    onkeydown: (event) => {
      const step = KEY_STEPS[event.key];
      if (!step) return;
      event.preventDefault();
      place(x + step[0] * KEY_STEP_SHARE, y + step[1] * KEY_STEP_SHARE);
    },
  });
}

function dragging(layouts) {
  const cancel = redrawing(() => (draft = null));
  const save = async () => {
    if (await post("aim", draft)) cancel();
  };
  const choose = (event) => (draft.layout = event.target.value || null);
  return [
    h(
      "p",
      _(
        "Drag the handles to the corners of the playing surface, without its trays. One row of points runs from 1 to 2.",
      ),
    ),
    field(_("Kind of board"), choice({ onchange: choose }, layouts, draft.layout)),
    footer(button(_("Cancel"), cancel), button(_("Use these corners"), save, { class: "primary" })),
  ];
}

function aiming({ layout, corners }, layouts) {
  const begin = redrawing(
    () => (draft = { corners: structuredClone(corners ?? view.corners ?? USUAL_CORNERS), layout }),
  );
  const choose = (event) => post("aim", { layout: event.target.value || null });
  return [
    h(
      "div",
      { "aria-live": "polite" },
      view && line(view.ready ? "good" : "warning", view.message),
      view?.advice.map((tip) => line("warning", tip)),
      view?.corners && !view.advice.length && line("good", _("Camera and light are good.")),
      corners && line("plain", _("The yellow outline shows the corners that you saved.")),
    ),
    field(_("Kind of board"), choice({ onchange: choose }, layouts, layout)),
    footer(
      button(corners ? _("Move the corners") : _("Mark the corners"), begin, { disabled: !view?.picture }),
      corners && button(_("Forget the corners"), () => post("forget-corners")),
    ),
  ];
}

/** The camera's picture, which renews itself for as long as it is drawn. */
export function livePicture() {
  loadPicture();
  const alt = _("The camera's picture, with what is recognised");
  return view?.picture ? h("img.photo", { src: view.picture, alt }) : h("div.photo.blank");
}

export function camera(setUp) {
  const layouts = [["", _("Let the camera tell")], ...setUp.layouts];
  const corners = draft?.corners ?? setUp.corners;
  const outline =
    corners &&
    h("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, h("polygon", { points: corners.join(" ") }));
  return [
    h("div.viewfinder", livePicture(), outline, draft?.corners.map(handle)),
    h("div", { key: Boolean(draft) }, draft ? dragging(layouts) : aiming(setUp, layouts)),
  ];
}

addEventListener("hashchange", () => (draft = null));
