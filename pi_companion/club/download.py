"""All of the club's match files and standings, as one ZIP file."""

import io
import re
from zipfile import ZIP_DEFLATED, ZipFile

from pi_companion.club.schedule import Schedule
from pi_companion.club.store import Store
from pi_companion.club.tournament import standings


def all_match_files(store: Store) -> bytes:
    """Each tournament has a folder. A result that was typed in has no match file."""
    with ZipFile(content := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for number, tournament in store.tournaments().items():
            schedule, files = Schedule(store, number, tournament), store.match_files(number)
            folder = _plain(f"{number} {tournament.occasion.date or ''} {tournament.occasion.event}")
            lines = standings(tournament, schedule.winners)
            text = "".join(f"{line.place}. {line.name}: won {line.won}, lost {line.lost}\n" for line in lines)
            archive.writestr(f"{folder}/standings.txt", text)
            for fixture in schedule.fixtures:
                if fixture.key in files:
                    name = _plain(
                        "{:03} round {} {} - {}".format(fixture.number, fixture.round, *schedule.names(fixture))
                    )
                    archive.writestr(f"{folder}/{name}.mat", files[fixture.key])
    return content.getvalue()


def _plain(name: str) -> str:
    """A file's name that means the same on every system, and is short enough for all."""
    return " ".join(re.sub(r"[^\w-]", " ", name).split()).encode()[:200].decode(errors="ignore").strip()
