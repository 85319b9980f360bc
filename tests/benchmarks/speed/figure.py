"""One line of the benchmark's table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """`limit` is in multiples of the baseline if there is one, and else in `unit`."""

    name: str
    value: float
    unit: str
    limit: float
    baseline: float | None = None
    baseline_name: str = ""

    @property
    def is_met(self):
        return self.value / (self.baseline or 1) <= self.limit

    def __str__(self):
        measured = f"{self.value:.4g} {self.unit}"
        if self.baseline:
            against = f"{self.value / self.baseline:.2f} x {self.baseline_name} ({self.baseline:.4g} {self.unit})"
            measured, limit = f"{measured}, {against}", f"{self.limit:g} x"
        else:
            limit = f"{self.limit:g} {self.unit}"
        return f"{'met   ' if self.is_met else 'MISSED'}  {self.name:46} {measured}; at most {limit}"
