"""Changes whole lines and JSON values too. Changing bytes alone seldom leaves an event that reaches the referee."""

import json
import random
from contextlib import suppress

import atheris

from pi_companion.messages.codec import FACTS, STATEMENTS
from pi_companion.messages.events import Gesture
from tests.fuzz.seeds import seeds

ODD_VALUES = [None, True, False, 0, 1, 2, 3, 7, -1, 10**30, 0.5, float("nan"), "", "\ud800", [], {}, [1], [6, 6]]
LIKELY_VALUES = [*STATEMENTS, *FACTS, *Gesture, "light", "dark", "a", "b", "24/13", "silent", "easy"]


def mutator(target):
    sound_lines = [line for seed in seeds(target) for line in seed.split(b"\n")]

    def mutate(data, most_bytes, seed):
        rng, lines = random.Random(seed), data.split(b"\n")
        index, luck = rng.randrange(len(lines)), rng.random()
        if luck < 0.3 or target in ("ids", "notation"):
            return atheris.Mutate(data, most_bytes)
        if luck < 0.45:
            del lines[index]
        elif luck < 0.7:
            lines.insert(index, rng.choice(sound_lines + lines))
        else:
            original, lines[index] = lines[index], atheris.Mutate(lines[index], 300)
            with suppress(ValueError, RecursionError):
                lines[index] = json.dumps(_changed(json.loads(original), rng)).encode()
        return b"\n".join(lines)[:most_bytes]

    return mutate


def _changed(value, rng):
    if isinstance(value, dict | list) and value and rng.random() < 0.9:
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if rng.random() < 0.15:
            del value[key]
        else:
            value[key] = _changed(value[key], rng)
        return value
    return rng.choice(LIKELY_VALUES if isinstance(value, str) and rng.random() < 0.7 else ODD_VALUES)
