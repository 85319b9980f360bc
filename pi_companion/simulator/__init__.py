"""A simulated table, for the demo, the tests and the fitting of weights. Its camera yields pixels and nothing else.

`table` and `players` play against a live referee, `match_script` and `video` film whole matches with their true record,
and `drawing` makes the pictures of both.
"""
