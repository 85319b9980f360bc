"""Every weight of the tracker. All are costs in nats: a difference of 3 is odds of 20 to 1.

`python -m calibration.tracking fit --write` fits them on simulated matches, and writes them into this file.
"""

from pi_companion.value import Value


class Weights(Value, kw_only=True):
    """The price of each thing that a hypothesis may have to assume."""

    # The checkers, place by place.
    untouched_changed: float = 6.0
    """Another count on a place whose pixels and checkers are as they were."""
    same_checkers_changed: float = 2.5
    tidied: float = 1.5
    """The same count on a place that was touched."""
    pile_tidied: float = 2.8
    """A pile that is handled in a turn, and keeps its count."""
    still_unseen: float = 1.0
    """A checker that the detector missed or made up before is missed or made up again."""
    still_piled: float = 0.3
    repeated_share: float = 0.1
    """How much an unchanged place counts when it is seen again. Its errors are the same ones."""
    hidden_place: float = 0.1
    hidden_change: float = 1.0

    # Throws.
    misread_die: float = 10.0
    """A clear die shows another face. It is dearer than an illegal play, so that it never excuses one."""
    unclear_face: float = 3.0
    """The most that an unclear die says against a face."""
    thrown_again: float = 4.5
    """A clear throw did not count."""
    not_a_throw: float = 0.4
    """Dice that were cocked, pushed aside or put down did not count."""
    cocked_throw: float = 1.5
    """Dice that seemed cocked counted."""
    lifted_early: float = 3.0
    """The dice were picked up, and the turn is not over."""
    one_die: float = 3.0
    stray_throw: float = 1.5
    """Dice that were pushed, or that lay where nobody throws, counted."""
    unseen_roll: float = 7.0
    usually_unseen_roll: float = 1.5
    """The same, at a table whose dice the camera seldom sees."""
    out_of_order: float = 5.0
    """The checkers moved before their throw was seen, or after the next one."""
    order_slack: float = 3.0
    """Evidence of that order which is put down to noise."""
    thrown_when_closed_out: float = 2.5

    # Plays.
    unseen_board: float = 2.5
    """No picture shows the board between two turns."""
    illegal_play: float = 3.0
    misplaced_checker: float = 1.5
    """For each checker by which an illegal board differs from the nearest legal one."""
    lost_or_found: float = 1.0
    """Extra, for a checker that vanishes and cannot be borne off, or comes back. A misreading looks just like that."""
    illegal_stands: float = 4.0
    """Extra, where nobody said that the turn was over, and the players went on from the illegal board."""
    tampering_stands: float = 6.0
    """Extra again, if that board lost, gained or moved checkers that no play could."""
    no_move: float = 1.0
    """At a press, nothing has moved yet."""
    turn_skipped: float = 10.0
    in_mid_play: float = 2.0
    """The board shows neither the last position nor the next."""
    ends_in_mid_play: float = 4.0
    """Extra, if the pictures end there."""

    # The cube.
    offer_ignored: float = 5.0
    """The cube lay on the playing surface, and nobody had doubled."""
    cube_move_ignored: float = 7.0
    """The cube went to a place where it does not belong, and nothing had happened."""
    unseen_offer: float = 1.5
    undated_double: float = 2.5
    """Extra, if the cube had been out of sight for some turns, at any of which the double may have come."""
    lone_die_offer: float = 1.7
    """A lone die on the board was the cube."""
    unseen_take: float = 1.5
    shifted_cube: float = 0.8
    """The most that a cube's second place on the playing surface says for a beaver."""
    improper_double: float = 2.0

    # Games.
    concession: float = 4.0
    stopped_look: float = 1.2
    """For each look at which checkers have been handled, while no game is going on."""
    stopped_whole_board: float = 3.0
    """Extra, if all thirty checkers then stand on the board."""
    stopped_throw: float = 4.0
    lost_look: float = 1.0
    """Extra, if a game is said to go on, and the look shows the waiting player's checkers out of place."""
    lost: float = 11.0
    """The evidence from which they count as out of place, and the most that one look weighs until a turn ends."""
    unseen_set_up: float = 6.0
    late_start: float = 2.0
    """The same, for the first game."""
    read_position: float = 16.0
    """Play goes on from a board that no known turns lead to."""
    direction_pip: float = 0.03
    """For each pip that such a board has more than if it were read another way round."""

    # Decisions.
    sure: float = 2.5
    """The lead that a turn needs over every other account of it."""
    accuse: float = 4.0
    """The lead that an illegal board needs over every legal one before a player is accused."""
    written_play: float = 1.0
    """The lead at which a watched play is written. Later pictures may still revise it."""
    plainly_other: float = 5.0
    """With more evidence than this against a count, the place plainly holds something else."""
    likely_other: float = 1.0
    max_unexplained: float = 9.0
    """A board that leaves more evidence than this unexplained was not read clearly, however well it compares."""
    beam: float = 16.0
    """How far a hypothesis may fall behind the best and still be kept."""
