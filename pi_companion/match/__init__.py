"""What was decided: the terms of a match, its facts, and the `Game` and `Match` that those facts add up to.

`cube` says who may double, and `candidates` whether a board is a legal result of a turn. `fair_dice` derives the
electronic dice from a sealed seed, and `dice_audit` checks them afterwards. Nothing here does I/O.
"""
