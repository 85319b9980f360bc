"""A stored transcript, made with no video."""

import numpy as np

from pi_companion.match import facts
from pi_companion.match.candidates import candidate
from pi_companion.match.terms import Terms
from pi_companion.pictures import to_jpeg
from pi_companion.rules import Position
from pi_companion.rules.sides import Side
from pi_companion.storage import transcripts
from pi_companion.storage.transcripts import Scene, TranscribedGame, TranscribedTurn, Transcript, Video


def stored_transcript(output, *plays, video="evening.mp4", cut_short=None):
    """Light begins. A play is written as `31 8/5 6/5`, with a ? after it if it is doubtful."""
    number, position, turns = transcripts.reserve(), Position.opening(), []
    (transcripts.folder(number) / "seen.jpg").write_bytes(to_jpeg(np.full((36, 64, 3), 128, np.uint8)))
    for index, text in enumerate(plays):
        board = candidate(position, [(int(text[0]), int(text[1]))], position.play(text[2:].strip("?")).result)
        fault, position = board.violation and board.violation.fault, board.result
        played = facts.Played(list(Side)[index % 2], position.id, board.rolls, fault, text.endswith("?"))
        scene = Scene(seconds=65 * index, pictures=("seen.jpg",), cut_short=index + 1 == cut_short)
        turns.append(TranscribedTurn(played=played, inferred=False, scene=scene))
    game = TranscribedGame(entries=tuple(turns), stop=Scene(seconds=3700))
    terms = Terms(length=0, cube=False, own_dice=True, names=("Aino", "Béla"))
    transcript = Transcript(videos=(Video(video),), output=str(output), terms=terms, games=(game,))
    transcripts.save(number, transcript)
    output.write_bytes(transcript.mat)
    return transcript
