"""A board as data: its layout, which way each side moves on it, and what one picture of it shows."""
