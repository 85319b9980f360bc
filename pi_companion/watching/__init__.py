"""Watches a table or a recording: notices when things come to rest, and keeps what was transcribed."""
