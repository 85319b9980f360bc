"""Play from the buttons while the camera gives no picture."""

from pi_companion.match.candidates import candidate
from pi_companion.messages import announcements as say
from pi_companion.messages import requests
from pi_companion.messages.status import Phase
from pi_companion.referee import starting
from pi_companion.referee.phases import Trigger
from pi_companion.referee.state import RefereeState, RefusalError


def go_on(state: RefereeState) -> None:
    """The players vouch for the set-up, or else are offered each legal play in turn."""
    if wanted := starting.boards_wanted(state):
        state.emit(requests.Unseen())
        starting.board_set_up(state, wanted[0])
    elif state.is_blind:
        _offer_plays(state)


def ask_instead_of_looking(state: RefereeState) -> None:
    """The camera does not know this board, so waiting would never bring a clear view of it."""
    if state.phases.play in (Phase.LOOKING, Phase.OBSTRUCTED):
        state.advance(Trigger.NO_PLAY_FOUND)
        _offer_plays(state)


def _offer_plays(state: RefereeState) -> None:
    game = state.game
    if game.dice is None:
        raise RefusalError(say.Reason.NOT_ROLLED)
    plays = game.position.legal_plays(game.dice)
    boards = tuple(candidate(game.position, (game.dice,), play.result) for play in plays)
    state.advance(Trigger.QUESTION_ASKED)
    state.question = say.Question(state.player, state.player, boards, 0)
    state.emit(state.question)
