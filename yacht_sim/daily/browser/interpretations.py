"""Working out which relics came in a run, from the numbers that the game's page showed.

When we play a saved copy of the game in a browser, we see a run's rolls and keeps, and after each
play we collect every number on the page. We read no labels, since they could be in any language.
Instead, at each cleared stage we try every relic that could have come, which gives several
interpretations of the run. An interpretation survives for as long as some number on the page keeps
matching its total or its multiplier.

For example, say that one number reads 6 after stage 1, and 24 after a hand of 6 points in stage 2.
That number is the total, and the relic was x3, because x2 would have made the total 18.

A page may show neither until the run is over. So until some number has proved itself, every
interpretation is kept, and the final total then has to choose among them.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from yacht_sim.game.dice import Faces, Positions
from yacht_sim.game.engine import Awaits, Run, new_run
from yacht_sim.game.rules import Rules

# A number may match by chance for a stage or two. The stage's own number does, for a x2 relic.
_RELICS_TO_PROVE_A_NUMBER = 3
_MAX_UNSUPPORTED = 256  # A run has 128 ways to get its seven relics of two kinds.


class ShownPlay(NamedTuple):
    """One play, as it was seen on the page."""

    rolls: tuple[Faces, ...]
    keeps: tuple[Positions, ...]
    # Every number shown once the hand was scored, by a key that says where on the page it stood.
    numbers: Mapping[str, int]


class ScoreKeys(NamedTuple):
    """The keys of the numbers on the page that have matched each figure of a run so far.

    Each is None until a stage has been cleared, as before then there is nothing to match. An empty
    set means that no number matches.
    """

    total: frozenset[str] | None = None
    multiplier: frozenset[str] | None = None
    newest_relic: frozenset[str] | None = None


class Interpretation(NamedTuple):
    """A run that could be the one on the page, with the numbers there that support it."""

    run: Run
    keys: ScoreKeys = ScoreKeys()
    final_total_shown: bool = False

    @property
    def is_supported(self) -> bool:
        return bool(self.keys.total or self.keys.multiplier)

    @property
    def has_total(self) -> bool:
        """Whether the page showed this run's total, either as it went or at its end."""
        return self.final_total_shown or bool(self.keys.total)

    @property
    def is_proven(self) -> bool:
        """Whether its numbers have matched for too long for that to be chance."""
        return self.is_supported and len(self.run.relics) >= _RELICS_TO_PROVE_A_NUMBER


def interpret_plays(
    rules: Rules, plays: Sequence[ShownPlay], *, needs_support: bool
) -> Iterator[list[Interpretation]]:
    """Yield the interpretations that are left after each of a run's plays."""
    interpretations = [Interpretation(new_run(rules))]
    for play in plays:
        interpretations = extend_interpretations(interpretations, play, needs_support=needs_support)
        yield interpretations


def extend_interpretations(
    interpretations: Sequence[Interpretation], play: ShownPlay, *, needs_support: bool
) -> list[Interpretation]:
    """Return the interpretations that survive one more play, the supported ones first.

    If `needs_support`, a guess between relics survives only if some number supports it.
    """
    if len(interpretations) > _MAX_UNSUPPORTED or any(each.is_proven for each in interpretations):
        needs_support = True
    extended: list[Interpretation] = []
    for interpretation in interpretations:
        if not interpretation.run.finished:
            extended += _continuations(interpretation, play, needs_support)
    return sorted(extended, key=lambda interpretation: not interpretation.is_supported)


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


def _continuations(
    before: Interpretation, play: ShownPlay, needs_support: bool
) -> Iterator[Interpretation]:
    """Yield each interpretation that follows from `before` by a play and any relic it earns."""
    if len(play.keeps) > before.run.rules.rerolls:
        return
    run = apply_play(before.run, play.rolls, play.keeps)
    scored = run.plays[-1]
    numbers = play.numbers
    valid_totals = {scored.total}
    if not scored.cleared:
        # Some games add a stage's score to the total only once the stage is cleared.
        valid_totals.add(scored.total - scored.score)

    if run.finished:
        # The last screen may be laid out differently, so the total may be under any key.
        is_shown = not valid_totals.isdisjoint(numbers.values())
        if is_shown or not run.won:  # A game need not give a lost run a total.
            yield Interpretation(run, before.keys, is_shown)
        return

    total_keys = _keys_that_match(before.keys.total, valid_totals, numbers, scored.cleared)
    next_runs = _runs_with_each_relic(run)
    for next_run in next_runs:
        multiplier_keys = _keys_that_match(
            before.keys.multiplier, {next_run.situation.multiplier}, numbers, scored.cleared
        )
        relic_keys = before.keys.newest_relic
        if relic := next_run.plays[-1].relic:
            relic_keys = _keys_that_match(relic_keys, {relic}, numbers, cleared=True)
        after = Interpretation(next_run, ScoreKeys(total_keys, multiplier_keys, relic_keys))
        is_a_guess = len(next_runs) > 1
        if after.is_supported or not (is_a_guess and needs_support):
            yield after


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
