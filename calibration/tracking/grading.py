"""Compares a transcript with the true record of a simulated match."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from calibration.tracking.matches import WatchedMatch
from pi_companion.match.terms import Terms
from pi_companion.rules import Position
from pi_companion.session.transcribe import context_of
from pi_companion.session.transcript_writer import TranscriptWriter
from pi_companion.storage.transcripts import TranscribedCube, TranscribedTurn, Transcript, is_questionable
from pi_companion.tracking.steps import is_closed_out
from pi_companion.tracking.tracker import Tracker
from pi_companion.tracking.weights import Weights

NO_ENTRY = "doubt"


@dataclass(frozen=True, slots=True)
class Line:
    """A play, a cube action or a result. Two are the same if their `kind` and `text` are."""

    kind: str
    text: str
    seconds: float
    flagged: bool = False


def transcribed(match: WatchedMatch, weights: Weights, terms: Terms | None = None) -> Transcript:
    terms = terms or Terms(length=match.truth["length"], own_dice=True)
    tracker, writer = Tracker(context_of(terms), weights), TranscriptWriter(terms, weights, lambda since, until: ())
    for observation in match.observations:
        tracker.observe(observation)
    writer.write(tracker.conclusion(), [])
    return Transcript(videos=(), output="", terms=writer.terms, games=tuple(writer.games), unread=tuple(writer.unread))


def true_lines(truth: dict[str, Any]) -> Iterator[Line]:
    for game in truth["games"]:
        for entry in game["entries"]:
            if entry["kind"] == "play":
                text = _play(entry["player"], entry["dice"], entry["position"], is_legal=entry["legal"])
                yield Line("turns", text, entry["seconds"])
            else:
                yield Line("cube_actions", entry["kind"], entry["seconds"])
        if game["winner"] is not None:
            yield Line("results", f"{game['winner']} wins {game['points']}", game["entries"][-1]["seconds"])


def written_lines(transcript: Transcript) -> Iterator[Line]:
    """A doubt that is no entry, such as a gap, is a line of the kind `NO_ENTRY`."""
    match = transcript.match
    for number, (filmed, game) in enumerate(zip(transcript.games, match.games, strict=True)):
        for entry in filmed.entries:
            seconds, flagged = entry.scene.seconds, is_questionable(entry)
            if isinstance(entry, TranscribedTurn):
                played, player = entry.played, game.seat(entry.played.player).number
                if entry.inferred and is_closed_out(Position.from_id(played.position).turned):
                    continue
                text = _play(player, played.rolls[0], played.position, is_legal=played.fault is None)
                yield Line("turns", text, seconds, flagged)
            elif isinstance(entry, TranscribedCube):
                yield Line("cube_actions", entry.word, seconds, flagged)
            else:
                yield Line(NO_ENTRY, "", seconds, flagged=True)
        seconds, flagged = filmed.entries[-1].scene.seconds, bool(filmed.stop and not filmed.stop.settled)
        if game.result:
            winner = game.seat(game.result.winner).number
            yield Line("results", f"{winner} wins {match.points(number)}", seconds, flagged)
        else:
            yield Line(NO_ENTRY, "", seconds, flagged)


def grade(truth: dict[str, Any], transcript: Transcript) -> tuple[Counter[str], list[str]]:
    """The tally, and a note on each stretch that is wrong.

    A line that is wrong or made up must be flagged itself. One that is missing is flagged if a line beside the gap is.
    """
    wanted, written = list(true_lines(truth)), list(written_lines(transcript))
    tally, notes = Counter(line.kind for line in wanted), []
    tally.update(sure_turns_wrong=0, turns_wrong_unflagged=0)
    # A match that is cut off is rightly said to stop before its end.
    tally["questions"] = len(transcript.doubts) - (truth["games"][-1]["winner"] is None)
    tally["sure_turns"] = sum(line.kind == "turns" and not line.flagged for line in written)
    true_keys, keys = ([(line.kind, line.text) for line in lines] for lines in (wanted, written))
    for tag, first, end, start, stop in SequenceMatcher(None, true_keys, keys, autojunk=False).get_opcodes():
        true, told = wanted[first:end], [line for line in written[start:stop] if line.kind != NO_ENTRY]
        if tag == "equal":
            tally.update(f"{line.kind}_right" for line in true)
        elif true or told:
            unflagged = [line for line in told if not line.flagged]
            if not any(line.flagged for line in written[max(0, start - 1) : stop + 1]) and not transcript.unread:
                unflagged += true[len(told) :]
            tally.update(f"{line.kind}_wrong_unflagged" for line in unflagged)
            tally["sure_turns_wrong"] += sum(line.kind == "turns" and not line.flagged for line in told)
            tally["wrong"] += max(len(true), len(told))
            notes.append(f"{(true or told)[0].seconds} s: {_listed(true)} became {_listed(told)}")
    return tally, notes


def _play(player: int, dice: tuple[int, int], position: str, *, is_legal: bool) -> str:
    return f"{player} {max(dice)}{min(dice)} {position}{'' if is_legal else ' illegal'}"


def _listed(lines: list[Line]) -> str:
    return f"[{', '.join(line.text + '?' * line.flagged for line in lines)}]"
