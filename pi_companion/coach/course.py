"""The lessons, which are the files in `lessons/`, in the order of their names."""

from functools import cache
from importlib.resources import files
from typing import Literal

from pi_companion import language
from pi_companion.coach.match_state import MatchState
from pi_companion.errors import InputError
from pi_companion.messages.advice import CubeChoice
from pi_companion.messages.coaching import Study
from pi_companion.rules import Play
from pi_companion.storage.typed_files import load_toml
from pi_companion.value import Value


class Text(Value):
    """A lesson's words in one language."""

    title: str
    teaching: str
    task: str
    explanation: str


class Lesson(Value, kw_only=True):
    """A lesson file: a position, its answer, and the words that go with them."""

    version: Literal[1]
    position: str
    """An XGID, with the roll if there is one to play."""
    answer: str
    """A play, or a cube action."""
    marks: tuple[int, ...] = ()
    """Light's points to light up in the picture."""
    en: Text
    fi: Text
    hu: Text

    @property
    def text(self) -> Text:
        return getattr(self, language.chosen())


def read_answer(state: MatchState, text: str) -> Play | CubeChoice:
    return state.position.play(text, state.dice) if state.dice else CubeChoice(text)


@cache
def lessons() -> dict[str, Lesson]:
    """The built-in lessons, each under its file's name without the number."""
    found = sorted((file for file in files(__package__).joinpath("lessons").iterdir()), key=lambda file: file.name)
    return {file.name.partition("-")[2].removesuffix(".toml"): load_toml(file, Lesson) for file in found}


def study(name: str) -> Study:
    if name not in lessons():
        raise InputError(f"There is no lesson {name!r:.40}. Choose one of: {', '.join(lessons())}.")
    return Study(lessons()[name].position, name)


def following(name: str) -> Study | None:
    later = list(lessons())[list(lessons()).index(name) + 1 :]
    return study(later[0]) if later else None
