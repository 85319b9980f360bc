"""The tables of phases: the manual says the same, and what they do not list cannot happen."""

from pathlib import Path

import pytest

from pi_companion.match import facts
from pi_companion.match.match import Match
from pi_companion.match.terms import Seat, Terms
from pi_companion.messages.announcements import Menu, MenuItem
from pi_companion.messages.coaching import Judgement, Study
from pi_companion.messages.events import BoardSetUp, Gesture
from pi_companion.messages.status import TURN_PHASES, Phase
from pi_companion.referee import phases
from pi_companion.referee.phases import Cause, Phases, TransitionError
from tests.referee.scripted_game import ScriptedGame

MANUAL = Path(__file__).parents[2] / "docs" / "playing.md"
GROUPS = {"any": phases.ANY, "*a turn*": TURN_PHASES, "*awaiting a play*": phases.AWAITING_PLAY, "none": [None]}
BEFORE_THE_FIRST_ROLL = Match.of([facts.MatchBegan(Terms()), facts.GameBegan(Seat.A)])


def phases_in(cell):
    return {phase for word in cell.split(", ") for phase in GROUPS.get(word) or [Phase[word.upper().replace(" ", "_")]]}


def tables_in_the_manual():
    section = MANUAL.read_text(encoding="utf-8").partition("\n## Phases\n")[2].partition("\n## ")[0]
    for paragraph in section.strip().split("\n\n"):
        if paragraph.startswith("|"):
            rows = [line.strip("| ").split(" | ") for line in paragraph.splitlines()[2:]]
            yield {Cause(what): (phases_in(before), phases_in(after)) for what, before, after in rows}


def test_the_manual_lists_the_same_changes_as_the_code():
    play, dialogs = tables_in_the_manual()
    assert play == {cause: (set(before), set(after)) for cause, (before, after) in phases.TRANSITIONS.items()}
    assert dialogs == {what: (set(before), {after}) for what, (before, after) in phases.DIALOG_TRANSITIONS.items()}
    assert {*play, *dialogs} == set(Cause)


@pytest.mark.parametrize(
    ("before", "cause"),
    [
        (Phases(Phase.MOVING), Cause.DOUBLED),
        (Phases(Phase.MOVING), Cause.MENU_CLOSED),
        (Phases(Phase.MOVING, Phase.CONSENT), Cause.MENU_ITEM_SHOWN),
        (Phases(Phase.DOUBLED), Cause.LESSON_SOLVED),
    ],
)
def test_a_change_that_is_not_listed_is_an_error(before, cause):
    with pytest.raises(TransitionError, match=cause.name):
        before.after(cause, BEFORE_THE_FIRST_ROLL)


def test_a_question_that_comes_up_beneath_the_menu_waits_there():
    in_the_menu = Phases(Phase.OBSTRUCTED, Phase.MENU).after(Cause.QUESTION_ASKED, BEFORE_THE_FIRST_ROLL)
    assert in_the_menu.dialog is Phase.MENU
    assert in_the_menu.after(Cause.MENU_CLOSED, BEFORE_THE_FIRST_ROLL) == Phases(Phase.QUESTION)


def test_the_buttons_answer_a_request_to_leave_a_solved_lesson():
    table = ScriptedGame()
    table.send(Study("XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:5:10"))
    table.send(BoardSetUp(table.referee.status.first_board))
    table.play("8/5 6/5")
    table.send(Judgement(mistake=False))
    while Menu(MenuItem.NEW_MATCH) not in table.press(Seat.A, Gesture.BOTH_SIDES):
        assert table.phase is Phase.MENU
    table.press(Seat.A, Gesture.MAIN_HOLD)
    assert table.phase is Phase.CONSENT
    table.press(Seat.A, Gesture.MAIN_HOLD)
    assert (table.phase, table.referee.status.coaching.study, table.facts) == (Phase.SETTING_UP, None, [])


def test_the_coach_is_too_late_once_the_players_have_gone_on_to_another_game():
    table = ScriptedGame()
    table.send(Study("XGID=-A----------------------a-:0:0:1:31:0:0:0:5:10"))
    table.send(BoardSetUp(table.referee.status.first_board))
    table.play("1/off")
    table.press(Seat.A, Gesture.MAIN_HOLD)
    assert table.send(Judgement(mistake=False)) == []
    assert (table.phase, table.referee.status.coaching.solved) == (Phase.OPENING, False)
