"""What the page says. Its sentences stand beside a drawn board, so they point at it, and name no points or seats.

A player has one name there: the one that they gave, or else their colour.
"""

from msgspec.structs import replace

from pi_companion.language import N_, _, coach_states, faults, ngettext, states, watching, wording
from pi_companion.language.coach import choice, engine_name, explanation, severity
from pi_companion.language.phrases import capital, colour, either, joined, points
from pi_companion.language.phrasing import Phrasing
from pi_companion.language.set_up import SAY_IT_IS_RIGHT
from pi_companion.language.turns import MAX_NAMED_ROLLS
from pi_companion.match.game import Game
from pi_companion.match.terms import Seat, Terms
from pi_companion.messages import advice, notices
from pi_companion.messages import announcements as say
from pi_companion.messages.output import Message
from pi_companion.messages.status import Phase, Status
from pi_companion.rules import Fault, Violation
from pi_companion.rules.sides import Side

UNNAMED = Terms().names
"""What seats A and B are called until their players give names."""
RULES = faults.RULES | {
    Fault.DIE_UNPLAYED: N_("Part of the roll is unused, and it can still be played."),
    Fault.BEAR_OFF_EARLY: N_("No checker may leave the board until all are home. The marked ones are not."),
    Fault.BLOCKED_POINT: N_("{other} has two or more checkers on the marked point, so it is closed to you."),
    Fault.HIT_NOT_ON_BAR: N_("The checker that was hit must go on the bar, in the middle of the board."),
    Fault.OPPONENT_MOVED: N_("One of {other}'s checkers has moved."),
    Fault.WRONG_DIRECTION: N_("A checker went backwards. The arrow round the rim shows the way."),
    Fault.WRONG_DISTANCE: N_("The moves do not match the dice."),
}


def player_name(seat: Seat, game: Game, terms: Terms) -> str:
    name = terms.names[seat.number]
    return capital(colour(game.side(seat))) if name == UNNAMED[seat.number] else name


def phrasing_in(game: Game, terms: Terms) -> Phrasing:
    """The page has labelled buttons of its own, and uses no notation."""
    light, dark = (player_name(game.seat(side), game, terms) for side in Side)
    return Phrasing(buttons=False, names=(light, dark), against_pi=bool(terms.pi), notation=False)


def with_page_names(message: Message, status: Status) -> Message | None:
    """The message with its seats called as on the page. It is None if it would say nothing true or new there."""

    def shown(name: str) -> str:
        is_unnamed = name in UNNAMED and status.terms.names[UNNAMED.index(name)] == name
        return player_name(list(Seat)[UNNAMED.index(name)], status.game, status.terms) if is_unnamed else name

    match message:
        case say.Seated(name) if shown(name) != name:
            return None
        case notices.CameraAdvice(text) if text == SAY_IT_IS_RIGHT:
            return None
        case say.MatchWon(name=name) | say.PhraseTaken(name=name):
            return replace(message, name=shown(name))
        case say.Score(names=names) | advice.CoachingOn(names=names):
            return replace(message, names=tuple(map(shown, names)))
    return message


def headline(status: Status) -> str:
    phrasing, dice = phrasing_in(status.game, status.terms), status.game.dice
    if coached := coach_states.headline(status):
        return coached
    match status.phase:
        case Phase.SETTING_UP | Phase.CHECKING:
            return _("Set up the board")
        case Phase.SEATING if status.terms.names == UNNAMED or status.hands_free:
            return _("Ready to play")
        case Phase.MOVING if dice:
            roll = replace(phrasing, spoken=True).roll(dice)
            return _("{name} to play {roll}", name=phrasing.who(status.active), roll=roll)
    return states.headline(status, phrasing)


def instruction(status: Status, *, has_camera: bool) -> str:
    """What the players should do now. It is empty where the headline and the buttons say it all."""
    game, coaching = status.game, status.coaching
    if coaching.order or (coaching.study and status.phase not in (Phase.SETTING_UP, Phase.ILLEGAL)):
        return ""
    match status.phase:
        case Phase.SETTING_UP | Phase.CHECKING:
            checked = _("The camera checks them by itself.") if has_camera else _("No camera checks them here.")
            return joined(_("Put the checkers as in the picture."), checked)
        case Phase.SEATING | Phase.BEFORE_ROLL if status.hands_free:
            return _("Throw the dice when you are ready.")
        case Phase.OPENING:
            return _("Throw one die each. Whoever has the higher plays both.")
        case Phase.MOVING:
            return _how_to_move(status, has_camera)
        case Phase.ILLEGAL:
            return _("Move back along the arrows, and try again.")
        case Phase.DOUBLED:
            stakes = {"doubled": points(2 * game.cube.value), "single": points(game.cube.value)}
            return _("Take, and play on for {doubled}. Or pass, and lose {single} now.", **stakes)
        case Phase.RESIGNING if game.resignation:
            won = game.cube.worth(game.resignation.level, jacoby=status.terms.jacoby)
            return _("Accept, and win {points} now. Or refuse, and play on.", points=points(won))
        case Phase.GAME_OVER:
            return _("For the next game, set the checkers up as at the start.")
    return ""


def _how_to_move(status: Status, has_camera: bool) -> str:
    game = status.game
    if game.dice and not any(play.moves for play in game.position.legal_plays(game.dice)):
        return joined(
            _("No checker can move."), _("Pick up the dice to pass.") if status.hands_free else _("Tap Done.")
        )
    if not has_camera:
        return _("Make your play, and drag the checkers here in the same way.")
    is_double = game.dice and game.dice[0] == game.dice[1]
    return joined(
        _("A double gives four moves.") if is_double else _("Move one checker for each die, towards your home."),
        _("Then pick up your dice.") if status.hands_free else _("Then tap Done."),
    )


