"""What the coach says."""

from collections.abc import Iterable
from itertools import groupby
from typing import assert_never

from msgspec.structs import replace

from pi_companion.language import N_, _, one_button
from pi_companion.language.coach_reasons import NUDGES, percent, race, why
from pi_companion.language.phrases import capital, either, joined, listed
from pi_companion.language.phrasing import Phrasing
from pi_companion.messages import advice
from pi_companion.messages.advice import Advice, CubeChoice, CubeEquities, CubeOption, Engine, Option, Stage
from pi_companion.rules import BAR, Correction
from pi_companion.rules.moves import renumbered
from pi_companion.rules.notation import paths
from pi_companion.rules.sides import Side

ENGINES = {Engine.GNUBG: N_("GNU Backgammon"), Engine.BUILT_IN: N_("the built-in engine")}
CUBE_CHOICES = {
    CubeChoice.ROLL: N_("no double"),
    CubeChoice.DOUBLE: N_("double"),
    CubeChoice.TAKE: N_("take"),
    CubeChoice.PASS: N_("pass"),
}


def advice_news(message: Advice, phrasing: Phrasing) -> str:
    return capital(joined(_statement(message, phrasing), phrasing.buttons and _prompt(message)))


def engine_name(engine: Engine) -> str:
    return _(ENGINES[engine])


def no_hypergammon() -> str:
    return _("The coach cannot judge Hypergammon, so it has no hints or reviews.")


def choice(best: Option | CubeOption, player: Side, phrasing: Phrasing) -> str:
    if isinstance(best, Option):
        return phrasing.play(best.play, player)
    return _("too good to double") if best.too_good else _(CUBE_CHOICES[best.choice])


def severity(loss: float) -> str:
    if loss >= advice.BLUNDER_EQUITY:
        return _("a big mistake")
    return _("a mistake") if loss >= advice.ERROR_EQUITY else _("a small slip")


def explanation(best: Option | CubeOption, player: Side, phrasing: Phrasing, rival: str = "") -> str:
    """Why a choice is the best. Unless `rival` names it, the play compared with is spelt out."""
    if isinstance(best, CubeOption):
        return joined(
            _("You win about {chance} of games from here.", chance=percent(best.wins)),
            best.too_good and _("Play on for a gammon, which counts double. If you double, your opponent just passes."),
            race(*best.pips),
        )
    if best.rival and not rival:
        rival = _("the play {play}", play=phrasing.play(best.rival, player))
    return why(best.reasons, player, phrasing, rival)


def cube_figures(equities: CubeEquities) -> str:
    return joined(
        _(
            "Equity for the doubler: no double {no_double}; double and take {take}; double and pass {drop}.",
            no_double=f"{equities.no_double:+.3f}",
            take=f"{equities.double_take:+.3f}",
            drop=f"{equities.double_pass:+.3f}",
        ),
        _(
            "That player wins a gammon in {wins} of games, and loses one in {loses}.",
            wins=percent(equities.wins_gammon),
            loses=percent(equities.loses_gammon),
        ),
    )


def is_for_page(phrasing: Phrasing) -> bool:
    """Whether the sentence will stand beside a drawn board."""
    return not (phrasing.spoken or phrasing.buttons)


def _statement(message: Advice, phrasing: Phrasing) -> str:
    if isinstance(message, advice.HintNews):
        return _hint(message, phrasing)
    match message:
        case advice.CoachingOn(names, tutored, engine):
            return joined(
                _("Coaching is on for {names}, with {engine}.", names=listed(names), engine=engine_name(engine)),
                tutored and engine is Engine.BUILT_IN and _("Only GNU Backgammon can point out mistakes."),
            )
        case advice.NotCoached(can_be_judged=False):
            return no_hypergammon()
        case advice.NotCoached(strict):
            return _("There is no coaching in a strict match.") if strict else _("Coaching is off for this player.")
        case advice.Mistake(player, best, loss):
            return joined(
                _("GNU Backgammon finds that {severity}.", severity=severity(loss)),
                _("Better: {choice}.", choice=choice(best, player, _in_words(phrasing))),
                explanation(best, player, phrasing, _("your play")),
            )
        case advice.TakeBackOffer(player, to_double):
            name = phrasing.who(player)
            return _("{name}, double after all?", name=name) if to_double else _("{name}, take it back?", name=name)
        case advice.PiSeated(engine):
            return _("The Pi plays dark, with {engine}. You move its checkers.", engine=engine_name(engine))
        case advice.PiPlay(player, play):
            own = [Correction(True, move.start, move.end) for path in paths(play.moves) for move in path]
            hit = [Correction(False, move.end, BAR) for move in play.moves if move.hits]
            return _("Please move for the Pi: {steps}.", steps=_from_across(own + hit, player, phrasing))
        case advice.OtherPlay(player, way_there):
            steps = _from_across(way_there, player, phrasing)
            return _("That is not quite the play that the Pi asked for. Please move {steps}.", steps=steps)
        case advice.LessonNews():
            return _lesson(message)
        case _:
            assert_never(message)


