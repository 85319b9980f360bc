"""The one place that wires the parts together.

The names below are public: they give a Python program the referee's events. All else here may change.

`Session` is the event loop, with the vision worker and its scheduler. `live`, `demo`, `scripted`, `replay` and
`transcribe` are its uses, and differ in the camera, the clock and the outputs that they give it.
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
