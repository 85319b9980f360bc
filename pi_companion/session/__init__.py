"""The one place that wires the parts together.

`Session` is the event loop, with the vision worker and its scheduler. `live`, `demo`, `scripted`, `replay` and
`transcribe` are its uses, and differ in the camera, the clock and the outputs that they give it.
"""