def sentence(message: Message, status: Status) -> str:
    """The message as the page puts it. It is empty for one that the page shows in another way, or not at all."""
    named = with_page_names(message, status)
    if named is None or isinstance(named, say.Score | say.DiceSealed | say.SeedShown | notices.BoardFound):
        return ""
    phrasing = phrasing_in(status.game, status.terms)
    return _beside_the_board(named, phrasing) or wording.sentence(named, phrasing)


def reason(message: Message, status: Status) -> str:
    """Why the coach advises as it does. It can be long, so the page gives it only the room that is left."""
    phrasing = phrasing_in(status.game, status.terms)
    match message:
        case advice.Movable(moves=moves) if moves:
            return wording.sentence(message, replace(phrasing, spoken=True))
        case advice.BestPlay(player, best, engine, forced=False, is_answer=False) | advice.CubeHint(
            player, best, engine
        ):
            return joined(explanation(best, player, phrasing), _("Hint from {engine}.", engine=engine_name(engine)))
        case advice.Mistake(player, best):
            return explanation(best, player, phrasing, _("your play"))
    return ""


def broken_rule(violation: Violation, player: Side, phrasing: Phrasing) -> str:
    return _(RULES[violation.fault], player=phrasing.who(player), other=phrasing.who(player.other))


def _beside_the_board(message: Message, phrasing: Phrasing) -> str:
    """The page's own wording of a message, or nothing if the usual one serves."""
    who = phrasing.who
    match message:
        case _ if isinstance(message, advice.Advice):
            return _advice(message, phrasing)
        case say.OpeningThrow(light, dark) if light != dark:
            return _("{name} threw the higher die, and starts.", name=who(Side.LIGHT if light > dark else Side.DARK))
        case say.LegalPlay(player, fault=fault, doubtful=doubtful) if fault or doubtful:
            return _("{name}'s play stands, and is marked under History.", name=who(player))
        case say.LegalPlay(player, play, inferred=inferred) if play.moves:
            rolls = 0 < len(inferred) <= MAX_NAMED_ROLLS and either(map(phrasing.roll, inferred))
            return joined(
                _("{name}'s play is legal.", name=who(player)),
                rolls and _("The roll must have been {rolls}.", rolls=rolls),
            )
        case say.GameStopped():
            return _("The game was given up, so I guess the result. If it is wrong, refuse it and tap Resign.")
        case say.IllegalPlay(player, violation):
            return broken_rule(violation, player, phrasing)
        case say.Unchanged():
            return _("Nothing has moved.")
        case say.Question():
            return watching.roll_question(message, phrasing) or _question(message)
        case say.NoneFitted():
            return _("Straighten the checkers and tap Done again, or show the play on this screen.")
        case say.Undone(way_back=way_back):
            return joined(_("Taken back."), way_back and _("Move the checkers back along the arrows."))
        case say.Edited(player):
            return _("The position is set, and it is {name}'s turn.", name=who(player))
        case notices.SetUpProblem(board_found=False, black=False):
            return _("The camera sees no board. Aim it at the whole board.")
        case notices.SetUpProblem(covered=True):
            return _("Something hides part of the board. Clear the view.")
        case notices.SetUpProblem() if is_far_from_set_up(message):
            return _("Much of the board is not right yet. Put the checkers as in the picture.")
        case notices.SetUpProblem(misplaced=misplaced, guided=False) if misplaced:
            return ngettext(
                "The marked point is not right yet. Add or take away checkers as it shows.",
                "The {count} marked points are not right yet. Add or take away checkers as they show.",
                len(misplaced),
            )
        case say.BoardDiffers():
            return _("The real board differs from this picture. Add or take away checkers as the marks show.")
    return ""


def is_far_from_set_up(problem: notices.SetUpProblem) -> bool:
    """With this many wrong points, marks would only hide the picture, and the board's way round is a guess."""
    return len(problem.misplaced) > notices.MAX_MISREAD_PLACES and not problem.guided


def _advice(message: advice.Advice, phrasing: Phrasing) -> str:
    in_short = replace(phrasing, spoken=True)
    match message:
        case advice.BestPlay(player, best, forced=False, is_answer=False) | advice.CubeHint(player, best):
            return _("Best: {choice}.", choice=choice(best, player, in_short))
        case advice.Mistake(player, best, loss):
            return joined(
                _("GNU Backgammon finds that {severity}.", severity=severity(loss)),
                _("Better: {choice}.", choice=choice(best, player, in_short)),
            )
        case advice.Movable(moves=moves) if moves:
            return _("The arrows show every move that you can begin with.")
        case advice.TopPlays(engine=engine):
            return _("The best plays, by {engine}:", engine=engine_name(engine))
        case advice.PiPlay(play=play) if play.moves:
            hits = any(move.hits for move in play.moves) and _("Put the checker that is hit on the bar.")
            return joined(_("Please move for the Pi, along the arrows."), hits, _("Then tap Done."))
        case advice.OtherPlay():
            return _("That is not quite the Pi's play. Follow the arrows.")
    return ""


def _question(question: say.Question) -> str:
    violation = question.candidates[question.index].violation
    if violation and question.asked is not question.player:
        return _("This play is illegal. Let it stand?")
    illegal = violation and _("That would be illegal: {fault}.", fault=_(faults.NAMES[violation.fault]))
    return joined(_("Is the real board as in this picture?"), illegal)
