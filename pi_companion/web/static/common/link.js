// The link to the server: pushed state in, requests out.

import { _, setWords } from "./words.js";

const SILENCE_MS = 25_000;
const RETRY_MS = 1000;
const ERROR_SHOWN_MS = 6000;

/** `state` is the latest push. `modules` are those of its parts, by name. */
export const page = { state: null, modules: {}, online: false, error: "", redraw: () => {} };

let feed, timer, errorTimer, latestPush;
let isNewFeed = true;
let pushes = Promise.resolve();

export function connect() {
  feed?.close();
  isNewFeed = true;
  feed = new EventSource("api/feed");
  reconnectIn(SILENCE_MS);
  feed.onmessage = (event) => {
    reconnectIn(SILENCE_MS);
    // Each push holds the whole state, so a slow browser skips to the latest instead of falling ever further behind.
    latestPush = event;
    pushes = pushes.then(() => event === latestPush && applyPush(JSON.parse(event.data))).catch(goOffline);
  };
  feed.onerror = goOffline;
}

function goOffline(cause) {
  if (cause instanceof Error) console.error(cause);
  feed.close();
  page.online = false;
  reconnectIn(RETRY_MS);
  page.redraw();
}

function reconnectIn(ms) {
  clearTimeout(timer);
  timer = setTimeout(connect, ms);
}

async function applyPush(state) {
  if (state.language !== page.state?.language) setWords(state.language, await get("words"));
  const names = Object.keys(state.parts);
  // A browser never tries a failed import again, so only a new page can.
  const modules = await Promise.all(names.map((name) => import(`../${state.scripts[name]}`))).catch(reloadLater);
  const isFirst = isNewFeed;
  isNewFeed = false;
  Object.assign(page, { state, online: true, modules: Object.fromEntries(names.map((name, i) => [name, modules[i]])) });
  fromModules("afterPush", state.parts, isFirst);
  page.redraw();
}

/** Calls the function of this name in each part's module that exports one, and gives their answers. */
export const fromModules = (name, ...given) =>
  Object.values(page.modules).flatMap((module) => module[name]?.(...given) || []);

async function reloadLater(error) {
  await get("words");
  setTimeout(() => location.reload(), RETRY_MS);
  throw error;
}

async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error(_("The referee cannot be reached."));
  });
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new Error(answer?.error ?? response.statusText);
  return answer;
}

export const get = (path) => request(path);

/** Gives a function that returns the answer to a request, and asks again when the language or anything given changes. */
export function loader() {
  let loaded = { key: null };
  return (path, ...given) => {
    const key = [path, page.state.language, ...given].join();
    if (key !== loaded.key) {
      const mine = { key, path, answer: path === loaded.path ? loaded.answer : null };
      loaded = mine;
      get(path).then(
        redrawing((answer) => (mine.answer = answer)),
        showError,
      );
    }
    return loaded.answer;
  };
}

function send(path, body) {
  return request(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
}

/** Posts a request, and says whether it was taken. If not, the reason is on show. */
export const post = (path, body = {}) => send(path, body).then(() => true, showError);

/** Posts a request, and gives its answer. If it was refused, the answer is false and the reason is on show. */
export const ask = (path, body = {}) => send(path, body).catch(showError);

export function showError(error) {
  const show = (text) => {
    page.error = text;
    page.redraw();
  };
  clearTimeout(errorTimer);
  errorTimer = setTimeout(show, ERROR_SHOWN_MS, "");
  show(error.message);
  return false;
}

/** Sends the referee an event, which is refused if the table has moved on since the last push. */
export const sendEvent = (event) => post("event", { event, step: page.state.parts.table.step });

/** Wraps a handler that changes something local, so that the page is drawn again after it. */
export const redrawing =
  (change) =>
  (...given) => {
    change(...given);
    page.redraw();
  };
