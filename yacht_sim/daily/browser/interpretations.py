"""Working out which relics came in a run, from the numbers that the game's page showed.

When we play a saved copy of the game in a browser, we see a run's rolls and keeps, and after each
play we collect every number on the page. We read no labels, since they could be in any language.
Instead, at each cleared stage we try every relic that could have come, which gives several
interpretations of the run. An interpretation survives for as long as some number on the page keeps
matching its total or its multiplier.

For example, say that one number reads 6 after stage 1, and 24 after a hand of 6 points in stage 2.
That number is the total, and the relic was x3, because x2 would have made the total 18.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from yacht_sim.game.dice import Faces, Positions
from yacht_sim.game.engine import Awaits, Run, new_run
from yacht_sim.game.rules import Rules


class ShownPlay(NamedTuple):
    """One play, as it was seen on the page."""

    rolls: tuple[Faces, ...]
    keeps: tuple[Positions, ...]
    # Every number shown once the hand was scored, by a key that says where on the page it stood.
    numbers: Mapping[str, int]


class Interpretation(NamedTuple):
    """A run that could be the one on the page, with the numbers there that support it.

    `total_keys` are the keys of the numbers that have matched the run's total so far, and
    `multiplier_keys` likewise. Both are None until a stage has been cleared, as before then there
    is nothing to match. An empty set means that no number matches.
    """

    run: Run
    total_keys: frozenset[str] | None = None
    multiplier_keys: frozenset[str] | None = None


def interpret_whole_run(rules: Rules, plays: Sequence[ShownPlay]) -> list[Interpretation]:
    """Return each interpretation by which these plays are a finished run under the rules."""
    interpretations = [Interpretation(new_run(rules))]
    for play in plays:
        interpretations = extend_interpretations(interpretations, play)
    return [interpretation for interpretation in interpretations if interpretation.run.finished]


def extend_interpretations(
    interpretations: Iterable[Interpretation], play: ShownPlay
) -> list[Interpretation]:
    """Return the interpretations that survive one more play, with larger relics first."""
    extended: list[Interpretation] = []
    for interpretation in interpretations:
        if not interpretation.run.finished:
            extended += _continuations(interpretation, play)
    return extended


def apply_rolls(run: Run, rolls: Sequence[Faces], keeps: Sequence[Positions]) -> Run:
    """Return the run after a play's rolls so far. Each roll lists all five dice."""
    run = run.roll(rolls[0])
    for keep, roll in zip(keeps, rolls[1:], strict=True):
        run = run.keep(keep)
        run = run.roll(tuple(roll[position - 1] for position in run.thrown))
    return run


def apply_play(run: Run, rolls: Sequence[Faces], keeps: Sequence[Positions]) -> Run:
    """Return the run after a whole play has been rolled and scored."""
    run = apply_rolls(run, rolls, keeps)
    return run.confirm() if run.awaits is Awaits.DECISION else run


def _continuations(before: Interpretation, play: ShownPlay) -> Iterator[Interpretation]:
    """Yield each interpretation that follows from `before` by a play and any relic it earns."""
    run = apply_play(before.run, play.rolls, play.keeps)
    scored = run.plays[-1]
    valid_totals = {scored.total}
    if not scored.cleared:
        # Some games add a stage's score to the total only once the stage is cleared.
        valid_totals.add(scored.total - scored.score)

    if run.finished:
        # The last screen may be laid out differently, so the total may be under any key.
        if not valid_totals.isdisjoint(play.numbers.values()):
            yield before._replace(run=run)
        return

    total_keys = _keys_that_match(before.total_keys, valid_totals, play.numbers, scored.cleared)
    next_runs = _runs_with_each_relic(run)
    for next_run in next_runs:
        multiplier_keys = _keys_that_match(
            before.multiplier_keys, {next_run.situation.multiplier}, play.numbers, scored.cleared
        )
        # A guess between relics needs some number to support it. With no guess, none is needed.
        if total_keys or multiplier_keys or len(next_runs) == 1:
            yield Interpretation(next_run, total_keys, multiplier_keys)


def _runs_with_each_relic(run: Run) -> list[Run]:
    """Return the run with each relic it could get, largest first, or unchanged if none is due."""
    if run.awaits is not Awaits.RELIC:
        return [run]
    relics = run.rules.relics.chances(run.situation.relics)
    return [run.take(relic) for relic in sorted(relics, reverse=True)]


def _keys_that_match(
    keys: frozenset[str] | None, valid_values: set[int], numbers: Mapping[str, int], cleared: bool
) -> frozenset[str] | None:
    """Return those of `keys` whose numbers still have a valid value.

    When a stage has just been cleared, the number must be shown. At other times it may be hidden,
    but not wrong. At the first clear, when `keys` is None, every number on the page is a candidate.
    """
    if cleared:
        candidates = numbers.keys() if keys is None else keys
        return frozenset(key for key in candidates if numbers.get(key) in valid_values)
    if keys is None:
        return None
    return frozenset(key for key in keys if key not in numbers or numbers[key] in valid_values)
