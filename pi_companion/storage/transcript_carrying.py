"""Carries a correction of a transcript into the later entries of its game."""

from collections.abc import Iterable
from contextlib import suppress
from functools import reduce

from msgspec.structs import replace

from pi_companion.match import facts
from pi_companion.match.candidates import candidate
from pi_companion.match.game import CubeWord, Game
from pi_companion.rules import Play, Position
from pi_companion.rules.moves import Dice
from pi_companion.rules.sides import Side
from pi_companion.storage.transcripts import (
    Scene,
    TranscribedCube,
    TranscribedEntry,
    TranscribedPosition,
    TranscribedTurn,
    Uncorrected,
    facts_of,
)


def carried(game: Game, later: Iterable[tuple[TranscribedEntry, Game]]) -> tuple[list[TranscribedEntry], Game]:
    """These entries as they follow from `game`, and the game after them. Each comes with the game that it did follow.

    Every turn and double stays its player's. Where that player is no longer on roll, a position marks the missing turn.
    """
    entries: list[TranscribedEntry] = []
    skip: Scene | None = None
    for entry, old in later:
        if isinstance(entry, TranscribedPosition) and entry.skips_turn:
            skip = entry.scene
            continue
        if isinstance(entry, TranscribedPosition) and _leads_to(game, entry) and not _leads_to(old, entry):
            continue
        player = _actor(entry, old)
        is_opening_turn = game.is_opening and isinstance(entry, TranscribedTurn)
        if player not in (None, game.player) and not is_opening_turn:
            scene = skip or _before(entry.scene, entries)
            entries.append(TranscribedPosition(game.player.other, game.position.turned.id, scene, skips_turn=True))
            game = after(game, entries[-1])
        if isinstance(entry, TranscribedTurn) and game.position != old.position:
            entry = _started_from(game.position, entry, old.position)
        entries.append(entry)
        game, skip = after(game, entry), None
    return entries, game


def after(game: Game, entry: TranscribedEntry) -> Game:
    return reduce(Game.after, facts_of(entry), game)


def recorded(
    player: Side, position: Position, rolls: tuple[Dice, ...], result: Position, *, doubtful: bool
) -> facts.Played:
    """The fact of a play, with the rule that it breaks if it does."""
    board = candidate(position, rolls, result)
    fault = board.violation.fault if board.violation else None
    return facts.Played(player, result.id, board.rolls, fault, doubtful or len(board.rolls) > 1)


def _leads_to(game: Game, gap: TranscribedPosition) -> bool:
    """Whether no turn is missing between the game and this position."""
    return game.position.id == gap.position and (game.is_opening or game.player is gap.player)


def _actor(entry: TranscribedEntry, game: Game) -> Side | None:
    """Who must be on roll for this entry, if anybody must."""
    if isinstance(entry, TranscribedTurn):
        return entry.played.player
    return game.player if isinstance(entry, TranscribedCube) and entry.word is CubeWord.DOUBLE else None


def _before(scene: Scene, earlier: list[TranscribedEntry]) -> Scene:
    since = earlier[-1].scene.until if earlier else scene.since
    return Scene(scene.since, span=(min(since, scene.since), scene.since))


def _started_from(position: Position, turn: TranscribedTurn, old_position: Position) -> TranscribedTurn:
    """A later turn, once a correction has changed the position before it.

    It is always worked out from its uncorrected form, so a correction that is put back leaves it as it was.
    """
    uncorrected = turn.uncorrected or Uncorrected(old_position.id, turn.played, turn.scene.settled)
    start, seen = Position.from_id(uncorrected.start, position.checkers), uncorrected.played
    if position == start:
        return replace(turn, played=seen, scene=replace(turn.scene, settled=uncorrected.settled), uncorrected=None)
    result = Position.from_id(seen.position, position.checkers)
    play = candidate(start, seen.rolls, result).play
    if play:
        result = _carried_over(play, seen.rolls, position)
    # The correction may explain a play that looked illegal. It does not answer any other doubt.
    doubtful = play is not None and bool(seen.doubtful or seen.fault) and not uncorrected.settled
    played = recorded(seen.player, position, seen.rolls, result, doubtful=doubtful)
    scene = replace(turn.scene, settled=uncorrected.settled and not played.fault)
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
