// The second half of a double tap must not act on whatever the first half brought under the finger. So for a moment, a
// button takes no tap where it has only just appeared, whether it is new, has a new label, or slid there.

const CONTROLS = "button, a.button";
/** Systems count two taps as a double one up to 500 ms apart, and nobody reads a new label and taps it sooner. */
const GUARD_MS = 600;

/** For each control that changed lately: when, and the box that it covered before, which is null if it is new. */
const changes = new WeakMap();
let fingerDownAt = 0;

const labelOf = (control) => `${control.textContent} ${control.ariaLabel} ${control.disabled}`;
const isInside = (box, x, y) => box !== null && box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
const changesSince = (control, time) => (changes.get(control) ?? []).filter(({ at }) => at > time - GUARD_MS);
const wasAt = (control, x, y, time) => changesSince(control, time).every(({ box }) => isInside(box, x, y));

function measure() {
  const described = (control) => [control, { label: labelOf(control), box: control.getBoundingClientRect() }];
  return new Map([...document.querySelectorAll(CONTROLS)].map(described));
}

/** Calls `draw`, and notes the controls that it adds, relabels or moves. */
export function guardTaps(draw) {
  const before = measure();
  draw();
  const at = performance.now();
  for (const [control, { label, box }] of measure()) {
    const old = before.get(control);
    const isSame = old?.label === label;
    if (isSame && ["x", "y", "width", "height"].every((side) => old.box[side] === box[side])) continue;
    const change = { at, box: isSame ? old.box : null };
    change.movedAway = !isInside(change.box, box.x + box.width / 2, box.y + box.height / 2);
    changes.set(control, [...changesSince(control, at), change]);
    showWhetherReady(control);
  }
}

function showWhetherReady(control) {
  const now = performance.now();
  const latest = changesSince(control, now).findLast(({ movedAway }) => movedAway);
  control.ariaDisabled = latest ? "true" : null;
  if (latest) setTimeout(showWhetherReady, latest.at + GUARD_MS - now, control);
}

function refuseIfTooSoon(event) {
  const control = event.target.closest?.(CONTROLS);
  if (event.type === "pointerdown") fingerDownAt = event.timeStamp;
  if (!control) return;
  // A key acts on the control with the focus, wherever that has moved to.
  const byKey = event.type === "click" && event.detail === 0;
  const isMeant = byKey
    ? changesSince(control, event.timeStamp).every(({ box }) => box !== null)
    : wasAt(control, event.clientX, event.clientY, fingerDownAt);
  if (isMeant) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("pointerdown", refuseIfTooSoon, { capture: true });
addEventListener("click", refuseIfTooSoon, { capture: true });
