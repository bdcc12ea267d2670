"""Explaining how a saved game differs from the rules that it was expected to follow.

yacht_sim plays a saved copy of the game in a browser, and collects the numbers that its page shows
after each play. When those numbers do not fit the rules, we look for the fewest changes of settings
under which they do fit. Then we find the first play at which those changes make a difference.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple

from yacht_sim.base.errors import YachtError
from yacht_sim.daily.browser.interpretations import (
    ShownPlay,
    apply_play,
    apply_rolls,
    interpret_whole_run,
)
from yacht_sim.game.engine import Awaits, Play, Run, new_run
from yacht_sim.game.hands import HANDS
from yacht_sim.game.rules import Rules, preset_of
from yacht_sim.game.suggest_rules import (
    apply_rule_changes,
    candidate_rule_changes,
    describe_fitting_changes,
    find_fewest_changes,
)

# The values that are tried for each kind of setting.
_RELIC_MULTIPLIERS = ((2, 3), (2, 3, 4), (2, 3, 5), (2, 3, 4, 5))
_BONUSES = (*range(51), *range(60, 101, 5), *range(150, 1001, 50))
_HAND_POINTS = (*range(31), 35, 40, 50, 100)
_FIRST_TARGETS = range(1, 11)
_TARGET_STEPS = range(1, 6)
_GUIDE_TARGET_STEP = 2


class RuleDifference(NamedTuple):
    """The first play at which the game and the rules disagree."""

    run_before: Run  # up to and including the first roll of that play
    play: Play  # as the rules score it
    reason: str


def find_fitting_changes(rules: Rules, runs: Sequence[Sequence[ShownPlay]]) -> list[dict[str, Any]]:
    """Return each smallest set of changes to the rules under which all these runs fit.

    The strongest evidence is a running total: a number that matched the total all through a run.
    Some pages show only a final total. That is enough to choose among a few rule variants, but not
    among hundreds of figures, of which one would fit by chance.
    """

    def fits_running_totals(other_rules: Rules) -> bool:
        return all(_has_running_total(other_rules, plays) for plays in runs)

    def fits_final_totals(other_rules: Rules) -> bool:
        return all(interpret_whole_run(other_rules, plays) for plays in runs)

    return (
        find_fewest_changes(rules, _rule_variants(rules), fits_running_totals)
        or find_fewest_changes(rules, _other_figures(rules), fits_running_totals, most=1)
        or find_fewest_changes(rules, _rule_variants(rules), fits_final_totals)
    )


def explain_difference(
    rules: Rules, plays: Sequence[ShownPlay], fitting_changes: Sequence[dict[str, Any]]
) -> RuleDifference:
    """Say where a run left the rules, and suggest the changes that `find_fitting_changes` found."""
    game_run = interpret_whole_run(apply_rule_changes(rules, fitting_changes[0]), plays)[0].run
    difference = _first_difference(rules, game_run)
    reason = f"{difference.reason}.{describe_fitting_changes(fitting_changes)}".removesuffix(".")
    preset = preset_of(game_run.rules)
    if preset:
        reason += f". Plan again with --rules {preset}"
    return difference._replace(reason=reason)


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


def _has_running_total(rules: Rules, plays: Sequence[ShownPlay]) -> bool:
    return any(interpretation.total_keys for interpretation in interpret_whole_run(rules, plays))


def _rule_variants(rules: Rules) -> Iterator[tuple[str, Any]]:
    """Yield each setting and value that the game's guide leaves possible."""
    for setting, value in candidate_rule_changes(rules, []):
        # We never try an extra reroll in the page, so a run says nothing about that setting.
        if setting != "rerolls":
            yield setting, value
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
