"""What can be claimed for a plan from a saved game, and how that is worded.

A saved game is a copy of the game's page, played in a browser. A plan is verified if it was played
there twice, with the same result. It is proven the best if, besides that, no unseen die could give
a better one, and the game is known to follow every one of the rules that it was planned under.
"""

from dataclasses import dataclass

from yacht_sim.base.wording import format_count
from yacht_sim.daily.browser import exploring
from yacht_sim.daily.browser.exploring import Explorer, StopReason
from yacht_sim.daily.browser.rule_checks import describe_checks
from yacht_sim.daily.evidence.verdict import Verdict
from yacht_sim.daily.sources.learnt_game import LearntGame
from yacht_sim.game.engine import Run
from yacht_sim.game.rules import Rules, differing_settings, same_game
from yacht_sim.game.suggest_rules import describe_changes

_USE_GAME_RULES = (
    "To plan under the game's own, ask again and name no rules, either with --rules or in a record."
)


@dataclass(frozen=True, kw_only=True)
class GameVerdict(Verdict):
    """The verdict on a plan that was played in the saved game."""

    runs_played: int  # different ones, on its date
    proven_best: bool


def verify(origin: str, explorer: Explorer, learnt: LearntGame, played: Run) -> GameVerdict:
    """Return the verdict on the best run that begins with `played`, which has been repeated."""
    runs_played = len(explorer.observed_runs)
    doubts = describe_doubts(explorer.stop_reason, learnt, explorer.rules)
    sentences = [
        origin,
        "This very plan was played there twice, and gave these rolls, relics and total both times.",
    ]
    if runs_played > 1:
        sentences.append(f"It is the best of {format_count(runs_played, 'run')} tried.")
    if learnt.rules and same_game(learnt.rules, explorer.rules):
        sentences.append(describe_own_rules(learnt.rules))
    if not played.finished:
        is_whole_run = not (played.plays or played.keeps)
        promise = "No plan can be better." if is_whole_run else "Nothing does better from here."
        sentences.append(doubts or promise)
    explanation = " ".join(filter(None, sentences))
    return GameVerdict("verified", explanation, runs_played=runs_played, proven_best=not doubts)


def dispute(origin: str, explorer: Explorer, learnt: LearntGame) -> Verdict:
    """Return the verdict on a date on which the game broke the rules, or did not repeat itself."""
    if found := explorer.rules_dispute:
        explanation = (
            f"{origin} It does not go by the rules '{explorer.rules.name}', so this plan is "
            f"untried, and may stop short. {found}"
        )
        if learnt.rules and not same_game(learnt.rules, explorer.rules):
            explanation += f" {_USE_GAME_RULES}"
        return Verdict("disputed", explanation, found)
    found = explorer.visits_dispute
    what = "dice or relics"  # as they did when the game was learnt, even if not on this date
    if found:
        what = "relics" if found.roll is None else "dice"
    explanation = (
        f"{origin} This plan is not verified, and its total cannot be promised, because the "
        f"game's {what} differ between visits. {found or ''}"
    ).strip()
    return Verdict("disputed", explanation, found)


def describe_own_rules(game_rules: Rules) -> str:
    """Say how the game's rules differ from the guide's, or return "" if they do not."""
    if changes := differing_settings(Rules(), game_rules):
        settings = describe_changes(changes)
        return f"It is planned under the game's own rules, which have {settings}."
    return ""


def describe_doubts(stop_reason: StopReason | None, learnt: LearntGame, rules: Rules) -> str:
    """Say why a better plan could exist, or return "" if none can."""
    if learnt.rules is None:
        return "A better plan may exist: no setting that was tried fits all that this game does."
    if changes := differing_settings(rules, learnt.rules):
        return (
            f"A better plan may exist: the game's own rules have {describe_changes(changes)}. "
            + _USE_GAME_RULES
        )
    if stop_reason:
        reasons = {
            StopReason.NO_LAYOUT: (
                "this game lays out its dice in a way that yacht_sim does not know"
            ),
            StopReason.NOTHING_NEW: "more tries showed nothing new",
            StopReason.TOO_MANY_RUNS: f"a day gets at most {exploring.MOST_RUNS} tries",
        }
        return f"A better plan may exist: {reasons[stop_reason]}."
    if learnt.unchecked:
        return (
            "A better plan may exist, but only if the game differs from the rules in what could "
            f"not be checked: {describe_checks(learnt.unchecked)}."
        )
    return ""
