"""Time `Sample.plays`, which lists every play of a simulation, against replaying its runs."""

from collections.abc import Iterator

import yacht_sim as ys
from benchmarks.measure import Row, check, make_timer, median_seconds

RUNS = 1_000_000
ENGINE_RUNS = 2_000  # the engine is slower, so it plays fewer runs


def rows() -> Iterator[Row]:
    for policy, rules in (("greedy", "guide"), ("optimal", "no-relics")):
        yield from _time_listing(ys.simulate(policy, rules, RUNS, seed=1))


def _time_listing(sample: ys.Sample) -> Iterator[Row]:
    def replay() -> list[ys.Run]:
        return [sample.replay(run) for run in range(ENGINE_RUNS)]

    plays = sample.plays()
    totals = [play.total for run in replay() for play in run.plays]
    check(plays["total"][: len(totals)].tolist() == totals, "the total after each play")

    our_seconds, engine_seconds = median_seconds(make_timer(sample.plays), make_timer(replay))
    ours = our_seconds * 1e6 / len(plays)
    engine = engine_seconds * 1e6 / len(totals)
    work = f"`plays`, a million of `{sample.policy}`, `{sample.rules.name}`"
    yield Row(work, "`replay`", ours, engine, must=100)
    yield Row("The same", "two million a second", ours, 0.5, aim=1)
