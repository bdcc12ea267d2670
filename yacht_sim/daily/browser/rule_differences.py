"""Explaining how a saved game differs from the rules that it was expected to follow.

yacht_sim plays a saved copy of the game in a browser, and collects the numbers that its page shows
after each play. When those numbers do not fit the rules, we look for the fewest changes of settings
under which they do fit. Then we find the first play at which those changes make a difference.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product, takewhile
from typing import Any, NamedTuple, TypeAlias

from yacht_sim.base.errors import YachtError
from yacht_sim.daily.browser.interpretations import (
    Interpretation,
    ShownPlay,
    apply_play,
    apply_rolls,
    interpret_plays,
)
from yacht_sim.game.engine import Awaits, Play, Run, new_run
from yacht_sim.game.hands import HANDS
from yacht_sim.game.rules import Rules, differing_settings
from yacht_sim.game.suggest_rules import (
    apply_rule_changes,
    candidate_rule_changes,
    describe_fitting_changes,
    find_fewest_changes,
)

_ShownRuns: TypeAlias = Sequence[Sequence[ShownPlay]]

# The values that are tried for each kind of setting.
_RELIC_MULTIPLIERS = ((2, 3), (2, 3, 4), (2, 3, 5), (2, 3, 4, 5))
_BONUSES = (*range(51), *range(60, 101, 5), *range(150, 1001, 50))
_HAND_POINTS = (*range(31), 35, 40, 50, 100)
_FIRST_TARGETS = range(1, 11)
_TARGET_STEPS = range(1, 6)
_GUIDE_TARGET_STEP = 2
_STAGE_COUNTS = range(1, 17)
_MOST_CHANGES_IN_TURN = 6


class RuleDifference(NamedTuple):
    """The first play at which the game and the rules disagree."""

    run_before: Run  # up to and including the first roll of that play
    play: Play  # as the rules score it
    reason: str


def find_fitting_rules(guesses: Sequence[Rules], runs: _ShownRuns) -> Rules | None:
    """Return rules under which all these runs fit, as near to one of the guesses as can be found.

    The strongest evidence is a running total: a number that matched the total all through a run.
    Some pages show only a final total, which one of hundreds of figures may fit by chance. So that
    is the last resort, and the caller should test the result on further runs.
    """

    fits_running_totals = partial(_fit_running_totals, runs=runs)

    def fits_multipliers(rules: Rules) -> bool:
        return all(_endings(rules, plays, needs_support=True) for plays in runs)

    def fits_final_totals(rules: Rules) -> bool:
        return all(_endings(rules, plays, needs_support=False) for plays in runs)

    for guess in guesses:
        if fits_final_totals(guess):
            return guess
    for guess in guesses:
        variants, figures = list(_rule_variants(guess)), list(_other_figures(guess))
        changes = (
            find_fewest_changes(guess, variants, fits_running_totals, most=2)
            or _change_in_turn(guess, variants + figures, runs)
            or find_fewest_changes(guess, variants, fits_multipliers, most=2)
            or find_fewest_changes(guess, figures, fits_multipliers, most=1)
            or find_fewest_changes(guess, variants, fits_final_totals, most=1)
        )
        if changes:
            return apply_rule_changes(guess, changes[0])
    return None


def explain_difference(
    rules: Rules, game_rules: Rules, plays: Sequence[ShownPlay]
) -> RuleDifference:
    """Say where a run that fits `game_rules` left `rules`, and which settings differ."""
    game_run = _endings(game_rules, plays, needs_support=False)[0].run
    difference = _first_difference(rules, game_run)
    suggestion = describe_fitting_changes([differing_settings(rules, game_rules)])
    return difference._replace(reason=f"{difference.reason}.{suggestion}".removesuffix("."))


def _fit_running_totals(rules: Rules, runs: _ShownRuns) -> bool:
    return all(
        any(ending.keys.total for ending in _endings(rules, plays, needs_support=True))
        for plays in runs
    )


def _endings(rules: Rules, plays: Sequence[ShownPlay], needs_support: bool) -> list[Interpretation]:
    """Return each interpretation by which these plays are a finished run under the rules."""
    *_, last = interpret_plays(rules, plays, needs_support=needs_support)
    # With no total to go by, almost any run could be called lost under some harder rules.
    finished = [each for each in last if each.run.finished and each.has_total]
    return sorted(finished, key=lambda interpretation: not interpretation.final_total_shown)


def _change_in_turn(
    rules: Rules, candidates: list[tuple[str, Any]], runs: _ShownRuns
) -> list[dict[str, Any]]:
    """Make whichever change lets the running total be followed furthest, until all the runs fit.

    This finds several differences, such as other points for three hands, where trying every
    combination would take hours. The result is a list of one set of changes, or an empty list.
    """

    def plays_followed(changes: dict[str, Any]) -> int:
        try:
            changed = apply_rule_changes(rules, changes)
        except YachtError:
            return 0
        return sum(_count_plays_followed(changed, plays) for plays in runs)

    changes: dict[str, Any] = {}
    for _ in range(_MOST_CHANGES_IN_TURN):
        best = max((changes | {key: value} for key, value in candidates), key=plays_followed)
        if plays_followed(best) <= plays_followed(changes):
            break
        changes = best
        if _fit_running_totals(apply_rule_changes(rules, changes), runs):
            return [changes]
    return []


def _count_plays_followed(rules: Rules, plays: Sequence[ShownPlay]) -> int:
    def has_total(interpretations: list[Interpretation]) -> bool:
        return any(each.keys.total != frozenset() for each in interpretations)

    return len(list(takewhile(has_total, interpret_plays(rules, plays, needs_support=True))))


def _first_difference(rules: Rules, game_run: Run) -> RuleDifference:
    """Replay the game's run under `rules`, until a total, a clear or a relic differs."""
    run = new_run(rules)
    for game_play in game_run.plays:
        run_before = apply_rolls(run, game_play.rolls[:1], ())
        run = apply_play(run, game_play.rolls, game_play.keeps)
        play = run.plays[-1]

        if play.total != game_play.total:
            reason = f"the game makes the total {game_play.total:,}, and the rules {play.total:,}"
            return RuleDifference(run_before, play, reason)

        if play.cleared != game_play.cleared:
            clears = "clears" if game_play.cleared else "does not yet clear"
            reason = f"the game {clears} the stage there, unlike the rules"
            return RuleDifference(run_before, play, reason)

        if game_play.relic:
            with suppress(YachtError):  # A relic that the rules refuse is reported just below.
                run = run.take(game_play.relic)
        if run.plays[-1].relic != game_play.relic or run.awaits is Awaits.RELIC:
            relic = f"the relic x{game_play.relic}" if game_play.relic else "no relic"
            reason = f"the game gives {relic} there, unlike the rules"
            return RuleDifference(run_before, play, reason)

        if run.finished:
            break
    reason = "the game and the rules do not end the run at the same play"
    return RuleDifference(run_before, play, reason)


