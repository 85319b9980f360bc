"""Sets up Mosquitto for a club: a password for each user, and the topics that each may read and write."""

import getpass
import secrets
import shutil
import subprocess
from pathlib import Path
from typing import Literal

import msgspec

from pi_companion.club.protocol import MAX_RESULT_BYTES, ROOT, Topic
from pi_companion.errors import InputError
from pi_companion.storage.broker_address import BrokerAddress
from pi_companion.storage.files import write_whole
from pi_companion.storage.typed_files import load_json
from pi_companion.value import Value

USUAL_PORT = 1884
"""Debian's package runs a broker of its own on 1883."""
CLUB, VIEWER = "club", "viewer"
USERS_FILE = "users.json"
PASSWORD_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
"""They are easy to type on a phone, and none looks like another."""
PASSWORD_LENGTH = 14
PRIVATE = 0o600
THIS_COMPUTER = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Users(Value, kw_only=True):
    """Where the club's broker listens, and each user's password."""

    version: Literal[1] = 1
    host: str
    port: int
    passwords: dict[str, str]

    @property
    def boards(self) -> list[str]:
        return [user for user in self.passwords if user not in (CLUB, VIEWER)]

    def address(self, user: str) -> BrokerAddress:
        """How this user reaches the broker from the computer that it runs on."""
        return BrokerAddress(THIS_COMPUTER.get(self.host, self.host), self.port, user, self.passwords[user], user)


def stored_users(folder: Path) -> Users | None:
    return load_json(folder / USERS_FILE, Users) if (folder / USERS_FILE).exists() else None


def set_up(folder: Path, boards: int, host: str, port: int) -> Users:
    """Writes Mosquitto's files into the folder. A user who has a password already keeps it."""
    hasher, earlier = _program("mosquitto_passwd"), stored_users(folder)
    known = earlier.passwords if earlier else {}
    names = [CLUB, VIEWER, *(f"table-{number}" for number in range(1, boards + 1))]
    users = Users(host=host, port=port, passwords={name: known.get(name) or _password() for name in names})
    folder = folder.absolute()
    settings = [
        f"listener {port} {host}",
        # Started by root, it would change to a user who cannot read these files.
        f"user {getpass.getuser()}",
        "allow_anonymous false",
        f"password_file {folder / 'passwords'}",
        f"acl_file {folder / 'topics'}",
        f"max_packet_size {2 * MAX_RESULT_BYTES}",
        "set_tcp_nodelay true",
        "log_type error",
        "log_type warning",
    ]
    topics = [f"user {CLUB}", f"topic read {ROOT}/#", f"topic write {Topic.NEXT.of('+')}"]
    topics += [f"user {VIEWER}", f"topic read {ROOT}/#"]
    for board in users.boards:
        topics += [f"user {board}", f"topic read {Topic.NEXT.of(board)}"]
        topics += [f"topic write {topic.of(board)}" for topic in (Topic.ONLINE, Topic.STATE, Topic.RESULT)]
    passwords = [f"{name}:{password}" for name, password in users.passwords.items()]
    write_whole(folder / USERS_FILE, msgspec.json.encode(users), PRIVATE)
    for name, lines in {"mosquitto.conf": settings, "topics": topics, "passwords": passwords}.items():
        write_whole(folder / name, "".join(f"{line}\n" for line in lines).encode(), PRIVATE)
    hashed = subprocess.run([hasher, "-U", folder / "passwords"], capture_output=True, text=True, check=False)
    if hashed.returncode:
        raise InputError(f"mosquitto_passwd failed: {hashed.stderr}")
    return users


def command(folder: Path) -> list[str]:
    """The command that runs the broker which was set up in this folder."""
    return [_program("mosquitto"), "-c", str(folder / "mosquitto.conf")]


def _password() -> str:
    return "".join(secrets.choice(PASSWORD_LETTERS) for _ in range(PASSWORD_LENGTH))


def _program(name: str) -> str:
    if found := shutil.which(name) or shutil.which(name, path="/usr/sbin"):
        return found
    raise InputError("Mosquitto is not installed. Install it with: sudo apt install mosquitto")
