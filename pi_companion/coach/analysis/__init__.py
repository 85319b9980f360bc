"""Reviews of whole matches: what each decision lost, each player's rating, and the store that keeps them.

`records` turns a match into decisions, `games` has an engine rate them, and `reviewer` ties that to the stores.
"""
