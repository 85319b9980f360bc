"""All that crosses a boundary: events for the referee, its requests, announcements, notices and status.

They are plain data, and `codec` turns those that are stored or sent into JSON.
"""