def _rule_variants(rules: Rules) -> Iterator[tuple[str, Any]]:
    """Yield each setting and value that the game's guide leaves possible."""
    for setting, value in candidate_rule_changes(rules, []):
        # The rerolls are counted on the page itself, and a run's numbers say nothing about them.
        if setting != "rerolls":
            yield setting, value
    yield "plays", rules.plays - 1
    last_step = rules.targets[-1] - rules.targets[-2] if rules.stages > 1 else _GUIDE_TARGET_STEP
    for stages in _STAGE_COUNTS:
        more = range(1, stages - rules.stages + 1)
        yield (
            "targets",
            (*rules.targets[:stages], *(rules.targets[-1] + n * last_step for n in more)),
        )
    for slots in (*range(1, rules.stages - 1), None):
        yield "relics.slots", slots
    for multipliers in _RELIC_MULTIPLIERS:
        yield "relics.multipliers", multipliers


def _other_figures(rules: Rules) -> Iterator[tuple[str, Any]]:
    """Yield other values for the bonuses, for each hand's points and for the stages' targets."""
    yield from product(("stage_bonus", "spare_play_bonus"), _BONUSES)
    yield from product([f"scores.{hand}" for hand in HANDS], _HAND_POINTS)
    progressions = list(product(_FIRST_TARGETS, _TARGET_STEPS))
    # Targets that rise about as fast as the guide's are the likeliest, so they come first.
    progressions.sort(key=lambda first_and_step: abs(first_and_step[1] - _GUIDE_TARGET_STEP))
    for first, step in progressions:
        yield "targets", tuple(first + step * stage for stage in range(rules.stages))
