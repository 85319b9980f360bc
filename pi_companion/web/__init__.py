"""The phone page: a server on a thread of its own, and the parts that it is made of.

A part gives the page some state, which is pushed to each browser, and some routes, which only enqueue. The browser's
side of a part is `static/NAME.js`.
"""
