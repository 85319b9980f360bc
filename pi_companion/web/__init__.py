"""The phone page: a server on a thread of its own, and the parts that it is made of.

A part gives the page some state, which is pushed, and some routes, which only enqueue.
"""
