"""Lesson files: their format, and the built-in course in `lessons/`."""

from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Annotated, Literal

import tomlkit
from msgspec import Meta, to_builtins

from pi_companion import language
from pi_companion.coach.match_state import MatchState
from pi_companion.messages.advice import CubeChoice
from pi_companion.rules import Play
from pi_companion.storage.typed_files import load_toml
from pi_companion.value import Value

LAST_RULES_LESSON = "gammons"


class Text(Value):
    """A lesson's words in one language. A blank line in `teaching` begins a new paragraph."""

    title: Annotated[str, Meta(min_length=1)]
    teaching: str = ""
    task: str = ""
    explanation: str = ""


class Lesson(Value, kw_only=True, omit_defaults=True):
    """A lesson file: a position, its answer, and its words in one language or more."""

    version: Literal[1]
    position: str
    """An XGID, with the roll if there is one to play."""
    answer: str
    """A play, or a cube action."""
    marks: tuple[Annotated[int, Meta(ge=1, le=25)], ...] = ()
    """Light's points to light up in the picture."""
    en: Text | None = None
    fi: Text | None = None
    hu: Text | None = None

    def __post_init__(self) -> None:
        if not (self.en or self.fi or self.hu):
            raise ValueError("A lesson needs a title, under [en], [fi] or [hu]")
        read_answer(MatchState.from_id(self.position), self.answer)

    @property
    def text(self) -> Text:
        """The words in the table's language, or else in one that the lesson has."""
        found = getattr(self, language.chosen()) or self.en or self.fi or self.hu
        assert found
        return found

    def as_toml(self) -> str:
        return tomlkit.dumps(to_builtins(self))


def read_answer(state: MatchState, text: str) -> Play | CubeChoice:
    """Raises ValueError unless the player may make this play or cube action."""
    if state.dice:
        play = state.position.play(text, state.dice)
        if all(each.result != play.result for each in state.position.allowed_plays(state.dice)):
            raise ValueError(f"The answer {text!r:.40} is not a legal play of the position's roll")
        return play
    if not (state.doubled or state.may_double):
        raise ValueError("The position has no roll, and its player may not double. Give it dice")
    allowed = (CubeChoice.TAKE, CubeChoice.PASS) if state.doubled else (CubeChoice.DOUBLE, CubeChoice.ROLL)
    if text.strip().lower() not in allowed:
        raise ValueError(f'The position has no roll, so the answer is "{allowed[0]}" or "{allowed[1]}"')
    return CubeChoice(text.strip().lower())


def load_lesson(file: Traversable) -> Lesson:
    return load_toml(file, Lesson)


@cache
def course() -> dict[str, Lesson]:
    """The built-in lessons in order, each under its file's name without the number."""
    found = sorted(files("pi_companion.coach").joinpath("lessons").iterdir(), key=lambda file: file.name)
    return {file.name.partition("-")[2].removesuffix(".toml"): load_lesson(file) for file in found}


def rules_lessons() -> list[str]:
    """The lessons that a player needs before a first game."""
    names = list(course())
    return names[: names.index(LAST_RULES_LESSON) + 1]
