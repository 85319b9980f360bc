// Serves this device's camera to the table: it takes a picture whenever the referee asks for one.
// It goes on in every view, and by itself after a call, a locked screen, a reload or lost Wi-Fi.

import { page } from "../common/link.js";
import { _ } from "../common/words.js";

const WANTED = { video: { facingMode: "environment", width: { ideal: 1920 }, height: { ideal: 1080 } } };
const JPEG_QUALITY = 0.88;
const FRAME_MS = 2500;
const ANSWER_MS = 8000;
const RETRY_MS = 1000;
const REMEMBERED = "sending";
const REPLACED = 409;
const UNPAIRED = 401;

/** `trouble` says why nothing is being sent. `cameras` are the IDs of this device's cameras. */
export const sending = { on: false, stream: null, trouble: "", cameras: [], awake: false };

// A browser goes on decoding only a video that is on the page, so this one lies unseen under every view.
const video = Object.assign(document.createElement("video"), { className: "sent", muted: true, playsInline: true });
const canvas = document.createElement("canvas");
let run = 0;
let firstAngle = null;

/** An end to sending that trying again would not cure. */
class Refused extends Error {}

const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

export const wasSending = () => sessionStorage.getItem(REMEMBERED) !== null;

/** With `takesOver`, any other device that is the camera stops being it. */
export async function start({ takesOver }) {
  const mine = ++run;
  const sender = sessionStorage.getItem(REMEMBERED) ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
  sessionStorage.setItem(REMEMBERED, sender);
  document.body.append(video);
  Object.assign(sending, { on: true, trouble: "" });
  let request = null;
  while (mine === run) {
    try {
      await openCamera();
      await nextFrame();
      const body = request && (await picture(request.side));
      if (mine !== run) break;
      if (!request) report("");
      request = await exchange({ sender, number: request?.number ?? 0, ...(takesOver && { "takes-over": "" }) }, body);
      takesOver = false;
    } catch (error) {
      if (mine !== run) break;
      request = null;
      if (error instanceof Refused) stop();
      report(error.message);
      await pause(RETRY_MS);
    }
  }
  if (!sending.on) closeCamera();
}

export function stop() {
  run++;
  sessionStorage.removeItem(REMEMBERED);
  closeCamera();
  sending.on = false;
  page.redraw();
}

/** Changes to this device's next camera, and remembers it. */
export function nextCamera() {
  const { cameras, stream } = sending;
  const present = stream?.getVideoTracks()[0].getSettings().deviceId;
  localStorage.setItem("camera", cameras[(cameras.indexOf(present) + 1) % cameras.length]);
  closeCamera();
  start({ takesOver: true });
}

function report(trouble) {
  if (trouble === sending.trouble) return;
  sending.trouble = trouble;
  page.redraw();
}

async function openCamera() {
  if (document.hidden) throw new Error(_("Keep this page in view."));
  keepAwake();
  if (sending.stream?.active) return;
  const chosen = localStorage.getItem("camera");
  const wanted = chosen ? { video: { ...WANTED.video, deviceId: { exact: chosen } } } : WANTED;
  const stream = await navigator.mediaDevices.getUserMedia(wanted).catch((error) => {
    if (error.name === "NotAllowedError")
      throw new Refused(_("The browser does not allow the camera. Allow it in this site's settings, and try again."));
    localStorage.removeItem("camera");
    throw new Error(_("This device's camera does not start. Close any other app that uses it."));
  });
  closeCamera();
  sending.stream = video.srcObject = stream;
  const devices = await navigator.mediaDevices.enumerateDevices();
  sending.cameras = devices.filter((each) => each.kind === "videoinput").map((each) => each.deviceId);
  page.redraw();
}

function closeCamera() {
  sending.stream?.getTracks().forEach((track) => track.stop());
  sending.stream = video.srcObject = null;
}

/** The browser lets go of the lock whenever the page is hidden. */
async function keepAwake() {
  if (sending.awake || !navigator.wakeLock) return;
  sending.awake = true;
  const lock = await navigator.wakeLock.request().catch(() => null);
  if (lock) lock.onrelease = () => (sending.awake = false);
  else sending.awake = false;
}

/** A call or a lock freezes the video on its last frame, and that must never be judged as the table. */
async function nextFrame() {
  video.play().catch(() => {});
  const arrived = new Promise((resume) => video.requestVideoFrameCallback(() => resume(true)));
  if ((await Promise.race([arrived, pause(FRAME_MS)])) && !sending.stream?.getVideoTracks()[0].muted) return;
  closeCamera();
  throw new Error(_("The camera has stopped. Starting it again."));
}

/** A phone that lies flat may turn its screen, and its video with it. The picture is turned back. */
function picture(side) {
  const angle = screen.orientation?.angle ?? 0;
  const turn = angle - (firstAngle ??= angle);
  const zoom = Math.min(1, side / Math.max(video.videoWidth, video.videoHeight));
  const [width, height] = [video.videoWidth, video.videoHeight].map((length) => Math.round(length * zoom));
  [canvas.width, canvas.height] = turn % 180 ? [height, width] : [width, height];
  const pen = canvas.getContext("2d");
  pen.imageSmoothingQuality = "high";
  pen.translate(canvas.width / 2, canvas.height / 2);
  pen.rotate((turn * Math.PI) / 180);
  pen.drawImage(video, -width / 2, -height / 2, width, height);
  // toBlob waits until the browser is idle, which can take longer than the rest of a verdict.
  const text = atob(canvas.toDataURL("image/jpeg", JPEG_QUALITY).split(",")[1]);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/** Sends a picture, if there is one, and waits for the referee's next request. */
async function exchange(query, body) {
  const headers = { "Content-Type": "image/jpeg" };
  const options = { method: "POST", headers, body, signal: AbortSignal.timeout(ANSWER_MS) };
  const response = await fetch(`api/sender/picture?${new URLSearchParams(query)}`, options).catch(() => {
    throw new Error(_("The referee cannot be reached. Trying again."));
  });
  const answer = await response.json().catch(() => null);
  if ([REPLACED, UNPAIRED].includes(response.status)) throw new Refused(answer.error);
  if (!response.ok) throw new Error(answer?.error ?? _("The referee cannot be reached. Trying again."));
  return answer;
}
