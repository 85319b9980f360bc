"""Transcripts, their items and draft plays, as the browser shows them."""

import zlib

import msgspec
from msgspec.structs import replace

from pi_companion.board.orientation import Orientation
from pi_companion.errors import InputError
from pi_companion.language import _, wording
from pi_companion.language.faults import broken_rule
from pi_companion.language.phrases import capital, either, joined, roll
from pi_companion.language.states import kind_of_match
from pi_companion.language.transcripts import improper_double
from pi_companion.language.watching import clock_time
from pi_companion.match import facts
from pi_companion.match.cube import why_not_double
from pi_companion.match.game import CubeAction, Game
from pi_companion.match.match import Match
from pi_companion.messages import announcements as say
from pi_companion.rules import find_violation
from pi_companion.rules.moves import Dice
from pi_companion.rules.sides import Side
from pi_companion.storage import transcript_history, transcripts
from pi_companion.storage.transcripts import TranscribedCube, TranscribedImproperDouble, TranscribedPosition, Transcript
from pi_companion.value import Json
from pi_companion.web import drawing
from pi_companion.web.table.history import turn_fields
from pi_companion.web.transcribed import clips
from pi_companion.web.transcribed.items import Item, Kind, items_of

ENDINGS = [facts.ResignationOffered(side, level) for side in Side for level in (1, 2, 3)]


def revision(transcript: Transcript) -> int:
    """A correction names the revision that it was made on, so that it never lands on another entry than was meant."""
    return zlib.crc32(msgspec.json.encode(transcript))


def summary(number: int, transcript: Transcript, games: list[list[Item]]) -> Json:
    """What tells one transcript from another."""
    seconds = clips.video_seconds(transcript)
    return {
        "number": number,
        "names": transcript.terms.names,
        "score": games[-1][-1].after.scores()[-1],
        "kind": kind_of_match(transcript.terms),
        "length": transcript.terms.length or 0,
        "made": transcript.made,
        "files": [video.name for video in transcript.videos],
        "damaged": [video.name for video in transcript.videos if video.damaged],
        "duration": clock_time(seconds) if seconds else None,
        "doubtCount": sum(item.in_doubt for items in games for item in items),
    }


def place(number: int, game: int, nth: int) -> Json:
    """One item, with its game and all the doubts. Both count from 1, and game 0 stands for the first doubt."""
    transcript = transcripts.load(number)
    games = items_of(transcript)
    doubts: list[Json] = [
        {"game": each, "item": at, "title": _title(each, item), "text": _text(item)}
        for each, items in enumerate(games, 1)
        for at, item in enumerate(items, 1)
        if item.in_doubt
    ]
    if not game:
        game, nth = (doubts[0]["game"], doubts[0]["item"]) if doubts else (1, 1)
    game = min(game, len(games))
    items, transcribed = games[game - 1], transcript.games[game - 1]
    nth = min(max(nth, 1), len(items))
    item, orientation = items[nth - 1], transcribed.orientation or Orientation()
    lie = {"homesOnRight": orientation.homes_on_right, "lightAtBottom": orientation.light_home_at_bottom}
    return summary(number, transcript, games) | {
        "revision": revision(transcript),
        "canUndo": transcript_history.can_undo(number),
        "doubts": doubts,
        "itemCounts": [len(each) for each in games],
        "game": game,
        "item": nth,
        "players": {side: capital(item.phrasing.who(side)) for side in Side},
        "lie": lie | {"grid": False, "bar": True},
        "rows": [_row(each) for each in items],
        "endings": [
            wording.sentence(say.ResignationOffered(each.player, each.level), item.phrasing) for each in ENDINGS
        ],
        "shown": _shown(game, item) | _result_fields(transcript, game, item),
        "scene": {
            "since": item.scene.since,
            "until": item.scene.until,
            "pictures": item.scene.pictures,
            "videoSeconds": clips.can_be_watched(number, transcript, item.scene) and clips.video_seconds(transcript),
        },
    }


def draft(item: Item, player: Side, dice: Dice, text: str) -> Json:
    """The board that a play would leave if it were made before this item, and the legal plays that there are."""
    position = item.before.games[-1].position
    legal = {play.result: play for play in position.allowed_plays(dice)}
    answer: Json = {"plays": [str(play) for play in legal.values()], "checkers": drawing.checkers(position, player)}
    try:
        play = position.play(text, dice)
    except ValueError as error:
        return answer | {"play": text, "problem": str(error)}
    play = legal.get(play.result, play)
    answer |= {"checkers": drawing.checkers(play.result, player.other), "arrows": drawing.play_arrows(play, player)}
    if violation := find_violation(position, dice, play.result):
        return answer | {"play": text, "problem": broken_rule(violation, player, item.phrasing)}
    return answer | {"play": str(play)}


def item_at(games: list[list[Item]], game: int, nth: int) -> Item:
    if not (1 <= game <= len(games) and 1 <= nth <= len(games[game - 1])):
        raise InputError(f"The transcript has no item {nth} in game {game}.")
    return games[game - 1][nth - 1]


