"""The one place that wires the parts together.

The names below are public: they give a Python program the referee's events. All else here may change.

Start at `session.Session`, the event loop. It reads the camera through `scheduler`, `vision_worker` and `looks`, and
writes through `storage`. `live`, `demo`, `simulated_match`, `simulated_board` and `replay` are its uses, and differ in
the camera, the clock and the `outputs` that they give it. `transcribe` needs no referee: it feeds the tracker itself.
"""

from pi_companion.messages.script_events import (
    ClocksEvent,
    CubeEvent,
    IllegalPlayEvent,
    PlayEvent,
    QuestionEvent,
    ResultEvent,
    RevisionEvent,
    RollEvent,
    ScriptEvent,
    SetUpEvent,
    json_schema,
)
from pi_companion.session.scripts import live_events, simulated_events

__all__ = [
    "ClocksEvent",
    "CubeEvent",
    "IllegalPlayEvent",
    "PlayEvent",
    "QuestionEvent",
    "ResultEvent",
    "RevisionEvent",
    "RollEvent",
    "ScriptEvent",
    "SetUpEvent",
    "json_schema",
    "live_events",
    "simulated_events",
]
