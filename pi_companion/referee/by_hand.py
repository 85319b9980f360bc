"""Play from the buttons while the camera gives no picture."""

from pi_companion.referee import announcements as say
from pi_companion.referee import requests, starting
from pi_companion.referee.buttons import Phase
from pi_companion.referee.desk import Desk, RefusalError
from pi_companion.referee.judge import candidate


def go_on(desk: Desk) -> None:
    """The players vouch for the set-up, or else are offered each legal play in turn."""
    if wanted := starting.boards_wanted(desk):
        desk.emit(requests.Unseen())
        starting.board_set_up(desk, wanted[0])
    elif desk.is_blind:
        _offer_plays(desk)


def ask_instead_of_looking(desk: Desk) -> None:
    """The camera does not know this board, so waiting would never bring a clear view of it."""
    if desk.interlude in (Phase.LOOKING, Phase.OBSTRUCTED):
        desk.interlude = None
        _offer_plays(desk)


def _offer_plays(desk: Desk) -> None:
    game = desk.game
    if game.dice is None:
        raise RefusalError(say.Reason.NOT_ROLLED)
    plays = game.position.legal_plays(game.dice)
    boards = tuple(candidate(game.position, (game.dice,), play.result) for play in plays)
    desk.interlude, desk.question = Phase.QUESTION, say.Question(desk.player, desk.player, boards, 0)
    desk.emit(desk.question)
