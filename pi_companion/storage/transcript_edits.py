"""A person's corrections to a transcript. Each gives a new transcript, or raises InputError.

Games count from 1. `entry` is an index among a game's entries, and something new goes in before that entry.
"""

from collections.abc import Sequence

from msgspec import to_builtins
from msgspec.structs import replace

from pi_companion.board.orientation import Orientation
from pi_companion.errors import InputError
from pi_companion.language import _
from pi_companion.language.faults import broken_rule
from pi_companion.language.phrasing import Phrasing
from pi_companion.language.transcripts import improper_double
from pi_companion.match import facts
from pi_companion.match.candidates import can_stand
from pi_companion.match.cube import why_not_double
from pi_companion.match.game import CubeWord, Game
from pi_companion.match.terms import Terms
from pi_companion.messages.validation import check
from pi_companion.rules import Position, find_violation
from pi_companion.rules.moves import Dice
from pi_companion.rules.sides import Side
from pi_companion.storage.transcript_carrying import after, carried, recorded
from pi_companion.storage.transcripts import (
    Scene,
    TranscribedCube,
    TranscribedEntry,
    TranscribedGame,
    TranscribedPosition,
    TranscribedTurn,
    Transcript,
)

ANSWERS = {
    CubeWord.TAKE: (CubeWord.TAKE,),
    CubeWord.PASS: (CubeWord.PASS,),
    CubeWord.BEAVER: (CubeWord.TAKE, CubeWord.BEAVER),
    CubeWord.RACCOON: (CubeWord.TAKE, CubeWord.BEAVER, CubeWord.RACCOON),
}
"""All that follows a double, by its last word."""


def correct_turn(
    transcript: Transcript, game: int, entry: int, dice: Dice, play: str, *, illegal: bool = False
) -> Transcript:
    """A new play that breaks a rule is taken only if it is said to be `illegal`."""
    old, before = _entry(transcript, game, entry), _game_before(transcript, game, entry)
    if not isinstance(old, TranscribedTurn):
        raise InputError(f"Entry {entry} of game {game} is not a turn.")
    result = _result_of(before.position, dice, play)
    is_confirmation = result.id == old.played.position and sorted(dice) == sorted(old.played.rolls[0])
    played = _played(transcript, before, old.played.player, dice, result, may_be_illegal=illegal or is_confirmation)
    return _spliced(transcript, game, entry, 1, [TranscribedTurn(played, False, replace(old.scene, settled=True))])


def insert_turn(
    transcript: Transcript, game: int, entry: int, player: Side, dice: Dice, play: str, *, illegal: bool = False
) -> Transcript:
    """`player` must be the one on roll, unless this is to be the game's opening turn."""
    before = _open_game(transcript, game, entry)
    if player is not before.player and not before.is_opening:
        raise InputError(f"It is {before.player}'s turn there.")
    played = _played(transcript, before, player, dice, _result_of(before.position, dice, play), may_be_illegal=illegal)
    return _spliced(
        transcript, game, entry, 0, [TranscribedTurn(played, False, _scene_before(transcript, game, entry))]
    )


def correct_double(transcript: Transcript, game: int, entry: int, answer: CubeWord) -> Transcript:
    """A pass ends the game, and any later entries become the next game."""
    old = _entry(transcript, game, entry)
    if not isinstance(old, TranscribedCube) or old.word is not CubeWord.DOUBLE:
        raise InputError(f"Entry {entry} of game {game} is not a double.")
    together = entries_together(transcript.games[game - 1], entry)
    scene = replace(old.scene, settled=True, span=(old.scene.since, together[-1].scene.until))
    return _with_double(transcript, game, entry, len(together), answer, scene)


def insert_double(transcript: Transcript, game: int, entry: int, answer: CubeWord) -> Transcript:
    """The player on roll doubles. A pass ends the game, and any later entries become the next game."""
    _open_game(transcript, game, entry)
    return _with_double(transcript, game, entry, 0, answer, _scene_before(transcript, game, entry))


