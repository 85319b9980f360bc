// Plays the seconds around an item, from frames that the server cuts out of the video a short clip at a time.
// Where the video has gone, it shows the pictures that were kept.

import { h } from "../common/dom.js";
import { get, page, redrawing } from "../common/link.js";
import { button, icon } from "../common/widgets.js";
import { _ } from "../common/words.js";

const STEP_SECONDS = 0.25;
const MARGIN_SECONDS = 3;
const JUMP_SECONDS = 5;
const KEPT_CLIPS = 12;
const ZOOM = 2.6;
const DRAG_FROM_PIXELS = 6;
const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  start: "M6 5v14M18 5l-9 7 9 7z",
  end: "M18 5v14M6 5l9 7-9 7z",
  enlarge: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  shrink: "M9 4v5H4M15 4v5h5M9 20v-5H4M15 20v-5h5",
};

/** The frames of each clip that has come, by its path, with the oldest first. A clip that failed has an `error`. */
const clips = new Map();
let isLoading = false;
/** { key, video, time, from, to, timer, picture } for the item on show. */
let state = { key: null };
/** `centre` is the point that the picture is enlarged around, in shares of its width and height. */
const view = { centre: null, fillsScreen: false, press: null };

const onStep = (seconds) => Math.ceil(seconds / STEP_SECONDS) * STEP_SECONDS;
const within = (value, least, most) => Math.min(Math.max(value, least), most);
const clipPath = (time) =>
  `${state.video.path}/clips/${Math.floor(time / page.state.parts.transcribed.clipSeconds)}?${state.video.made}`;

/** Asks for one clip at a time, so that dragging the slider does not queue up work on the server. */
function load(paths) {
  const path = paths.find((each) => !clips.has(each));
  if (!path || isLoading) return;
  isLoading = true;
  const keep = redrawing((clip) => {
    isLoading = false;
    clips.set(path, clip);
    const unwanted = [...clips.keys()].filter((each) => !paths.includes(each));
    if (clips.size > KEPT_CLIPS) clips.delete(unwanted[0]);
  });
  get(path).then(keep, (error) => keep({ frames: [], error: error.message }));
}

function pause() {
  clearInterval(state.timer);
  state.timer = null;
}

function advance() {
  if (state.time >= state.to || !document.querySelector(".video-player")) pause();
  else if (clips.has(clipPath(state.time + STEP_SECONDS))) state.time += STEP_SECONDS;
}

function play() {
  if (state.time >= state.to) state.time = state.from;
  state.timer = setInterval(redrawing(advance), STEP_SECONDS * 1000);
}

function goTo(seconds) {
  state.time = within(onStep(seconds), 0, state.video.last);
  state.from = Math.min(state.from, state.time);
  state.to = Math.max(state.to, state.time);
}

function begin(key, video, { since, until }) {
  pause();
  for (const [path, clip] of clips) if (clip.error) clips.delete(path);
  const [from, time, to] = [since - MARGIN_SECONDS, since, until + MARGIN_SECONDS].map((seconds) =>
    within(onStep(seconds), 0, video.last),
  );
  state = { key, video, time, from, to, kept: 0 };
}

function pointerAt(event) {
  const { x, y, width, height } = event.currentTarget.getBoundingClientRect();
  return { x: (event.clientX - x) / width, y: (event.clientY - y) / height, width, height };
}

function drag(event) {
  const [now, { at, centre }] = [pointerAt(event), view.press];
  const [across, down] = [now.x - at.x, now.y - at.y];
  view.press.isDrag ||= Math.hypot(across * now.width, down * now.height) > DRAG_FROM_PIXELS;
  if (!centre || !view.press.isDrag) return;
  view.centre = { x: within(centre.x - across / (ZOOM - 1), 0, 1), y: within(centre.y - down / (ZOOM - 1), 0, 1) };
}

