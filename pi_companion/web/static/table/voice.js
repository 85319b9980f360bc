// The phone as the speaker. It uses a voice of its own for the table's language, or else plays espeak-ng's.

import { h } from "../common/dom.js";
import { page, post, redrawing, showError } from "../common/link.js";
import { prefers, togglePreference } from "../common/preferences.js";
import { choice, field, tick } from "../common/widgets.js";
import { _ } from "../common/words.js";

const LOUD = "M4 9v6h4l5 4V5L8 9zM16.5 9a4 4 0 0 1 0 6M19 6.5a8 8 0 0 1 0 11";
const MUTE = "M4 9v6h4l5 4V5L8 9zM17 9.5l5 5M22 9.5l-5 5";
/** No sentence takes longer, and some browsers never report that one has ended. */
const LONGEST_SENTENCE_MS = 90_000;

/** iOS lets an element play by itself only once a tap has started it, so one element plays every sentence. */
const audio = new Audio();
/** The number of the latest sentence that was pushed. It is null until the first push after connecting. */
let latest = null;
let waiting = [];
/** { sentence, timer } while one is being said. */
let saying = null;

/** A voice that is not on the phone would send the players' names to its maker, so it is never used. */
function ownVoice() {
  const voices = globalThis.speechSynthesis?.getVoices() ?? [];
  const fitting = voices.filter((voice) => voice.localService && voice.lang.split(/[-_]/)[0] === page.state?.language);
  return fitting.find((voice) => voice.default) ?? fitting[0];
}

const canSpeak = (voice) => Boolean(ownVoice()) || voice.hasEspeak;

/** Queues what is new, and drops what play has overtaken. What was said before the page connected is not repeated. */
export function afterPush({ voice }, isFirst) {
  const isCurrent = (sentence) =>
    sentence.staleSeconds || voice.sentences.some((each) => each.number === sentence.number);
  if (isFirst || latest === null) latest = voice.count;
  const fresh = voice.sentences.filter((each) => each.number > latest);
  latest = voice.count;
  if (!prefers("speaks")) return;
  waiting = [...waiting.filter(isCurrent), ...fresh.map((each) => ({ ...each, at: performance.now() }))];
  if (saying && !isCurrent(saying.sentence)) stop();
  sayNext();
}

function sayNext() {
  if (saying) return;
  waiting = waiting.filter(({ staleSeconds, at }) => !staleSeconds || performance.now() - at < staleSeconds * 1000);
  const sentence = waiting.shift();
  if (!sentence) return;
  const ended = () => {
    if (saying?.sentence !== sentence) return;
    stop();
    sayNext();
  };
  saying = { sentence, timer: setTimeout(ended, LONGEST_SENTENCE_MS) };
  const voice = ownVoice();
  if (voice) {
    // The utterance is kept, since a browser may otherwise collect it before it ends.
    saying.utterance = new SpeechSynthesisUtterance(sentence.text);
    speechSynthesis.speak(Object.assign(saying.utterance, { voice, lang: voice.lang, onend: ended, onerror: ended }));
  } else {
    Object.assign(audio, { src: `api/voice/${sentence.number}.wav`, onended: ended, onerror: ended });
    audio.play().catch(ended);
  }
}

function stop() {
  clearTimeout(saying?.timer);
  saying = null;
  globalThis.speechSynthesis?.cancel();
  audio.pause();
}

/** Browsers allow sound only after a tap, so each tap readies both ways of speaking, and keeps the screen on. */
function allowSound() {
  if (!prefers("speaks") || saying) return;
  const voice = ownVoice();
  if (voice) speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(""), { voice }));
  else audio.load();
  keepAwake();
}

let wakeLock = null;

/** A phone that sleeps says nothing. Only a page on HTTPS or on this computer may prevent that. */
async function keepAwake() {
  if (wakeLock?.released ?? true) wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
}

const toggle = redrawing(() => {
  if (!prefers("speaks") && !canSpeak(page.state.parts.voice)) {
    showError(new Error(_("This phone has no voice for this language. Add one in its own settings.")));
    return;
  }
  togglePreference("speaks");
  waiting = [];
  stop();
  if (prefers("speaks")) {
    allowSound();
    post("voice/greet");
  } else {
    wakeLock?.release();
  }
});

addEventListener("click", allowSound, { capture: true });
// Some browsers load their voices only once they have been asked for them.
globalThis.speechSynthesis?.getVoices();

export const atTable = () => ({
  tools: [{ label: _("Voice"), icon: prefers("speaks") ? LOUD : MUTE, onclick: toggle, pressed: prefers("speaks") }],
});

export function voiceSettings({ speech, hasEspeak }) {
  const change = (key, read) => (event) => post("speech", { ...speech, [key]: read(event.target) });
  const details = {
    brief: _("Little: rolls and illegal plays"),
    normal: _("Normal: every play"),
    full: _("All: the whole board with the score"),
  };
  const onclick = (event) => {
    toggle();
    event.target.checked = prefers("speaks");
  };
  const volume = { type: "range", min: 0, max: 100, step: 10, value: speech.volume };
  return [
    tick(_("Speak on this phone"), { checked: prefers("speaks"), onclick }),
    hasEspeak &&
      field(
        _("Volume of the referee's own loudspeaker"),
        h("input", { ...volume, onchange: change("volume", (input) => Number(input.value)) }),
      ),
    field(
      _("How much is said"),
      choice({ onchange: change("detail", (input) => input.value) }, details, speech.detail),
    ),
    tick(_("Name points by sight, not by number"), {
      checked: speech.by_sight,
      onchange: change("by_sight", (input) => input.checked),
    }),
  ];
}
