"""Videos of a few plain turns, which are quick to draw and to read."""

from dataclasses import replace

from pi_companion.rules import Variant
from pi_companion.simulator.customs import Customs
from pi_companion.simulator.video import Conditions, MatchVideo
from pi_companion.storage.layouts import load_layout

NO_HABITS = ("second_thoughts", "hovering", "holding", "cocked_die", "dice_out_of_view", "doubling")
PLAIN = Customs(pace=1.3, illegal_corrected=0, illegal_unnoticed=0, **dict.fromkeys(NO_HABITS, 0))
EAGER_DOUBLERS = replace(PLAIN, doubling=1, doubling_lead=-1)


def short_video(seed, *, turns, length=0, customs=PLAIN, variant=Variant.BACKGAMMON):
    layout = load_layout("classic")
    return MatchVideo(layout, seed, length, customs, Conditions(), rate=5, max_turns=turns, variant=variant)


def entries_of(record):
    """The plays and cube actions of each game, from a true record or from `transcribe --json`."""
    return [[(each["kind"], each["player"], each.get("position")) for each in g["entries"]] for g in record["games"]]
