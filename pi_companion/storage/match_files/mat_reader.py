"""Reads the text of a .mat file, in the dialects of the usual programs, into games of actions."""

import re

from pi_companion.match.terms import without_controls
from pi_companion.storage.match_files.contents import MatError, MatFile, MatGame, WrittenEntry, read_note, variant_named

MAX_LINE_CHARACTERS = 1000
MAX_ACTIONS_A_GAME = 1000
RIGHT_COLUMN = 20
"""A left entry starts by character 12 in every dialect, and a right one from 29."""

LENGTH = re.compile(r"(\d{1,4})[ -]points? match", re.IGNORECASE)
GAME = re.compile(r"game\s*#?\s*\d+(?: of \d+)?\s*[:.]?\s*(?:\([^)/]*\))?\s*[:.]?", re.IGNORECASE)
SCORES = re.compile(r"(.*?)\s*:\s*(\d{1,6})\s+(.*?)\s*:\s*(\d{1,6})")
NUMBER = re.compile(r"\s*(\d{1,6})[).]")
JOINED_ROW = re.compile(r"(?<=[^(\s])(?=\s+\d{1,6}\)\s)")
"""Backgammon Galaxy may begin its last numbered row on the line of the row before."""
MOVE = re.compile(r"\b(?:bar|\d\d?)/(?:off|\d\d?)\b", re.IGNORECASE)
DASHED_MOVES = r"(?:bar|\d\d?)-(?:off|\d\d?)\*?(?:\(\d\)|,?\s+(?:bar|\d\d?)-(?:off|\d\d?)\b)"
"""One such move alone could be a score."""
TURN = re.compile(rf"(?<!\S)[1-6]-?[1-6](?:\s?:\s*|\s+)(?:{MOVE.pattern}(?!/\d{{4}})|{DASHED_MOVES})", re.IGNORECASE)
"""A roll and the start of its play, however the line begins. A date is none."""
NOTE = re.compile(r"In game (\d{1,6}), turn (\d{1,6}): (.*)")
"""What `write_mat` says of a turn that the columns cannot."""
EDITED = re.compile(r"In game (\d{1,6}), before turn (\d{1,6}): the position was set by hand")
SCORE_CORRECTED = re.compile(r"(In|After) game (\d{1,6})\b.*: the director corrected the score")
TAG = re.compile(
    r'\[?\s*(variation|game type|jacob[iy](?: rule)?|crawford|cubelimit)\s*[":]\s*([^"\]]*)', re.IGNORECASE
)
SET_POSITION = re.compile(r"set pos\s*=\s*(\S*)", re.IGNORECASE)
ENTRY = re.compile(
    r"""
      (?P<roll> (?<!\S)\d-?\d\s?: (?: \s*illegal\ play\s*\([^)]*\) )? )
    | (?P<double> \bdoubles?\b ) | (?P<beaver> \b(?:beavers?|raccoons?|otters?)\b )
    | (?P<take> \b(?:takes?|accepts?)\b ) | (?P<drop> \b(?:drops?|pass(?:es)?|rejects?)\b )
    | (?P<win> \bwins?\b ) | (?P<resign> \b(?:resigns?|loss?es)\b )
    """,
    re.IGNORECASE | re.VERBOSE,
)


def parse_mat(text: str) -> MatFile:
    mat = MatFile()
    lines = re.split(r"\r\n|\r|\n", text.rstrip("\x1a"))
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise MatError(number, f"is over {MAX_LINE_CHARACTERS} characters. Export the match as a .mat text file.")
        _read_line(mat, number, line.replace("\ufeff", "").replace("\xa0", " "))
    last = max((number for number, line in enumerate(lines, 1) if line.strip()), default=1)
    if mat.length is None:
        raise MatError(last, "the file ends with no 'N point match' line. Export the match as a .mat text file.")
    if not mat.games or mat.games[-1].names is None:
        raise MatError(last, "the file is cut off before a game's players and score. Export or copy it again.")
    mat.open_line = last if last == len(lines) else None
    return mat


