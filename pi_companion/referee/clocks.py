"""The game clocks: a delay for each decision, then the player's reserve."""

from msgspec.structs import replace

from pi_companion.match import facts
from pi_companion.referee.phases import (
    ON_THE_CLOCK,
)
from pi_companion.referee.state import RefereeState

NEW_DECISION = (
    facts.GameBegan,
    facts.Played,
    facts.Doubled,
    facts.Taken,
    facts.Beavered,
    facts.Undone,
    facts.Revised,
    facts.Edited,
)
GRACE_MS = 30_000
"""What a player has once a loss on time is taken back."""


class Clocks:
    """The two players' game clocks, which run on the times that come with events."""

    def __init__(self) -> None:
        self.reading = facts.ClocksRead((0, 0), 0)
        self._last_ms: int | None = None

    def run_until(self, now_ms: int, state: RefereeState) -> bool:
        """Charge the time since the last event, and say whether it ran out."""
        elapsed = 0 if self._last_ms is None else max(0, now_ms - self._last_ms)
        self._last_ms = now_ms
        if not state.match.terms.clock or state.phase not in ON_THE_CLOCK:
            return False
        reserves, seat = list(self.reading.reserves_ms), state.game.seat(state.active).number
        reserves[seat] = max(0, reserves[seat] - max(0, elapsed - self.reading.delay_ms))
        self.reading = facts.ClocksRead((reserves[0], reserves[1]), max(0, self.reading.delay_ms - elapsed))
        return reserves[seat] == 0

    def record(self, state: RefereeState) -> None:
        """After an event, record the clocks if it brought other facts, or if a reserve has lost a second."""
        if state.just_recorded(facts.MatchBegan):
            self.reading = state.match.clocks
        if not state.match.terms.clock or state.match.closed:
            return
        if state.just_recorded(*NEW_DECISION):
            first, second = (reserve or GRACE_MS for reserve in self.reading.reserves_ms)
            self.reading = replace(
                self.reading, reserves_ms=(first, second), delay_ms=round(state.match.terms.delay_seconds * 1000)
            )
        lost_a_second = self.reading.seconds[:2] != state.match.clocks.seconds[:2]
        if lost_a_second or (state.new_facts and self.reading != state.match.clocks):
            state.record(self.reading)
