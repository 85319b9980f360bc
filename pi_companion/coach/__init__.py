"""The coach: evaluators, reasons, hints, the tutor, the Pi as an opponent, pupils and analysis.

It only ever answers. The referee asks through `TableCoach`, which thinks on a thread of its own.
"""
