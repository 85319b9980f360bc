"""Fuzzes one parser with atheris. A finding is saved in tests/fuzz/findings, where the tests run it from then on.

pip install -e '.[fuzz]' && python -m tests.fuzz mat --seconds 300
"""

import sys
import tempfile
from pathlib import Path

import atheris
import click

with atheris.instrument_imports(include=["pi_companion"]):
    from tests.fuzz.mutation import mutator
    from tests.fuzz.seeds import WORDS, seeds
    from tests.fuzz.targets import FINDINGS, TARGETS


@click.command(help=__doc__)
@click.argument("target", type=click.Choice(list(TARGETS)))
@click.option("--seconds", default=300)
def main(target, seconds):
    # libFuzzer leaves without returning, so the corpus has a lasting place, and a further run goes on from it.
    corpus = Path(tempfile.gettempdir(), "pi-companion-fuzz", target)
    for folder in (corpus, FINDINGS):
        folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds(target)):
        (corpus / f"seed-{number}").write_bytes(seed)
    words = corpus.with_suffix(".dict")
    words.write_text("".join('"{}"\n'.format(word.replace("\\", "\\\\")) for word in WORDS))
    flags = [f"-max_total_time={seconds}", "-timeout=10", f"-dict={words}", f"-artifact_prefix={FINDINGS / target}-"]
    atheris.Setup([sys.argv[0], *flags, str(corpus)], TARGETS[target], custom_mutator=mutator(target))
    atheris.Fuzz()


if __name__ == "__main__":
    main()
