"""The tables of phases: the manual says the same, and what they do not list cannot happen."""

from pathlib import Path

import pytest

from pi_companion.match import facts
from pi_companion.match.match import Match
from pi_companion.match.terms import Seat, Terms
from pi_companion.messages.status import TURN_PHASES, Phase
from pi_companion.referee import phases
from pi_companion.referee.phases import Phases, TransitionError, Trigger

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
            yield {Trigger(what): (phases_in(before), phases_in(after)) for what, before, after in rows}


def test_the_manual_lists_the_same_changes_as_the_code():
    play, dialogs = tables_in_the_manual()
    assert play == {trigger: (set(before), set(after)) for trigger, (before, after) in phases.TRANSITIONS.items()}
    assert dialogs == {what: (set(before), {after}) for what, (before, after) in phases.DIALOG_TRANSITIONS.items()}
    assert {*play, *dialogs} == set(Trigger)


@pytest.mark.parametrize(
    ("before", "trigger"),
    [
        (Phases(Phase.MOVING), Trigger.DOUBLED),
        (Phases(Phase.MOVING), Trigger.MENU_CLOSED),
        (Phases(Phase.MOVING, Phase.CONSENT), Trigger.MENU_ITEM_SHOWN),
        (Phases(Phase.DOUBLED), Trigger.LESSON_SOLVED),
    ],
)
def test_a_change_that_is_not_listed_is_an_error(before, trigger):
    with pytest.raises(TransitionError, match=trigger.name):
        before.after(trigger, BEFORE_THE_FIRST_ROLL)


def test_a_question_that_comes_up_beneath_the_menu_waits_there():
    in_the_menu = Phases(Phase.OBSTRUCTED, Phase.MENU).after(Trigger.QUESTION_ASKED, BEFORE_THE_FIRST_ROLL)
    assert in_the_menu.dialog is Phase.MENU
    assert in_the_menu.after(Trigger.MENU_CLOSED, BEFORE_THE_FIRST_ROLL) == Phases(Phase.QUESTION)
