"""From the rolls and numbers that a page showed to a run, with its relics and its total.

No label is read. Each relic that could have come is tried, and a reading of the run lasts while
some number on the page keeps step with its total or its multiplier.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, cast

from yacht_sim.base.errors import YachtError
from yacht_sim.daily.evidence.verdict import Dispute, ScoringDispute
from yacht_sim.game.dice import Faces, Positions
from yacht_sim.game.engine import Awaits, Play, Run, new_run, retrace
from yacht_sim.game.hands import HANDS
from yacht_sim.game.rules import Rules, preset_of
from yacht_sim.game.suggest_rules import changed, fewest_changes, open_settings, that_fit

Gauges: TypeAlias = frozenset[str] | None  # none until a stage has been cleared

_BONUSES = (*range(1, 51), *range(60, 101, 5), *range(150, 1001, 50))
_POINTS = (*range(31), 35, 40, 50, 100)


class ShownPlay(NamedTuple):
    rolls: tuple[Faces, ...]
    keeps: tuple[Positions, ...]
    numbers: Mapping[str, int]  # on the page once it was scored


class GameDiffersError(Exception):
    def __init__(self, run: Run, dispute: Dispute) -> None:
        self.run, self.dispute = run, dispute  # the run as far as it went by the rules


class _Reading(NamedTuple):
    run: Run
    totals: Gauges = None
    multipliers: Gauges = None


class Scoreboard:
    def __init__(self, rules: Rules) -> None:
        self._start = _Reading(new_run(rules))  # with the gauges that earlier runs have left
        self._earlier: list[list[ShownPlay]] = []
        self.begin()

    def begin(self) -> None:
        self._plays: list[ShownPlay] = []
        self._readings = [[self._start]]  # before each play, and after the last

    def add(self, play: ShownPlay) -> None:
        self._plays.append(play)
        self._readings.append(self._after(play))

    def ends_with(
        self, rolls: tuple[Faces, ...], keeps: tuple[Positions, ...], numbers: Mapping[str, int]
    ) -> bool:
        return any(one.run.finished for one in self._after(ShownPlay(rolls, keeps, numbers)))

    @property
    def underway(self) -> bool:
        """Whether the run has gone by the rules so far, and is not over."""
        runs = [reading.run for reading in self._readings[-1]]
        return bool(runs) and not any(run.finished for run in runs)

    @property
    def fits_other_rules(self) -> bool:
        """As a whole run."""
        return bool(_settings_that_fit(self._start.run.rules, [self._plays]))

    def runs_at(self, rolls: Sequence[Faces], keeps: Sequence[Positions]) -> list[Run]:
        """What the run could be, partway through a play."""
        runs = (reading.run for reading in self._readings[-1])
        return [_thrown(run, rolls, keeps) for run in runs if not run.finished]

    def finish(self, photograph: Callable[[], Path]) -> list[Run]:
        ended = [reading for reading in self._readings[-1] if reading.run.finished]
        if not ended:
            raise self._difference(photograph)
        self._earlier.append(self._plays)
        if len(ended) == 1 and ended[0].run.won:
            self._start = ended[0]._replace(run=self._start.run)
        return [reading.run for reading in ended]

    def _after(self, play: ShownPlay) -> list[_Reading]:
        found = (new for reading in self._readings[-1] for new in _scored(reading, play))
        # A gauge that has lasted a whole run outweighs a reading that would have it wrong.
        kept = [reading for reading in found if reading.totals or not self._start.totals]
        return [one for one in kept if one.multipliers and self._start.multipliers] or kept

    def _difference(self, photograph: Callable[[], Path]) -> GameDiffersError:
        rules = self._start.run.rules
        if changes := _settings_that_fit(rules, [self._plays, *self._earlier]):
            real = _read(changed(rules, changes[0]), self._plays)[0].run
            before, ours, reason = _parting(new_run(rules), real)
            reason += f".{that_fit(changes)}".removesuffix(".")
            if preset := preset_of(real.rules):
                reason += f". Plan again with --rules {preset}"
        else:
            before, ours = self._last_in_step()
            reason = (
                f"the rules make the total {ours.total:,}, which the page does not show, and no "
                f"setting that was tried fits. The run ended as in {photograph()}. If a total is "
                "there, name it by its label or a CSS selector, as --control total=SELECTOR"
            )
        return GameDiffersError(before, ScoringDispute(ours.stage, ours.number, None, reason))

    def _last_in_step(self) -> tuple[Run, Play]:
        """The run up to the first play whose total was not shown, and that play by the rules."""
        lasting = [
            (number, reading.run)
            for number, readings in enumerate(self._readings[:-1])
            for reading in readings
            if reading.totals != frozenset() and not reading.run.finished
        ]
        number, run = lasting[-1]
        rolls, keeps, _ = self._plays[number]
        return _thrown(run, rolls[:1], ()), _played(run, rolls, keeps).plays[-1]


def common_start(runs: list[Run]) -> Run:
    """Up to the first relic on which they differ."""
    for steps in zip(*map(retrace, runs), strict=False):
        if len({step for _, step in steps}) > 1:
            return cast(Run, steps[0][0])
    return runs[0]


def _read(rules: Rules, plays: Sequence[ShownPlay]) -> list[_Reading]:
    readings = [_Reading(new_run(rules))]
    for play in plays:
        readings = [new for reading in readings for new in _scored(reading, play)]
    return [reading for reading in readings if reading.run.finished]


def _scored(reading: _Reading, play: ShownPlay) -> Iterator[_Reading]:
    """Each way in which a reading goes on through a play; the one with the largest relic first."""
    if reading.run.finished:
        return
    run, numbers = _played(reading.run, play.rolls, play.keeps), play.numbers
    last = run.plays[-1]
    # Some games add a stage's score to the total only once it is cleared.
    totals = {last.total} if last.cleared else {last.total, last.total - last.score}
    if run.finished:  # the last screen may be laid out afresh
        yield from [reading._replace(run=run)] if totals & set(numbers.values()) else []
        return
    in_step = _in_step(reading.totals, totals, numbers, last.cleared)
    offer = run.rules.relics.chances(run.situation.relics) if run.awaits is Awaits.RELIC else {}
    for after in [run.take(relic) for relic in sorted(offer, reverse=True)] or [run]:
        multiplier = {after.situation.multiplier}
        multipliers = _in_step(reading.multipliers, multiplier, numbers, last.cleared)
        if in_step or multipliers or len(offer) < 2:
            yield _Reading(after, in_step, multipliers)


def _in_step(gauges: Gauges, right: set[int], numbers: Mapping[str, int], cleared: bool) -> Gauges:
    """A gauge must show at each clear. At other times it may be hidden, but not wrong."""
    if cleared:
        return frozenset(
            name for name in (numbers if gauges is None else gauges) if numbers.get(name) in right
        )
    return gauges and frozenset(
        name for name in gauges if name not in numbers or numbers[name] in right
    )


def _thrown(run: Run, rolls: Sequence[Faces], keeps: Sequence[Positions]) -> Run:
    run = run.roll(rolls[0])
    for keep, dice in zip(keeps, rolls[1:], strict=True):
        run = run.keep(keep)
        run = run.roll(tuple(dice[position - 1] for position in run.thrown))
    return run


def _played(run: Run, rolls: Sequence[Faces], keeps: Sequence[Positions]) -> Run:
    run = _thrown(run, rolls, keeps)
    return run.confirm() if run.awaits is Awaits.DECISION else run


def _parting(run: Run, real: Run) -> tuple[Run, Play, str]:
    """Play `real` under the rules of `run`: up to where they differ, that play, and how it does."""
    for theirs in real.plays:
        before, run = _thrown(run, theirs.rolls[:1], ()), _played(run, theirs.rolls, theirs.keeps)
        ours = run.plays[-1]
        if ours.total != theirs.total:
            return (
                before,
                ours,
                f"the game makes the total {theirs.total:,}, and the rules {ours.total:,}",
            )
        if ours.cleared != theirs.cleared:
            does = "clears" if theirs.cleared else "does not yet clear"
            return before, ours, f"the game {does} the stage there, unlike the rules"
        with suppress(YachtError):
            run = run.take(theirs.relic) if theirs.relic else run
        if run.plays[-1].relic != theirs.relic or run.awaits is Awaits.RELIC:
            gives = f"the relic x{theirs.relic}" if theirs.relic else "no relic"
            return before, ours, f"the game gives {gives} there, unlike the rules"
        if run.finished:
            break
    return before, ours, "the game and the rules do not end the run at the same play"


def _settings_that_fit(rules: Rules, runs: list[list[ShownPlay]]) -> list[dict[str, Any]]:
    """Some figure among hundreds would fit a last total by chance, so those need a running one."""

    def fits(other: Rules, running: bool = False) -> bool:
        return all(any(one.totals or not running for one in _read(other, plays)) for plays in runs)

    return (
        fewest_changes(rules, _open_settings(rules), partial(fits, running=True))
        or fewest_changes(rules, _other_figures(rules), partial(fits, running=True), most=1)
        or fewest_changes(rules, _open_settings(rules), fits)
    )


def _open_settings(rules: Rules) -> Iterator[tuple[str, Any]]:
    # More rerolls are never tried in the page, so a run cannot speak for them.
    yield from (setting for setting in open_settings(rules, []) if setting[0] != "rerolls")
    yield from (("relics.slots", slots) for slots in (*range(1, rules.stages - 1), None))
    yield from (("relics.multipliers", (2, 3, *more)) for more in ((), (4,), (5,), (4, 5)))


def _other_figures(rules: Rules) -> Iterator[tuple[str, Any]]:
    yield from product(("stage_bonus", "spare_play_bonus"), (0, *_BONUSES))
    yield from product([f"scores.{hand}" for hand in HANDS], _POINTS)
    for first, step in sorted(
        product(range(1, 11), range(1, 6)), key=lambda pair: abs(pair[1] - 2)
    ):
        yield "targets", tuple(first + step * stage for stage in range(rules.stages))
