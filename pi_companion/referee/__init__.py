"""The referee is a state machine with no I/O: events go in, and facts, announcements and requests come out.

Start at `referee.Referee`, which hands each event to a handler. Two modules are lookup tables to hold against the
manual: `phases` has every change of phase, and `buttons` what each press means. The handlers share a `RefereeState`:

- `starting`: beginning, leaving and resuming matches and games
- `rolling`, `playing` and `cube`: the dice, the checkers and the cube in a turn
- `pressing`: carries out what a button means
- `menu`: the menu, pausing and resigning
- `undo`: undo, consent, and editing the position
- `clocks`: the game clocks
- `coached`, `tutoring` and `pi_seat`: hints, the tutor, lessons, and the Pi as an opponent
- `corrections`: a director's corrections of the score and the clocks
- `hands_free` and `watched_turn`: games in which nobody presses a button
"""