function screen(picture, caption) {
  const { centre } = view;
  const toggle = (at) => (view.centre = centre ? null : at);
  const attrs = {
    class: centre && "zoomed",
    role: "button",
    tabindex: 0,
    "aria-label": _("Enlarge the picture"),
    "aria-pressed": String(Boolean(centre)),
    onpointerdown: (event) => {
      view.press = { at: pointerAt(event), centre };
      event.currentTarget.setPointerCapture(event.pointerId);
    },
    onpointermove: (event) => view.press && redrawing(drag)(event),
    onpointerup: redrawing(() => {
      if (view.press && !view.press.isDrag) toggle(view.press.at);
      view.press = null;
    }),
    onpointercancel: () => (view.press = null),
    onkeydown: redrawing((event) => event.key === "Enter" && toggle({ x: 0.5, y: 0.5 })),
  };
  const style = centre && `scale: ${ZOOM}; transform-origin: ${centre.x * 100}% ${centre.y * 100}%`;
  const image = picture && h("img", { src: picture, alt: _("What the camera saw"), draggable: "false", style });
  return h("div.screen", attrs, image, h("span.caption", caption));
}

const control = (path, label, onclick) => button(icon(path), redrawing(onclick), { "aria-label": label, title: label });

const sizeControl = () =>
  view.fillsScreen
    ? control(ICONS.shrink, _("Close"), () => (view.fillsScreen = false))
    : control(ICONS.enlarge, _("Fill the screen"), () => (view.fillsScreen = true));

function clock(seconds) {
  const [minutes, rest] = [Math.floor(seconds / 60) % 60, Math.floor(seconds) % 60];
  return [Math.floor(seconds / 3600), ...[minutes, rest].map((part) => String(part).padStart(2, "0"))].join(":");
}

function video({ since, until }) {
  const { time, from, to, timer } = state;
  const later = [1, 2].map((count) => Math.min(time + count * page.state.parts.transcribed.clipSeconds, to));
  load([time, ...later, onStep(Math.min(until, to))].map(clipPath));
  const clip = clips.get(clipPath(time));
  if (clip) state.picture = (clip.frames.findLast((frame) => frame.seconds <= time) ?? clip.frames[0])?.picture;
  const stopAt = (seconds) => {
    pause();
    goTo(seconds);
  };
  const jump = (by) =>
    button(
      `${by < 0 ? "−" : "+"}${JUMP_SECONDS} s`,
      redrawing(() => goTo(time + by)),
    );
  const oninput = redrawing((event) => stopAt(Number(event.target.value)));
  return [
    screen(state.picture, clip ? (clip.error ?? clock(time)) : _("Loading…")),
    h("input", {
      type: "range",
      min: from,
      max: to,
      step: STEP_SECONDS,
      value: time,
      "aria-label": _("Time"),
      oninput,
    }),
    h(
      "div.controls",
      jump(-JUMP_SECONDS),
      control(ICONS.start, _("Show its start"), () => stopAt(since)),
      timer ? control(ICONS.pause, _("Pause"), pause) : control(ICONS.play, _("Play the video"), play),
      control(ICONS.end, _("Show its end"), () => stopAt(until)),
      jump(JUMP_SECONDS),
      sizeControl(),
    ),
  ];
}

function keptPictures({ pictures }) {
  if (!pictures.length) return h("p.note", _("The video is not where it was, and no picture was kept of this moment."));
  const step = (by) => () => (state.kept = (state.kept + by + pictures.length) % pictures.length);
  return [
    screen(`api/${state.video.path}/pictures/${pictures[state.kept]}`, `${state.kept + 1} / ${pictures.length}`),
    h(
      "div.controls",
      pictures.length > 1 && control(ICONS.start, _("Earlier picture"), step(-1)),
      pictures.length > 1 && control(ICONS.end, _("Later picture"), step(1)),
      sizeControl(),
    ),
  ];
}

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && view.fillsScreen) redrawing(() => (view.fillsScreen = false))();
});
addEventListener("hashchange", () => (view.fillsScreen = false));

export function player({ number, made, scene }) {
  const key = [number, made, scene.since, scene.until].join();
  const last = Math.max(0, onStep(scene.videoSeconds) - 2 * STEP_SECONDS);
  if (key !== state.key) begin(key, { path: `transcripts/${number}`, made: Date.parse(made), last }, scene);
  const content = scene.videoSeconds ? video(scene) : keptPictures(scene);
  return h("section.video-player", { class: view.fillsScreen && "fills-screen" }, content);
}
