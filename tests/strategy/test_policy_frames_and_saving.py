"""Policies as frames and files."""

import json
import random
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from support import SAMPLES, keep_pairs, near, refused, tiny_rules

import yacht_sim as ys

SHORT = ys.Rules(targets=[4, 9], plays=2)
MOMENT = ("stage", "score", "plays_left", "rerolls_left", "relics", "total")


def wavering(state):
    return {state.dice: 0.25, state.dice[: state.total % 5]: 0.75}


def state_of(row, rules):
    return ys.make_state(row["dice"], rules, **{name: row[name] for name in MOMENT if name in row})


def digits(faces):
    return "".join(map(str, faces))


def test_a_frame_has_a_row_for_each_decision():
    frame = ys.tabulate(keep_pairs).to_frame()
    assert len(frame) == 58_464
    for row in frame.sample(300, random_state=0).to_dict("records"):
        state = state_of(row, "guide")
        marked = [row[f"die_{p}"] for p in range(1, 6) if row[f"keep_{p}"]]
        assert digits(marked) == row["keep"] == digits(keep_pairs(state))
        assert all(row[n] == getattr(state, n) for n in ("hand", "points", "needed", "multiplier"))


def test_a_mix_has_a_row_for_each_keep():
    frame = ys.tabulate(wavering, SHORT).to_frame()
    assert set(frame.groupby([*MOMENT, "dice"])["chance"].agg(tuple)) == {(0.75, 0.25)}


@pytest.mark.parametrize("policy", [keep_pairs, wavering])
def test_a_frame_tells_how_often_the_engine_meets_each_decision(policy):
    from yacht_sim.game.engine import play_run
    from yacht_sim.simulation.dealer import dealer_for

    met, runs = Counter(), 3000

    def counting(s):
        met[s.stage, s.plays_left, s.rerolls_left, s.hand] += 1
        return policy(s)

    for number in range(runs):
        play_run(counting, dealer_for(1, number), SHORT)
    frame = ys.tabulate(policy, SHORT).to_frame()
    kinds = frame.groupby(["stage", "plays_left", "rerolls_left", "hand"])["per_run"].sum()
    assert kinds[1, SHORT.plays, 2].sum() == near(1)
    assert kinds[1, SHORT.plays, 2, "yacht"] == near(1 / 1296)
    for kind, per_run in kinds.items():
        assert abs(met[kind] - runs * per_run) <= 5 * (runs * per_run) ** 0.5 + 2


@pytest.mark.parametrize("objective", ["win", "score", "reach-15"])
@pytest.mark.parametrize("seed", range(3))
def test_keep_values_are_the_options(objective, seed):
    rules = tiny_rules(seed)
    best = ys.solve(rules, objective)
    frame = best.keep_values()
    assert frame[frame["best"]]["keep"].tolist() == best.to_frame()["keep"].tolist()
    for row in frame.sample(40, random_state=0).to_dict("records"):
        row["total"] = max(row.get("total", 0), row["score"])
        option = next(
            o for o in best.options(state_of(row, rules)) if digits(o.keep) == row["keep"]
        )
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


def test_a_policy_file_of_format_1():
    assert (
        ys.load_policy(SAMPLES / "policy.npz")
        .to_frame()
        .equals(ys.tabulate(wavering, SHORT).to_frame())
    )


def test_a_cut_or_corrupted_file_is_refused_or_unharmed():
    whole, chance = (SAMPLES / "policy.npz").read_bytes(), random.Random(0)
    expected, refusals = ys.evaluate(SAMPLES / "policy.npz", SHORT).mean_score, []
    for at in chance.sample(range(len(whole)), 150):
        flipped = whole[:at] + bytes([whole[at] ^ chance.randrange(1, 256)]) + whole[at + 1 :]
        for data in (whole[:at], flipped):
            Path("p.npz").write_bytes(data)
            try:
                assert ys.evaluate("p.npz", SHORT).mean_score == near(expected)
            except ys.YachtError as error:
                refusals.append(str(error))
    assert len(refusals) > 200
    assert all("p.npz: it is damaged" in refusal for refusal in refusals)


def reheaded(header, **changes):
    return json.dumps(json.loads(str(header)) | changes)


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("header", partial(reheaded, format=2), "[Uu]pgrade"),
        ("header", partial(reheaded, rules={"plays": 2}), "situations"),
        ("header", lambda _: np.array([print], object), "damaged"),
        ("sheets", lambda sheets: sheets * 0 + 461, "an illegal keep"),
        ("sheets", lambda sheets: sheets + 60_000, "an unknown choice"),
        ("sheet_of", lambda numbers: numbers - 1, "a missing sheet"),
        ("mix_chances", lambda chances: chances / 2, "impossible chances"),
    ],
)
def test_an_edited_file_is_refused(name, change, cause):
    with np.load(SAMPLES / "policy.npz") as arrays:
        np.savez("p.npz", **{**arrays, name: change(arrays[name])})
    with refused(cause):
        ys.load_policy("p.npz")
