"""A person's word on the doubtful parts of a transcript."""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from pi_companion.errors import InputError
from pi_companion.language import _
from pi_companion.language.faults import broken_rule
from pi_companion.language.phrasing import Phrasing
from pi_companion.match import facts
from pi_companion.match.candidates import can_stand, candidate
from pi_companion.rules import Play, Position, find_violation
from pi_companion.rules.moves import Dice
from pi_companion.rules.sides import Side
from pi_companion.storage import transcripts
from pi_companion.storage.files import write_whole
from pi_companion.storage.transcripts import FilmedGame, FilmedPosition, FilmedTurn, Transcript, Uncorrected


def settle_turn(
    transcript: Transcript, game: int, turn: int, dice: Dice, play: str, *, illegal: bool = False
) -> Transcript:
    """Games and turns count from 1. A new play that breaks a rule is taken only if it is said to be `illegal`."""
    filmed = _game(transcript, game)
    recorded = transcript.match.games[game - 1].turns
    if not 1 <= turn <= len(recorded):
        raise InputError(f"Game {game} has turns 1 to {len(recorded)}, and no turn {turn}.")
    before, is_last = recorded[turn - 1], turn == len(recorded)
    try:
        result = before.position.play(play, dice).result
    except ValueError as error:
        raise InputError(str(error)) from None
    if not can_stand(result) or (result.points_lost and not (is_last and isinstance(filmed.entries[-1], FilmedTurn))):
        raise InputError(_("The game cannot have gone on from there. Check the play."))
    violation = find_violation(before.position, dice, result)
    is_confirmation = result == before.play.result and sorted(dice) == sorted(before.rolls[0])
    if violation and not (illegal or is_confirmation):
        rule = broken_rule(violation, before.player, Phrasing(names=transcript.terms.names, buttons=False))
        raise InputError(_("That play is illegal with that roll. {rule} Correct it, or tick that it stood.", rule=rule))
    turns, unbroken = filmed.turns, _unbroken_turns(filmed, turn)
    said = _replayed(before.player, before.position, (dice,), result, doubtful=False)
    turns[turn - 1] = FilmedTurn(played=said, inferred=False, scene=_settled(turns[turn - 1].scene, True))
    for index, later in enumerate(recorded[turn:unbroken], turn):
        if later.position == result:
            break
        turns[index] = _started_from(result, turns[index], later.position)
        result = Position.from_id(turns[index].played.position)
    new_turns = iter(turns)
    entries = tuple(next(new_turns) if isinstance(entry, FilmedTurn) else entry for entry in filmed.entries)
    if entries[-1] is not filmed.entries[-1]:
        stop = None if result.points_lost else filmed.stop or _settled(turns[-1].scene, False)
        filmed = replace(filmed, stop=stop, resignation=stop and filmed.resignation)
    return _with_game(transcript, game, replace(filmed, entries=entries))


def settle_result(transcript: Transcript, game: int, resignation: facts.ResignationOffered | None) -> Transcript:
    """With no resignation, the game was left unfinished."""
    filmed = _game(transcript, game)
    if filmed.stop is None:
        raise InputError(f"Game {game} was played to its end.")
    return _with_game(transcript, game, replace(filmed, stop=_settled(filmed.stop, True), resignation=resignation))


def store(number: int, transcript: Transcript) -> None:
    """Its .mat file follows, unless somebody has changed or moved that."""
    before, output = transcripts.load(number), Path(transcript.output)
    transcripts.save(number, transcript)
    with suppress(OSError):
        # A file from release 0.1.0 lacks the tag that says that there was no cube.
        if output.read_bytes() in (before.mat, before.mat.replace(b'; [CubeLimit "1"]\n', b"")):
            write_whole(output, transcript.mat)


def _unbroken_turns(filmed: FilmedGame, turn: int) -> int:
    """How many turns come before the first gap after this one. A correction carries no further."""
    count = 0
    for entry in filmed.entries:
        if isinstance(entry, FilmedPosition) and count >= turn:
            break
        count += isinstance(entry, FilmedTurn)
    return count


def _started_from(position: Position, turn: FilmedTurn, old_position: Position) -> FilmedTurn:
    """A later turn, once a correction has changed the position before it.

    It is always worked out from its uncorrected form, so a correction that is put back leaves it as it was.
    """
    uncorrected = turn.uncorrected or Uncorrected(old_position.id, turn.played, turn.scene.settled)
    start, seen = Position.from_id(uncorrected.start), uncorrected.played
    if position == start:
        return replace(turn, played=seen, scene=_settled(turn.scene, uncorrected.settled), uncorrected=None)
    result = Position.from_id(seen.position)
    play = candidate(start, seen.rolls, result).play
    if play:
        result = _carried_over(play, seen.rolls, position)
    # The correction may explain a play that looked illegal. It does not answer any other doubt.
    doubtful = play is not None and bool(seen.doubtful or seen.fault) and not uncorrected.settled
    played = _replayed(seen.player, position, seen.rolls, result, doubtful=doubtful)
    scene = _settled(turn.scene, uncorrected.settled and not played.fault)
    return replace(turn, played=played, scene=scene, uncorrected=uncorrected)


def _carried_over(play: Play, rolls: tuple[Dice, ...], position: Position) -> Position:
    """What a legal play leaves when it starts from another position: the board as seen, or else the same moves."""
    legal = {each.result for roll in rolls for each in position.allowed_plays(roll)}
    if play.result not in legal:
        with suppress(ValueError):
            result = position.play(str(play), rolls[0]).result
            if result in legal and not result.points_lost:
                return result
    return play.result


def _replayed(
    player: Side, position: Position, rolls: tuple[Dice, ...], result: Position, *, doubtful: bool
) -> facts.Played:
    board = candidate(position, rolls, result)
    fault = board.violation.fault if board.violation else None
    return facts.Played(player, result.id, board.rolls, fault, doubtful or len(board.rolls) > 1)


def _settled(scene: transcripts.Scene, settled: bool) -> transcripts.Scene:
    return replace(scene, settled=settled)


def _game(transcript: Transcript, game: int) -> FilmedGame:
    if not 1 <= game <= len(transcript.games):
        raise InputError(f"The transcript has games 1 to {len(transcript.games)}, and no game {game}.")
    return transcript.games[game - 1]


def _with_game(transcript: Transcript, game: int, filmed: FilmedGame) -> Transcript:
    return replace(transcript, games=(*transcript.games[: game - 1], filmed, *transcript.games[game:]))
