"""Reports of a wrong verdict. Each is a ZIP file in the home folder, with a short recording and a label in it."""

import re
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal
from zipfile import BadZipFile, ZipFile

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from pi_companion.board.layout import COLUMNS
from pi_companion.errors import InputError
from pi_companion.messages.validation import check, parse_json
from pi_companion.rules.moves import CHECKERS
from pi_companion.storage.files import home, write_whole
from pi_companion.storage.recording import EVENTS_FILE
from pi_companion.value import Value

ABOUT_FILE = "report.json"
LABELS_FILE = "labels.json"
MEMBER = re.compile(r"\w{1,40}\.(jpg|json|jsonl)")
MAX_MEGABYTES = 64
MAX_MEMBERS = 2000

Count = Annotated[int, Meta(ge=0, le=CHECKERS)]
Row = Annotated[
    tuple[Annotated[int, Meta(ge=-CHECKERS, le=CHECKERS)], ...], Meta(min_length=COLUMNS, max_length=COLUMNS)
]


class Counts(Value):
    """The checkers in a picture. On the points, light's are positive and dark's negative. The bar has light's first."""

    top: Row
    bottom: Row
    bar: tuple[Count, Count]


class About(Value, kw_only=True):
    """What a report is about, and which software it came from."""

    version: Literal[1] = 1
    made: str
    software: dict[str, str]
    said: str
    """The verdict in words. It is empty if the report is of a set-up that was not accepted."""
    line: int
    """The line of the recording, from 1, that is answered with the verdict."""
    picture: str
    reproduced: bool | None
    """Whether the recording replayed to the same verdict when it was saved."""
    corners: list[tuple[float, float]] | None
    """Where the board lies in the picture. If it was not found, the pictures are whole."""
    counts: Counts | None
    is_labelled: bool = False
    """Whether the players have confirmed the counts. Until then they are only the reader's."""


class Report(Value):
    """A report's description, with its recording and pictures by their names."""

    about: About
    files: Mapping[str, bytes]

    def labelled(self, counts: Counts) -> "Report":
        return Report(replace(self.about, counts=counts, is_labelled=True), self.files)


def report_file(number: int) -> Path:
    return home() / "reports" / f"report-{number}.zip"


def report_numbers() -> list[int]:
    names = (re.fullmatch(r"report-([1-9]\d*)\.zip", file.name) for file in report_file(1).parent.glob("*.zip"))
    return sorted(int(name[1]) for name in names if name)


def save_report(report: Report, file: Path) -> None:
    about, labels = report.about, []
    if about.is_labelled:
        labels.append({"file": about.picture, "corners": about.corners} | msgspec.to_builtins(about.counts))
    described = {ABOUT_FILE: msgspec.json.format(msgspec.json.encode(about)), LABELS_FILE: msgspec.json.encode(labels)}
    with ZipFile(packed := BytesIO(), "w") as archive:
        for name, content in (dict(report.files) | described).items():
            archive.writestr(name, content)
    write_whole(file, packed.getvalue())


def load_report(file: Path) -> Report:
    try:
        with ZipFile(file) as archive:
            members = [each for each in archive.infolist() if MEMBER.fullmatch(each.filename)]
            if len(members) > MAX_MEMBERS or sum(each.file_size for each in members) > MAX_MEGABYTES * 2**20:
                raise InputError(f"{file} holds over {MAX_MEGABYTES} MB or {MAX_MEMBERS} files, so it is no report.")
            files = {each.filename: archive.open(each).read(each.file_size) for each in members}
    except OSError as error:
        raise InputError(f"Cannot open {file}: {error.strerror}. Check the path.") from None
    except (BadZipFile, EOFError, RuntimeError, zlib.error):
        raise InputError(f"{file} is damaged, or is not a report. Download it again.") from None
    if not {ABOUT_FILE, EVENTS_FILE} <= files.keys():
        raise InputError(f"{file} is not a report. Give the file as the page saved it.")
    return Report(check(parse_json(files[ABOUT_FILE]), About, file), files)


@contextmanager
def in_folder(files: Mapping[str, bytes]) -> Iterator[Path]:
    """A temporary folder that holds a report's files."""
    with TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        yield Path(folder)
