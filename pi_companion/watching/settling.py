"""A person's word on the doubtful parts of a transcript."""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from pi_companion.errors import InputError
from pi_companion.files import write_whole
from pi_companion.language import _
from pi_companion.referee import facts
from pi_companion.referee.game import Turn
from pi_companion.referee.judge import candidate
from pi_companion.referee.playing import can_stand
from pi_companion.rules import Position
from pi_companion.rules.moves import Dice
from pi_companion.watching import transcripts
from pi_companion.watching.transcripts import FilmedGame, FilmedTurn, Transcript


def settle_turn(transcript: Transcript, game: int, turn: int, dice: Dice, play: str) -> Transcript:
    """Games and turns count from 1. The play may be illegal, if that is what was played."""
    filmed = _game(transcript, game)
    recorded = transcript.match.games[game - 1].turns
    if not 1 <= turn <= len(recorded):
        raise InputError(f"Game {game} has turns 1 to {len(recorded)}, and no turn {turn}.")
    before, is_last = recorded[turn - 1], turn == len(recorded)
    try:
        result = before.position.play(play, dice).result
    except ValueError as error:
        raise InputError(str(error)) from None
    if not can_stand(result) or (result.points_lost and not is_last):
        raise InputError(_("The game cannot have gone on from there. Check the play."))
    turns = list(filmed.turns)
    said = _replayed(turns[turn - 1], before.position, (dice,), result, doubtful=False)
    turns[turn - 1] = FilmedTurn(played=said, inferred=False, scene=_settled(turns[turn - 1].scene, True))
    for index, later in enumerate(recorded[turn:], turn):
        if later.position == result:
            break
        position, result = result, _carried_over(later, result)
        played = _replayed(turns[index], position, later.rolls, result, doubtful=later.doubtful and not later.fault)
        scene = _settled(turns[index].scene, turns[index].scene.settled and not played.fault)
        turns[index] = FilmedTurn(played=played, inferred=later.inferred, scene=scene)
    stop = None if result.points_lost else filmed.stop or _settled(turns[-1].scene, False)
    ending = {"stop": stop, "resignation": stop and filmed.resignation} if turns[-1] is not filmed.turns[-1] else {}
    return _with_game(transcript, game, replace(filmed, turns=tuple(turns), **ending))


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
        if output.read_bytes() == before.mat:
            write_whole(output, transcript.mat)


def _carried_over(turn: Turn, position: Position) -> Position:
    """What a later turn leaves when it starts from another position: the board as seen, or else the same moves."""
    legal = {play.result for roll in turn.rolls for play in position.allowed_plays(roll)}
    if turn.is_legal and turn.play.result not in legal:
        with suppress(ValueError):
            result = position.play(str(turn.play), turn.rolls[0]).result
            if result in legal and not result.points_lost:
                return result
    return turn.play.result


def _replayed(
    turn: FilmedTurn, position: Position, rolls: tuple[Dice, ...], result: Position, *, doubtful: bool
) -> facts.Played:
    board = candidate(position, rolls, result)
    fault = board.violation.fault if board.violation else None
    return facts.Played(turn.played.player, result.id, board.rolls, fault, doubtful or len(board.rolls) > 1)


def _settled(scene: transcripts.Scene, settled: bool) -> transcripts.Scene:
    return replace(scene, settled=settled)


def _game(transcript: Transcript, game: int) -> FilmedGame:
    if not 1 <= game <= len(transcript.games):
        raise InputError(f"The transcript has games 1 to {len(transcript.games)}, and no game {game}.")
    return transcript.games[game - 1]


def _with_game(transcript: Transcript, game: int, filmed: FilmedGame) -> Transcript:
    return replace(transcript, games=(*transcript.games[: game - 1], filmed, *transcript.games[game:]))
