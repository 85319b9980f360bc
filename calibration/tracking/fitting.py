"""Fits the tracker's weights: each is tried higher and lower, and a change is kept only if the records get better."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from calibration.tracking.grading import grade, transcribed
from calibration.tracking.matches import WatchedMatch
from pi_companion.tracking.weights import Weights

FACTORS = (1.4, 1 / 1.4)
QUESTIONS_A_WRONG_ENTRY = 2
QUESTIONS_AN_UNFLAGGED_ENTRY = 30
"""A wrong entry that nobody is told of is as bad as so many questions more."""


def total_tally(matches: Sequence[WatchedMatch], weights: Weights) -> Counter[str]:
    total: Counter[str] = Counter()
    for match in matches:
        total.update(grade(match.truth, transcribed(match, weights))[0])
    return total


def loss(tally: Counter[str]) -> int:
    """How bad some records are, in questions."""
    unflagged = sum(count for name, count in tally.items() if name.endswith("_wrong_unflagged"))
    return tally["questions"] + QUESTIONS_A_WRONG_ENTRY * tally["wrong"] + QUESTIONS_AN_UNFLAGGED_ENTRY * unflagged


def fitted(matches: Sequence[WatchedMatch], weights: Weights, names: Sequence[str]) -> Iterator[tuple[Weights, int]]:
    """The weights as given, and then each better set, with their loss."""
    least = loss(total_tally(matches, weights))
    yield weights, least
    for name in names:
        for factor in FACTORS:
            before = weights
            while least:
                tried = replace(weights, **{name: round(getattr(weights, name) * factor, 2)})
                if (tried_loss := loss(total_tally(matches, tried))) >= least:
                    break
                weights, least = tried, tried_loss
                yield weights, least
            if weights is not before:
                break


def write_weights(weights: Weights, source: Path) -> None:
    """Put the values into the source of `Weights`, and leave its comments as they are."""
    text = source.read_text(encoding="utf-8")
    for name in weights.__struct_fields__:
        text = re.sub(rf"(?m)^(    {name}: float = ).*$", rf"\g<1>{getattr(weights, name)}", text)
    source.write_text(text, encoding="utf-8")
