"""The calibration's kernels against the plain recipes."""

import datetime as dt
import random

import numpy as np
import pytest

from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import TEXT_HASHES
from yacht_sim.daily.recipes.layout import Address
from yacht_sim.daily.recipes.recipe import Recipe, face_mappings
from yacht_sim.daily.recipes.steps import CUTS, SCRAMBLES, Step
from yacht_sim.daily.seed_search import bulk, states
from yacht_sim.daily.seed_search.bulk import Roller, first_dice, probe_of

pytestmark = pytest.mark.bounds

CHANCE = random.Random(1)
HASHES = [CHANCE.randrange(low, high) for low, high in [(-(2**31), 2**32), (1, 2**41)] * 150]
ROLLERS = [Roller(name, face) for name in GENERATORS for face in face_mappings(name)[:2]]
SCANNED = [roller for roller in ROLLERS if GENERATORS[roller.generator].scanned]
HEADS = ["", "2026-12-25", "yacht:2027-1-5", "요트 🎲 20261225" * 3]
TAILS = ["", ":1", "-stage3-play0", "|"]


def named(roller):
    return f"{roller.generator}-{roller.face}"


def plainly(roller, seed, count, steps=()):
    return Recipe(None, "none", *roller, number=seed, steps=steps).roll(dt.date.min, (((), count),))


def check_tries(steps, roller, slips=0):
    faces = {0: 3, 1: 1, 4: 6}
    for hashes in HASHES, HASHES[::2]:  # with none that is wide, an LCG takes a quicker way
        dealt = [plainly(roller, number, 5, steps) for number in hashes]
        for draws in [0], [1, 4], [0, 1, 4]:
            misses = [sum(dice[draw] != faces[draw] for draw in draws) for dice in dealt]
            probe = probe_of((Address((), draw), faces[draw]) for draw in draws)
            found = bulk.dealing(np.array([hashes]), steps, roller, probe, slips)
            assert found.tolist() == [n for n, missed in enumerate(misses) if missed <= slips]


@pytest.mark.parametrize("roller", ROLLERS, ids=named)
def test_the_kernel_deals_as_each_generator_does(roller):
    check_tries((), roller)
    check_tries((Step("signed"),), roller._replace(skip=2), slips=1)


@pytest.mark.parametrize(
    "step",
    [*map(Step, [*SCRAMBLES, *CUTS]), *(Step(n, 2**31 + 7) for n in ("add", "xor", "mod"))],
    ids=str,
)
def test_the_kernel_takes_each_step(step):
    check_tries((step,), Roller("lcg-9301"))


def test_each_hash_is_tried_with_each_constant_or_just_with_its_own():
    hashes, constants, roller = np.array([HASHES]), np.arange(1000, 1300)[None], ROLLERS[0]
    ways = ((Step("add", bulk.EACH),),), (roller,), first_dice((6,))

    def sixes(seeds):
        return [n for n, seed in enumerate(seeds) if plainly(roller, seed, 1) == (6,)]

    constant, at, *_ = bulk.try_seeds(hashes, constants[:, :8], *ways)  # three blocks
    crossed = (number + k for k in range(1000, 1008) for number in HASHES)
    assert (constant * len(HASHES) + at).tolist() == sixes(crossed)
    only = np.zeros((len(HASHES), 2), np.int64)
    paired = bulk.try_seeds(hashes, constants, *ways, only=only)
    assert paired[1].tolist() == sixes((hashes + constants)[0].tolist())


@pytest.mark.parametrize(
    ("name", "factor", "added"), [("lcg-9301", 9301, 49297), ("lcg-16807", 16807, 0)]
)
def test_a_state_that_divides_exactly_leaves_no_remainder(name, factor, added):
    modulus = GENERATORS[name].modulus
    seeds = np.arange(-added * pow(factor, -1, modulus) % modulus - 9 * modulus, 2**36, modulus)
    assert len(bulk.dealing(seeds[None], (), Roller(name), first_dice((1,)))) == len(seeds)


@pytest.mark.parametrize("name", TEXT_HASHES)
def test_the_hash_kernel_hashes_as_each_hash_does(name):
    heads = [*HEADS, *map(str, range(600))]  # more than one block
    hashes = bulk.hashed(name, bulk.text_table(heads), bulk.text_table(TAILS))
    assert hashes.tolist() == [TEXT_HASHES[name](a + b) for b in TAILS for a in heads]


def test_the_kernel_packs_seedrandoms_faces():
    packed = bulk.hashed("text", bulk.text_table(HEADS[1:]), bulk.text_table(TAILS))
    for number, text in zip(packed, [a + b for b in TAILS for a in HEADS[1:]], strict=True):
        faces = (GENERATORS["seedrandom"].values(text, 12) * 6).astype(int).tolist()
        assert [number >> 3 * n & 7 for n in range(12)] == faces


@pytest.mark.parametrize("roller", SCANNED, ids=named)
def test_a_scan_keeps_just_the_states_that_the_plain_generator_keeps(roller):
    generator, seed = GENERATORS[roller.generator], 123_456_789
    faces, ranges = np.array(plainly(roller, seed, 40_000)), states.face_ranges(roller)
    if stride := generator.stride:
        counts = range(seed + stride, 2**64, stride)[:30_000]
        alike = [n for n in range(len(counts)) if (faces[n : n + 5] == faces[:5]).all()]
        found = states.matching(roller, counts, ranges[faces[:5] - 1], 1)
        assert found.tolist() == [counts[n] % 2**32 for n in alike]
        return
    outputs = generator.values(seed, 51).astype(int).tolist()
    for at, output in enumerate(outputs[:50]):
        state, wanted = range(output, output + 1), faces[at + 1 : at + 5]
        assert len(states.matching(roller, state, np.array([[outputs[at + 1], 1]]), 1)) == 1
        for dice, count in ((wanted, 1), (np.r_[wanted[:3], wanted[3] % 6 + 1], 0)):
            assert len(states.matching(roller, state, ranges[dice - 1], 1)) == count
