"""A board, and what a picture shows of it, as plain data."""