def _read_line(mat: MatFile, number: int, line: str) -> None:
    words = " ".join(line.split())
    game = mat.games[-1] if mat.games else None
    if game and game.names is None and (scores := SCORES.fullmatch(words)):
        game.names = without_controls(scores[1]), without_controls(scores[3])
        game.score = int(scores[2]), int(scores[4])
    elif words.startswith((";", "#")):
        _read_comment(mat, number, words[1:].strip())
    elif not words:
        return
    elif length := LENGTH.fullmatch(words.partition(";")[0].strip()):
        if game:
            raise MatError(number, "a second match begins here. Put each match in a file of its own.")
        mat.length = int(length[1])
    elif game and game.names is None:
        raise MatError(number, "the players and score are missing or cut off. Write them like 'Ann : 0    Bob : 0'.")
    elif GAME.fullmatch(words.partition(";")[0]):
        if mat.length is None:
            raise MatError(number, "a game begins before any 'N point match' line. Add one, with 0 for money play.")
        mat.games.append(MatGame(number))
    elif game:
        uncommented = re.sub(r"(\([^)]*\))|;.*", lambda found: found[1] or "", line).replace("\u2013", "-")
        for row in JOINED_ROW.split(uncommented):
            _read_row(game, number, row)
    elif _looks_like_play(words):
        raise MatError(number, "play begins before any game. Put a line like 'Game 1' above the players and score.")


def _looks_like_play(words: str) -> bool:
    """Whether a line above the first game is part of one, and not a title or a remark."""
    numbered = NUMBER.match(words)
    rest = words[numbered.end() :].lstrip() if numbered else words
    return bool(TURN.search(rest) or (numbered and (ENTRY.match(rest) or len(MOVE.findall(rest)) > 1)))


def _read_row(game: MatGame, number: int, row: str) -> None:
    game.actions += _actions(number, row)
    if len(game.actions) > MAX_ACTIONS_A_GAME:
        raise MatError(number, f"this game has over {MAX_ACTIONS_A_GAME} turns. Check that it is the right file.")
    if move := NUMBER.match(row):
        if int(move[1]) > game.last_move + 1:
            game.warnings.append(
                f"line {number}: move {move[1]} follows move {game.last_move}, so a line may be missing"
            )
        game.last_move = int(move[1])


def _read_comment(mat: MatFile, number: int, comment: str) -> None:
    if (position := SET_POSITION.match(comment)) and mat.games:
        mat.games[-1].actions.append(WrittenEntry(number, "position", None, position[1]))
    elif note := NOTE.fullmatch(comment):
        mat.notes[int(note[1]), int(note[2])] = read_note(note[3])
    elif edited := EDITED.fullmatch(comment):
        mat.edited_before.add((int(edited[1]), int(edited[2])))
    elif corrected := SCORE_CORRECTED.match(comment):
        game = int(corrected[2])
        mat.corrected_games.add(game + 1 if corrected[1] == "After" else game)
    elif tag := TAG.match(comment):
        name, value = tag[1].lower(), tag[2].strip()
        is_on = value.lower() in ("on", "true", "yes", "1")
        if name.startswith("jacob"):
            mat.jacoby = is_on
        elif name == "cubelimit":
            mat.has_cube = value != "1"
        elif name == "crawford":
            mat.crawford = is_on
        else:
            mat.variant = variant_named(value, number)


def _actions(number: int, line: str) -> list[WrittenEntry]:
    numbered = NUMBER.match(line)
    start = numbered.end() if numbered else 0
    entries = list(ENTRY.finditer(line, start))
    if stray := line[start : entries[0].start() if entries else None].strip():
        raise _not_understood(number, stray)
    actions = []
    for index, entry in enumerate(entries):
        text = line[entry.start() : entries[index + 1].start() if index + 1 < len(entries) else None]
        text = re.sub(r"^(\d)-", r"\1", text)
        if not entry["roll"] and (MOVE.search(text) or re.search(DASHED_MOVES, text, re.IGNORECASE)):
            raise _not_understood(number, " ".join(text.split()))
        before = line[: entry.start()]
        is_right = index > 0 or len(before.expandtabs()) >= RIGHT_COLUMN
        # Tabs before a lone entry do not tell its column.
        is_unclear = not is_right and len(entries) == 1 and "\t" in before
        player = None if is_unclear else int(is_right)
        actions.append(WrittenEntry(number, entry.lastgroup or "", player, " ".join(text.split())))
    return actions


def _not_understood(number: int, text: str) -> MatError:
    return MatError(
        number,
        f"{text!r:.40} is not a roll, a cube action or a result. Is the file cut off? "
        "Write a turn like '1) 31: 8/5 6/5'.",
    )