def _row(item: Item) -> Json:
    dice = roll(item.after.games[-1].turns[-1].rolls[0]) if item.kind is Kind.TURN else None
    return {"roll": dice, "text": _text(item), "inDoubt": item.in_doubt}


def _shown(game: int, item: Item) -> Json:
    before, after = item.before.games[-1], item.after.games[-1]
    shown: Json = {
        "kind": item.kind,
        "title": _title(game, item),
        "text": _text(item),
        "isOpen": item.is_open,
        "marks": [],
        "board": _board(item, after),
        "boardBefore": _board(item, before),
        "onRoll": before.player,
        "isOpening": before.is_opening,
        "canInsert": not (before.result or before.doubled),
        "canDouble": not before.is_opening
        and why_not_double(_with_cube(item), before.player, allow_dead_cube=True) is None,
    }
    if item.kind is Kind.TURN:
        turn = after.turns[-1]
        fields = turn_fields(turn, item.phrasing)
        shown |= {"player": turn.player, "roll": roll(turn.rolls[0]), "play": str(turn.play), "marks": fields["marks"]}
        shown["board"] = _board(item, after) | {
            "player": turn.player,
            "dice": turn.rolls[0],
            "arrows": fields["arrows"],
        }
    elif isinstance(last := item.entries[-1] if item.entries else None, TranscribedCube):
        shown["answer"] = last.word
    return shown | {"marks": [*filter(None, [item.contradiction, *shown["marks"], *_advice(item)])]}


def _with_cube(item: Item) -> Match:
    """A transcript of version 1 has no cube until a double is put in."""
    return replace(item.before, terms=replace(item.before.terms, cube=True))


def _board(item: Item, game: Game) -> Json:
    cube = drawing.cube_fields(game.cube, game) if item.before.terms.has_cube and not game.crawford else None
    return {"checkers": drawing.checkers(game.position, game.player), "player": game.player, "cube": cube}


def _result_fields(transcript: Transcript, game: int, item: Item) -> Json:
    transcribed = transcript.games[game - 1]
    if item.kind is not Kind.RESULT or transcribed.stop is None:
        return {"hasLater": item.entry < len(transcribed.entries)}
    return {"stops": True, "ending": transcribed.resignation and ENDINGS.index(transcribed.resignation)}


def _advice(item: Item) -> list[str]:
    """Why an item is in doubt, where its own words do not say."""
    if not item.is_open:
        return []
    if item.kind is Kind.TURN:
        rolls = item.after.games[-1].turns[-1].rolls
        return [
            _("The play fits {rolls}.", rolls=either(map(roll, rolls))) if len(rolls) > 1 else "",
            _("The video ends in this turn, so the play may not be final.") if item.scene.cut_short else "",
        ]
    return {
        Kind.DOUBLE: [_("The camera was unsure.")],
        Kind.POSITION: [_("Insert the missing turns, or check the position.")],
        Kind.IMPROPER_DOUBLE: [_("If the double was proper, an earlier double or result is wrong.")],
        Kind.UNREAD: [_("Check that no turn or game is missing.")],
        Kind.RESULT: [_("The game stops before its end. Check how it ended.")],
    }[item.kind]


def _title(game: int, item: Item) -> str:
    time = clock_time(item.scene.seconds)
    if item.kind is Kind.TURN:
        return _("Game {game}, turn {turn}, at {time}", game=game, turn=len(item.after.games[-1].turns), time=time)
    if item.kind is Kind.RESULT:
        return _("The end of game {game}, at {time}", game=game, time=time)
    return _("Game {game}, at {time}", game=game, time=time)


def _text(item: Item) -> str:
    phrasing, before, after = item.phrasing, item.before.games[-1], item.after.games[-1]
    match item.entries[0] if item.entries else None:
        case TranscribedCube():
            actions = (each for each in after.entries[len(before.entries) :] if isinstance(each, CubeAction))
            return joined(*(wording.sentence(action, phrasing) for action in actions))
        case TranscribedPosition(player, skips_turn=True):
            return capital(_("{name} has no turn here.", name=phrasing.who(player.other)))
        case TranscribedPosition(player):
            return _("Turns were not seen. Play goes on with {name} on roll.", name=phrasing.who(player))
        case TranscribedImproperDouble(player, fault):
            return joined(improper_double(player, fault, phrasing), _("The double is left out."))
    if item.kind is Kind.TURN:
        return wording.sentence(say.LegalPlay(after.turns[-1].player, after.turns[-1].play), phrasing)
    if item.scene.odd_score:
        return _("The score does not fit the length of the match. Was a double missed?")
    if item.kind is Kind.UNREAD:
        return _("The video could not be followed until {time}.", time=clock_time(item.scene.until))
    if (result := after.result) is None:
        return _("The game is unfinished.")
    return wording.sentence(say.GameWon(result.winner, item.after.points(-1), result.level, result.ending), phrasing)
