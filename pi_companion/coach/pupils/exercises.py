"""Positions that a pupil practises, and when each comes back."""

from dataclasses import dataclass, replace

DAY_SECONDS = 24 * 60 * 60
INTERVAL_DAYS = (1, 3, 7, 21, 60)
"""How long an exercise rests after each right answer in a row. After one more it is learnt."""


@dataclass(frozen=True, slots=True)
class Exercise:
    """A pupil's own mistake, or a drill that they have tried. `position` is an XGID."""

    position: str
    answer: str
    played: str | None = None
    """What the pupil chose in their game, where that is known."""
    loss: float = 0.0
    """The equity that the mistake lost. A drill has none."""
    skill: str | None = None
    streak: int = 0
    misses: int = 0
    due: float = 0.0
    """When it may come back, in seconds since 1970."""

    @property
    def is_own_mistake(self) -> bool:
        return self.loss > 0

    @property
    def is_learnt(self) -> bool:
        """A drill that was right at the first try is learnt at once."""
        needs_repeating = self.is_own_mistake or self.misses > 0
        return self.streak > (len(INTERVAL_DAYS) if needs_repeating else 0)

    def is_due(self, now: float) -> bool:
        return self.due <= now and not self.is_learnt

    def solved(self, now: float) -> "Exercise":
        """Solving it again before it is due shows nothing new."""
        if self.streak and self.due > now:
            return self
        rest = INTERVAL_DAYS[min(self.streak, len(INTERVAL_DAYS) - 1)]
        return replace(self, streak=self.streak + 1, due=now + rest * DAY_SECONDS)

    def missed(self) -> "Exercise":
        return replace(self, streak=0, misses=self.misses + 1, due=0.0)

    def skipped(self, now: float) -> "Exercise":
        return replace(self, due=max(self.due, now + DAY_SECONDS))
