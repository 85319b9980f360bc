"""The table as a state machine: events in, announcements and requests out. It does no I/O."""
