from machine import unit, until
from service_checks import ROLL, roll


def test_the_match_is_resumed_at_power_on():
    until(lambda: unit("ActiveState") == "active")
    assert until(roll) == ROLL.read_text()