def correct_position(transcript: Transcript, game: int, entry: int, position: Position) -> Transcript:
    """`position` is as the player on roll sees it."""
    old = _entry(transcript, game, entry)
    if not isinstance(old, TranscribedPosition):
        raise InputError(f"Entry {entry} of game {game} is not a position.")
    if position.points_lost or not can_stand(position):
        raise InputError(_("The game cannot have gone on from there. Check the checkers."))
    scene, skips_turn = replace(old.scene, settled=True), old.skips_turn and position.id == old.position
    return _spliced(transcript, game, entry, 1, [TranscribedPosition(old.player, position.id, scene, skips_turn)])


def remove_entry(transcript: Transcript, game: int, entry: int) -> Transcript:
    """A double goes with its answer."""
    _entry(transcript, game, entry)
    return _spliced(transcript, game, entry, len(entries_together(transcript.games[game - 1], entry)), [])


def confirm_entry(transcript: Transcript, game: int, entry: int) -> Transcript:
    """Marks an entry as checked, and changes nothing else."""
    old = _entry(transcript, game, entry)
    return _spliced(transcript, game, entry, 1, [replace(old, scene=replace(old.scene, settled=True))])


def confirm_unread(transcript: Transcript, stretch: int) -> Transcript:
    """Marks the unread stretch at this index as checked."""
    if not 0 <= stretch < len(transcript.unread):
        raise InputError(f"The transcript has no unread stretch {stretch}.")
    unread = list(transcript.unread)
    unread[stretch] = replace(unread[stretch], settled=True)
    return replace(transcript, unread=tuple(unread))


def correct_result(transcript: Transcript, game: int, resignation: facts.ResignationOffered | None) -> Transcript:
    """With no resignation, the game was left unfinished."""
    transcribed = _stopped_game(transcript, game)
    assert transcribed.stop
    return _with_games(
        transcript, game, 1, replace(transcribed, stop=replace(transcribed.stop, settled=True), resignation=resignation)
    )


def insert_result(
    transcript: Transcript, game: int, entry: int, resignation: facts.ResignationOffered | None
) -> Transcript:
    """Ends the game before this entry. The later entries become the next game."""
    _entry(transcript, game, entry)
    return correct_result(_split(transcript, game, entry), game, resignation)


def remove_result(transcript: Transcript, game: int) -> Transcript:
    """The game did not end there: what was taken for the next game is the rest of it."""
    first, second = _stopped_game(transcript, game), _game(transcript, game + 1)
    reached, games = _open_game(transcript, game, len(first.entries)), _games_within(transcript, game + 1)
    later = list(zip(second.entries, games, strict=False))
    if later and not isinstance(later[0][0], TranscribedPosition) and not reached.is_opening:
        later.insert(0, (_position_before(later[0][0], games[0]), games[0]))
    entries, end = carried(reached, later)
    joined = replace(first, entries=(*first.entries, *entries), stop=second.stop, resignation=second.resignation)
    return _with_games(transcript, game, 2, _ended(joined, end, second.scenes[-1]))


def insert_game(transcript: Transcript, after_game: int) -> Transcript:
    """Adds a game with no turns, whose result is in doubt."""
    last = _game(transcript, after_game)
    since = last.scenes[-1].until
    until = transcript.games[after_game].scenes[0].since if after_game < len(transcript.games) else since
    new = TranscribedGame((), last.light, last.orientation, stop=Scene(since, span=(since, max(since, until))))
    return _with_games(transcript, after_game + 1, 0, new)


def remove_game(transcript: Transcript, game: int) -> Transcript:
    _game(transcript, game)
    if len(transcript.games) == 1:
        raise InputError(_("This is the only game. Delete the transcript instead."))
    if game == 1 and transcript.terms.start:
        # The position that the videos start from goes with its game, and the score stays.
        terms = replace(transcript.terms, start=None, score=transcript.match.games[0].score)
        transcript = replace(transcript, terms=terms)
    return _with_games(transcript, game, 1)


def swap_players(transcript: Transcript, game: int) -> Transcript:
    """The other player had the light checkers in this game."""
    transcribed = _game(transcript, game)
    return _with_games(transcript, game, 1, replace(transcribed, light=transcribed.light.other))


def orient(transcript: Transcript, game: int, orientation: Orientation) -> Transcript:
    return _with_games(transcript, game, 1, replace(_game(transcript, game), orientation=orientation))


