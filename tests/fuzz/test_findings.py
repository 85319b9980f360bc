import pytest

from tests.fuzz.seeds import seeds
from tests.fuzz.targets import FINDINGS, TARGETS


@pytest.mark.parametrize("file", sorted(FINDINGS.glob("*")), ids=lambda file: file.name)
def test_what_the_fuzzer_found_stays_mended(file):
    TARGETS[file.name.partition("-")[0]](file.read_bytes())


@pytest.mark.parametrize("name", TARGETS)
def test_the_targets_hold_for_their_seeds(name):
    for seed in seeds(name):
        TARGETS[name](seed)
