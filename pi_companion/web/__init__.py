"""The phone page: a `server` on a thread of its own, and the parts that it is made of.

A part gives the page some state, which is pushed to each browser, and some routes. The parts are grouped in `table`,
`coach`, `club`, `device` and `transcribed`, and `static/` has their browser side in folders of the same names. It also
has `board/`, which draws a board, and `common/`, which every view uses.
"""