def correct_terms(transcript: Transcript, names: tuple[str, str], length: int) -> Transcript:
    terms = to_builtins(transcript.terms) | {"names": names}
    if length != transcript.terms.length:
        if (start := transcript.terms.situation) and length != start.length:
            raise InputError(_("The position that the video starts from has fixed the length."))
        if length and transcript.terms.beavers and _has_beaver(transcript):
            raise InputError(_("Only a money session has beavers."))
        terms |= {"length": length, "cube": None, "beavers": not length and _has_beaver(transcript), "jacoby": False}
    return replace(transcript, terms=check(terms, Terms))


def entries_together(transcribed: TranscribedGame, entry: int) -> list[TranscribedEntry]:
    """The entry at this index and, if it is a double, its answers."""
    together = [transcribed.entries[entry]]
    for later in transcribed.entries[entry + 1 :]:
        if not (isinstance(together[0], TranscribedCube) and is_answer(later)):
            break
        together.append(later)
    return together


def is_answer(entry: TranscribedEntry) -> bool:
    return isinstance(entry, TranscribedCube) and entry.word is not CubeWord.DOUBLE


def _has_beaver(transcript: Transcript) -> bool:
    entries = (entry for game in transcript.games for entry in game.entries)
    return any(isinstance(entry, TranscribedCube) and entry.word is CubeWord.BEAVER for entry in entries)


def _result_of(position: Position, dice: Dice, play: str) -> Position:
    try:
        result = position.play(play, dice).result
    except ValueError as error:
        raise InputError(str(error)) from None
    if not can_stand(result):
        raise InputError(_("The game cannot have gone on from there. Check the play."))
    return result


def _played(
    transcript: Transcript, before: Game, player: Side, dice: Dice, result: Position, *, may_be_illegal: bool
) -> facts.Played:
    if (violation := find_violation(before.position, dice, result)) and not may_be_illegal:
        rule = broken_rule(violation, player, Phrasing(buttons=False).in_game(before, transcript.terms))
        raise InputError(_("That play is illegal with that roll. {rule} Correct it, or tick that it stood.", rule=rule))
    return recorded(player, before.position, (dice,), result, doubtful=False)


def _with_double(
    transcript: Transcript, game: int, entry: int, count: int, answer: CubeWord, scene: Scene
) -> Transcript:
    if answer not in ANSWERS:
        raise InputError("A double is answered with take, pass, beaver or raccoon.")
    terms, is_beaver = transcript.terms, CubeWord.BEAVER in ANSWERS[answer]
    if is_beaver and terms.length:
        raise InputError(_("Only a money session has beavers."))
    # A transcript of version 1 was written with no cube.
    terms = replace(terms, cube=terms.cube if terms.has_cube else True, beavers=terms.beavers or is_beaver)
    transcript = replace(transcript, terms=terms)
    match = transcript.matches_within(game)[entry]
    player = match.games[-1].player
    if fault := why_not_double(match, player, allow_dead_cube=True):
        raise InputError(improper_double(player, fault, Phrasing(buttons=False).in_game(match.games[-1], terms)))
    if answer is CubeWord.PASS and entry + count < len(transcript.games[game - 1].entries):
        transcript = _split(transcript, game, entry + count)
    words = CubeWord.DOUBLE, *ANSWERS[answer]
    return _spliced(transcript, game, entry, count, [TranscribedCube(word, scene) for word in words])


def _spliced(transcript: Transcript, game: int, entry: int, count: int, new: Sequence[TranscribedEntry]) -> Transcript:
    """Puts `new` in the place of `count` entries, and carries that into the rest of the game."""
    transcribed, games = transcript.games[game - 1], _games_within(transcript, game)
    earlier, reached = [*transcribed.entries[:entry], *new], games[entry]
    for each in new:
        reached = after(reached, each)
    later = list(zip(transcribed.entries, games, strict=False))[entry + count :]
    if reached.result and later:
        raise InputError(_("The game cannot have gone on from there. Check the play."))
    last = earlier[-1] if earlier else None
    if not new and isinstance(last, TranscribedPosition) and last.skips_turn:
        # The turn that it led to has gone, so it may no longer be needed.
        reached = games[entry - 1]
        later.insert(0, (earlier.pop(), reached))
    entries, end = carried(reached, later)
    return _with_games(
        transcript, game, 1, _ended(replace(transcribed, entries=(*earlier, *entries)), end, transcribed.scenes[-1])
    )


