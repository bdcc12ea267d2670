"""A policy's table can be listed as a DataFrame, and saved to a file and loaded again."""

import json
import random
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from support import SAMPLES, keep_pairs, near, refused, tiny_rules

import yacht_sim as ys
from yacht_sim.game.engine import play_run
from yacht_sim.simulation.dealer import dealer_for

SHORT = ys.Rules(targets=[4, 9], plays=2)
STATE_COLUMNS = ("stage", "score", "plays_left", "rerolls_left", "relics", "total")
KEEP_FIVE_SIXES = 461  # the number of the last keep


def wavering(state):
    """A policy that both picks at random and reads the total. The sample file holds its table."""
    return {state.dice: 0.25, state.dice[: state.total % 5]: 0.75}


def state_of(row, rules):
    """Return the state that a row of a frame describes."""
    fields = {name: row[name] for name in STATE_COLUMNS if name in row}
    return ys.make_state(row["dice"], rules, **fields)


def digits(faces):
    return "".join(map(str, faces))


def test_a_frame_has_a_row_for_each_decision():
    frame = ys.tabulate(keep_pairs).to_frame()
    assert len(frame) == 58_464
    for row in frame.sample(300, random_state=0).to_dict("records"):
        state = state_of(row, "guide")
        kept = [row[f"die_{position}"] for position in range(1, 6) if row[f"keep_{position}"]]
        assert digits(kept) == row["keep"] == digits(keep_pairs(state))
        for name in ("hand", "points", "needed", "multiplier"):
            assert row[name] == getattr(state, name)


def test_a_mix_has_a_row_for_each_keep():
    frame = ys.tabulate(wavering, SHORT).to_frame()
    assert set(frame.groupby([*STATE_COLUMNS, "dice"])["chance"].agg(tuple)) == {(0.75, 0.25)}


@pytest.mark.parametrize("policy", [keep_pairs, wavering])
def test_a_frame_tells_how_often_the_engine_meets_each_decision(policy):
    runs = 3000
    times_met = Counter()

    def counting_policy(state):
        times_met[state.stage, state.plays_left, state.rerolls_left, state.hand] += 1
        return policy(state)

    for number in range(runs):
        play_run(counting_policy, dealer_for(1, number), SHORT)
    frame = ys.tabulate(policy, SHORT).to_frame()
    per_run = frame.groupby(["stage", "plays_left", "rerolls_left", "hand"])["per_run"].sum()

    first_roll = per_run[1, SHORT.plays, SHORT.rerolls]
    assert first_roll.sum() == near(1)
    assert first_roll["yacht"] == near(1 / 1296)
    for kind_of_decision, chance in per_run.items():
        expected = runs * chance
        # Allow five standard deviations, and a little more for very rare decisions.
        assert abs(times_met[kind_of_decision] - expected) <= 5 * expected**0.5 + 2


@pytest.mark.parametrize("objective", ["win", "score", "reach-15"])
@pytest.mark.parametrize("seed", range(3))
def test_the_frame_of_keep_values_agrees_with_the_options_in_each_state(objective, seed):
    rules = tiny_rules(seed)
    solution = ys.solve(rules, objective)
    frame = solution.keep_values()
    assert frame[frame["best"]]["keep"].tolist() == solution.to_frame()["keep"].tolist()
    for row in frame.sample(40, random_state=0).to_dict("records"):
        # A frame has no total, or the least of several equivalent ones, which may be too low for
        # a real state.
        row["total"] = max(row.get("total", 0), row["score"])
        options = {digits(option.keep): option for option in solution.options(state_of(row, rules))}
        option = options[row["keep"]]
        for name in ("stage_loss", "loss", "win", "success", "mean_score", "cost"):
            assert row[name] == pytest.approx(getattr(option, name), abs=1e-9)


@pytest.mark.parametrize("policy", ["optimal", "reach-20", keep_pairs, wavering])
def test_a_saved_policy_is_the_same_policy(policy, command):
    table = ys.tabulate(policy, SHORT)
    ys.save_policy(table, "p.npz")
    assert ys.load_policy(Path("p.npz")).to_frame().equals(table.to_frame())
    ys.save_rules(SHORT, "short.toml")
    simulated = command(
        "simulate", "p.npz", "--rules=short.toml", "--runs=999", "--seed=1", "--json"
    )
    assert simulated.json["mean_score"] == ys.simulate(table, SHORT, 999, 1).mean_score
    with refused("made for the rules 'guide with targets=4,9 plays=2', not 'guide'"):
        ys.evaluate("p.npz")


def test_a_stored_file_of_format_1_still_loads():
    stored = ys.load_policy(SAMPLES / "policy.npz")
    assert stored.to_frame().equals(ys.tabulate(wavering, SHORT).to_frame())


def test_a_cut_or_corrupted_file_is_refused_unless_its_policy_is_unharmed():
    original = (SAMPLES / "policy.npz").read_bytes()
    expected = ys.evaluate(SAMPLES / "policy.npz", SHORT).mean_score
    rng = random.Random(0)
    refusals = []
    for offset in rng.sample(range(len(original)), 150):
        cut = original[:offset]
        corrupted = bytearray(original)
        corrupted[offset] ^= rng.randrange(1, 256)
        for data in (cut, corrupted):
            Path("p.npz").write_bytes(data)
            try:
                assert ys.evaluate("p.npz", SHORT).mean_score == near(expected)
            except ys.YachtError as error:
                refusals.append(str(error))
    assert len(refusals) > 200
    assert all("p.npz: it is damaged" in refusal for refusal in refusals)


def edit_header(header, **changes):
    return json.dumps(json.loads(str(header)) | changes)


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("header", partial(edit_header, format=2), "[Uu]pgrade"),
        ("header", partial(edit_header, rules={"plays": 2}), "situations"),
        ("header", lambda _: np.array([print], object), "damaged"),
        ("sheets", lambda tables: np.full_like(tables, KEEP_FIVE_SIXES), "an illegal keep"),
        ("sheets", lambda tables: tables + 60_000, "an unknown choice"),
        ("sheet_of", lambda numbers: numbers - 1, "a missing sheet"),
        ("mix_chances", lambda chances: chances / 2, "impossible chances"),
    ],
)
def test_an_edited_file_is_refused(name, change, cause):
    with np.load(SAMPLES / "policy.npz") as arrays:
        np.savez("p.npz", **{**arrays, name: change(arrays[name])})
    with refused(cause):
        ys.load_policy("p.npz")
