"""Properties that must hold for any rules, date, policy or input, on generated examples."""

import contextlib
import datetime as dt
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CHRISTMAS, SAMPLES, small_rules

import yacht_sim as ys

any_rules = st.integers(0, 10**6).map(small_rules)
any_date = st.dates(dt.date(1970, 1, 2), dt.date(2200, 1, 1))
any_policy = st.sampled_from(ys.POLICIES)
any_roll = st.lists(st.integers(1, 6), min_size=5, max_size=5)

# This factor allows for rounding when two exact figures are compared.
TOLERANCE = 1 + 1e-9


def arbitrary_policy(seed):
    """Return a policy whose keeps are arbitrary, but always the same for the same state."""

    def policy(state):
        return [
            face
            for position, face in enumerate(state.dice)
            if hash((seed, position, state.dice, state.score)) % 3 != 0
        ]

    return policy


@given(any_rules, any_roll, st.permutations(range(5)))
def test_the_order_of_the_dice_never_changes_a_score(rules, dice, order):
    assert ys.score_hands(dice, rules) == ys.score_hands(np.array(dice)[order], rules)


@given(any_rules, st.integers(0, 2))
def test_easier_rules_never_lower_the_best_chance(rules, stage):
    lower_targets = [
        max(1, target - 1) if index == stage else target
        for index, target in enumerate(rules.targets)
    ]
    before = ys.evaluate("optimal", rules)
    for change in [
        {"plays": rules.plays + 1},
        {"rerolls": rules.rerolls + 1},
        {"targets": lower_targets},
    ]:
        after = ys.evaluate("optimal", rules.replace(**change))
        assert after.win * TOLERANCE >= before.win
        assert after.loss <= before.loss * TOLERANCE


@given(any_rules, any_policy | st.integers().map(arbitrary_policy))
def test_no_policy_beats_the_solver_and_survival_never_rises(rules, policy):
    exact = ys.evaluate(policy, rules)
    assert exact.loss * TOLERANCE >= ys.evaluate("optimal", rules).loss
    assert exact.mean_score <= ys.evaluate("optimal-score", rules).mean_score * TOLERANCE
    for result in (exact, ys.simulate(policy, rules, runs=100, seed=1)):
        assert (np.diff([1, *result.survival, 0]) <= 0).all()
        assert result.win + result.lost_at_stage.sum() == pytest.approx(1)


@given(any_rules, any_date, any_policy)
def test_no_policy_beats_the_plan_on_the_same_dice(rules, date, policy):
    run = ys.play_day(policy, date, rules)
    plan = ys.plan_day(date, rules)
    assert (run.stages_cleared, run.total) <= (plan.stages_cleared, plan.total)


@given(any_rules, any_date, st.integers(5, 40), st.booleans())
def test_a_plan_on_recorded_dice_replays_to_its_total(rules, date, count, kept_dice_draw):
    dice = "".join(map(str, ys.day_dice(date, count)))
    Path("source.toml").write_text(
        f"[days.any]\ndice='{dice}'\n[draws]\nkept_dice_draw='{kept_dice_draw}'"
    )
    plan = ys.plan_day(date, rules, "source.toml")
    assert (plan.run.total, plan.run.stages_cleared) == (plan.total, plan.stages_cleared)
    assert plan.run.finished == (plan.horizon is None)


@given(any_rules, any_date, st.integers())
def test_rules_records_and_sources_survive_a_round_trip(rules, date, seed):
    ys.save_rules(rules, "rules.toml")
    assert ys.load_rules("rules.toml") == rules

    # Play with random keeps, and perhaps stop before the run is over.
    rng = random.Random(seed)
    game = ys.play(date, rules)
    while not game.run.finished and rng.random() < 0.9:
        game.keep("".join(rng.choice([str(face), "-"]) for face in game.run.rolls[-1]))
    game.record.save("run.txt")
    assert ys.load_record("run.txt") == game.record

    ys.save_source("run.txt", "source.toml")
    assert ys.load_source("source.toml") == ys.load_source("run.txt")


@pytest.mark.parametrize("extension", ["csv", "json", "parquet"])
@given(st.lists(st.tuples(st.text(), st.floats(), st.integers(-(2**63), 2**63 - 1)), min_size=1))
def test_any_table_survives_a_round_trip(extension, rows):
    frame = pd.DataFrame(rows, columns=["policy", "loss", "score"])
    ys.export(frame, f"out.{extension}")
    pd.testing.assert_frame_equal(ys.load_export(f"out.{extension}"), frame, check_exact=True)


# Each sample file, and a function that reads it and puts it to use.
USES = {
    "rules.toml": lambda path: ys.evaluate("stand", path),
    "source.toml": lambda path: ys.plan_day(CHRISTMAS, source=path).run,
    "day-source.toml": lambda path: ys.plan_day(CHRISTMAS, source=path).run,
    "source-2.toml": lambda path: ys.plan_day(CHRISTMAS, source=path).notes,
    "dice.txt": lambda path: ys.plan_day(source=path).run,
    "run.txt": ys.review,
    "seeded-run.txt": lambda path: ys.play(record=path),
    "export.csv": ys.load_export,
    "export.json": ys.load_export,
    "export.parquet": ys.load_export,
}
AWKWARD_BYTES = [
    b"",
    b"\n",
    b"0",
    b"-1",
    b"9" * 30,
    b"1.5",
    b"[]",
    b"{}",
    b'"',
    b"null",
    b"true",
    b"\0",
    b"\xff",
    b",",
]
# An edit says where to cut, how many bytes to cut out, and what to put in their place.
any_edit = st.tuples(
    st.integers(0, 10**6),
    st.integers(0, 12),
    st.sampled_from(AWKWARD_BYTES) | st.binary(max_size=3),
)
# Hypothesis favours small numbers. Multiplying them by a prime spreads the edits over the file.
SPREADING_PRIME = 7919


@pytest.mark.parametrize("name", USES)
@given(st.lists(any_edit, min_size=1, max_size=3))
def test_a_damaged_file_gives_our_error_or_an_answer(name, edits):
    data = (SAMPLES / name).read_bytes()
    for position, length, replacement in edits:
        start = position * SPREADING_PRIME % max(len(data), 1)
        data = data[:start] + replacement + data[start + length :]
    Path(name).write_bytes(data)
    with contextlib.suppress(ys.YachtError):
        assert USES[name](name) is not None


@given(st.text() | st.text("0123456 ,-/.e:=kx\n²٣"))
def test_any_typed_text_gives_our_error_or_an_answer(text):
    readers = (
        ys.advise,
        ys.day_dice,
        ys.recorded_dice,
        lambda text: ys.load_record(text + "\n"),
        lambda text: ys.day_dice(tz=text),
        lambda text: ys.Rules(plays=text),
        lambda text: ys.Relics(multipliers=text, weights=text),
    )
    for read in readers:
        with contextlib.suppress(ys.YachtError):
            assert read(text) is not None