def _ended(transcribed: TranscribedGame, end: Game, last: Scene) -> TranscribedGame:
    """A game has a stop exactly if its entries do not end it. A new stop is in doubt."""
    if end.result:
        return replace(transcribed, stop=None, resignation=None)
    return replace(transcribed, stop=transcribed.stop or replace(last, settled=False))


def _split(transcript: Transcript, game: int, entry: int) -> Transcript:
    """The entries from this one on become a game of their own. It starts from the position as it stood, in doubt."""
    transcribed, before = transcript.games[game - 1], _open_game(transcript, game, entry)
    rest = list(transcribed.entries[entry:])
    if not isinstance(rest[0], TranscribedPosition):
        rest.insert(0, _position_before(rest[0], before))
    assert isinstance(rest[0], TranscribedPosition)
    rest[0] = replace(rest[0], skips_turn=False)
    if rest[0].position == transcript.terms.opening.id and rest[1:2] and isinstance(rest[1], TranscribedTurn):
        del rest[0]
    stop = replace(_scene_before(transcript, game, entry), settled=False)
    first = replace(transcribed, entries=transcribed.entries[:entry], stop=stop, resignation=None)
    return _with_games(transcript, game, 1, first, replace(transcribed, entries=tuple(rest)))


def _position_before(entry: TranscribedEntry, game: Game) -> TranscribedPosition:
    player = entry.played.player if isinstance(entry, TranscribedTurn) else game.player
    return TranscribedPosition(player, game.position.id, replace(entry.scene, settled=False))


def _scene_before(transcript: Transcript, game: int, entry: int) -> Scene:
    """The time between an entry and the one before it, for something that a person puts there."""
    scenes = transcript.games[game - 1].scenes
    following = scenes[min(entry, len(scenes) - 1)]
    since = min(scenes[entry - 1].until, following.until) if entry else following.since
    return Scene(since, settled=True, span=(since, following.until))


def _game(transcript: Transcript, game: int) -> TranscribedGame:
    if not 1 <= game <= len(transcript.games):
        raise InputError(f"The transcript has games 1 to {len(transcript.games)}, and no game {game}.")
    return transcript.games[game - 1]


def _stopped_game(transcript: Transcript, game: int) -> TranscribedGame:
    if (transcribed := _game(transcript, game)).stop is None:
        raise InputError(f"Game {game} was played to its end.")
    return transcribed


def _entry(transcript: Transcript, game: int, entry: int) -> TranscribedEntry:
    entries = _game(transcript, game).entries
    if not 0 <= entry < len(entries) or is_answer(entries[entry]):
        raise InputError(f"Game {game} has no turn, double or position as its entry {entry}.")
    return entries[entry]


def _games_within(transcript: Transcript, game: int) -> list[Game]:
    return [match.games[-1] for match in transcript.matches_within(game)]


def _game_before(transcript: Transcript, game: int, entry: int) -> Game:
    return _games_within(transcript, game)[entry]


def _open_game(transcript: Transcript, game: int, entry: int) -> Game:
    """The game before this entry, or after its last, if something can go in there."""
    if not 0 <= entry <= len(_game(transcript, game).entries):
        raise InputError(f"Game {game} has no entry {entry}.")
    before = _game_before(transcript, game, entry)
    is_before_answer = any(map(is_answer, transcript.games[game - 1].entries[entry : entry + 1]))
    if before.result or before.doubled or is_before_answer:
        raise InputError(_("Nothing can follow here. Correct the turn or the double before it."))
    return before


def _with_games(transcript: Transcript, game: int, count: int, *new: TranscribedGame) -> Transcript:
    """Puts `new` in the place of `count` games."""
    return replace(transcript, games=(*transcript.games[: game - 1], *new, *transcript.games[game - 1 + count :]))