def _in_words(phrasing: Phrasing) -> Phrasing:
    """A novice cannot read 13/8."""
    return replace(phrasing, spoken=True)


def _from_across(steps: Iterable[Correction], player: Side, phrasing: Phrasing) -> str:
    """The person sits opposite the Pi, and places by sight must be as they see them."""
    if phrasing.by_sight is None:
        return phrasing.steps(steps, player)
    return phrasing.steps(
        (Correction(not each.own, renumbered(each.start), renumbered(each.end)) for each in steps), player.other
    )


def _hint(hint: advice.HintNews, phrasing: Phrasing) -> str:
    player = hint.player
    match hint:
        case advice.Movable(moves=()):
            return _("No checker can move.")
        case advice.Movable(moves=moves):
            ways = (
                f"{phrasing.source(start, player)} {either(phrasing.target(move.end, player) for move in alike)}"
                for start, alike in groupby(moves, lambda move: move.start)
            )
            return _("A checker can move {ways}.", ways="; ".join(ways))
        case advice.Nudge(motive=motive, engine=engine):
            text = _(NUDGES[motive]) if motive else _("Nothing plain sets the best play apart here.")
        case advice.BestPlay(best=best, forced=True):
            return _("There is only one legal play: {play}.", play=choice(best, player, _in_words(phrasing)))
        case advice.BestPlay(best=best, is_answer=True):
            return _("The answer: {play}.", play=choice(best, player, _in_words(phrasing)))
        case advice.BestPlay(best=best, engine=engine):
            text = _best(best, player, phrasing)
        case advice.CubeHint(best=action, engine=engine):
            gives_figures = phrasing.notation and not phrasing.spoken
            text = joined(
                _best(action, player, phrasing), gives_figures and action.equities and cube_figures(action.equities)
            )
        case advice.TopPlays(engine=engine) if is_for_page(phrasing):
            text = _("The top plays are drawn below, the best first.")
        case advice.TopPlays(options=options, engine=engine):
            lines = (
                _("{play}: wins {chance}.", play=capital(phrasing.play(each.play, player)), chance=percent(each.wins))
                for each in options
            )
            text = joined(*lines)
        case _:
            assert_never(hint)
    return joined(_("Hint from {engine}.", engine=engine_name(engine)), text)


def _best(best: Option | CubeOption, player: Side, phrasing: Phrasing) -> str:
    named = _("Best: {choice}.", choice=choice(best, player, _in_words(phrasing)))
    return joined(named, explanation(best, player, phrasing))


def _lesson(news: advice.LessonNews) -> str:
    match news.stage:
        case Stage.SET_UP:
            return joined(news.text, _("Set up the position."))
        case Stage.TASK if news.dice:
            return joined(_("You play light."), news.text or _("Find the best play."))
        case Stage.TASK if news.doubled:
            return joined(_("You play dark this time, and light has doubled."), news.text or _("Do you take, or pass?"))
        case Stage.TASK:
            return joined(_("You play light, and have not rolled yet."), news.text or _("Would you double?"))
        case Stage.WRONG:
            return _("That was allowed, but it is not the answer. Try again.")
        case Stage.RIGHT:
            return joined(_("Right!"), news.text)
        case Stage.FINISHED:
            return _("That was the last one. Well done! Set up the board for a game.")


def _prompt(message: Advice) -> str:
    if one_button.is_chosen():
        return ""
    match message:
        case advice.TakeBackOffer():
            return _("Hold main for yes, or tap side to play on.")
        case advice.PiPlay() | advice.OtherPlay():
            return _("Then tap main.")
        case advice.CoachingOn():
            return _("Tap side on your turn for a hint.")
        case advice.LessonNews(Stage.TASK, dice=dice) if dice:
            return _("Move, then tap main. Tap side for a hint.")
        case advice.LessonNews(Stage.TASK, doubled=False):
            return _("Hold side to double, or tap main to roll.")
        case advice.LessonNews(Stage.RIGHT):
            return _("Tap main for the next one.")
    return ""
