"""The calibration's kernels against the plain recipes."""

import datetime as dt
import random

import numpy as np
import pytest

from yacht_sim.daily.calibration import sifting, state_kernels, states
from yacht_sim.daily.calibration.sifting import Dealer, probe_of
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import TEXT_HASHES
from yacht_sim.daily.recipes.layout import Address
from yacht_sim.daily.recipes.recipe import Recipe, face_mappings
from yacht_sim.daily.recipes.steps import CUTS, SCRAMBLES, Step

CHANCE = random.Random(1)
WORDS = [CHANCE.randrange(low, high) for low, high in [(-(2**31), 2**32), (1, 2**41)] * 150]
DEALERS = [Dealer(name, face) for name in GENERATORS for face in face_mappings(name)[:2]]
HEADS = ["", "2026-12-25", "yacht:2027-1-5", "요트 🎲 20261225" * 3]
TAILS = ["", ":1", "-stage3-play0", "|"]


def outputs_of(recipe, count):
    return recipe.outputs(dt.date.min, (((), count),))


def check_sift(shape, dealer, slips=0):
    faces = {0: 3, 1: 1, 4: 6}
    dealt = [
        recipe.faces(outputs_of(recipe, 5))
        for word in WORDS
        for recipe in [Recipe(None, "none", *dealer, number=word, steps=shape)]
    ]
    for draws in [0], [1, 4], [0, 1, 4]:
        misses = [sum(dice[draw] != faces[draw] for draw in draws) for dice in dealt]
        probe = probe_of((Address((), draw), faces[draw]) for draw in draws)
        found = sifting.dealing(np.array([WORDS]), shape, dealer, probe, slips)
        assert found.tolist() == [n for n, missed in enumerate(misses) if missed <= slips]


@pytest.mark.parametrize("dealer", DEALERS, ids="-".join(["{0.generator}", "{0.face}"]).format)
def test_the_sift_kernel_deals_as_each_generator_does(dealer):
    check_sift((), dealer)
    check_sift((Step("signed"),), dealer._replace(skip=2), slips=1)


@pytest.mark.parametrize(
    "step",
    [*map(Step, [*SCRAMBLES, *CUTS]), *(Step(n, 2**31 + 7) for n in ("add", "xor", "mod"))],
    ids=str,
)
def test_the_sift_kernel_takes_each_step(step):
    check_sift((step,), Dealer("lcg-9301"))


def test_each_word_is_tried_with_each_constant_or_just_with_its_pair():
    words, constants = np.array([WORDS]), np.array([range(1000, 1300)])
    shapes, dealers = ((Step("add", sifting.OWN),),), (Dealer("mulberry32"),)
    a_six = probe_of([(Address((), 0), 6)])

    def sixes(seeds):
        recipes = (Recipe(None, "none", "mulberry32", number=seed) for seed in seeds)
        return [n for n, one in enumerate(recipes) if one.faces(outputs_of(one, 1))[0] == 6]

    crossed = sifting.sift(words, shapes, dealers, a_six, own=constants[:, :8])  # three blocks
    assert crossed[:, 0].tolist() == sixes(word + k for k in range(1000, 1008) for word in WORDS)
    pairs = np.zeros((len(WORDS), 2), np.int64)
    paired = sifting.sift(words, shapes, dealers, a_six, own=constants, pairs=pairs)
    assert paired[:, 0].tolist() == sixes((words + constants)[0].tolist())


@pytest.mark.parametrize(
    ("name", "factor", "added"), [("lcg-9301", 9301, 49297), ("lcg-16807", 16807, 0)]
)
def test_a_state_that_divides_exactly_leaves_no_remainder(name, factor, added):
    modulus = GENERATORS[name].modulus
    seeds = np.arange(-added * pow(factor, -1, modulus) % modulus - 9 * modulus, 2**36, modulus)
    a_one = probe_of([(Address((), 0), 1)])
    assert len(sifting.dealing(seeds[None], (), Dealer(name), a_one)) == len(seeds)


@pytest.mark.parametrize("name", TEXT_HASHES)
def test_the_hash_kernel_hashes_as_each_hash_does(name):
    heads = [*HEADS, *map(str, range(600))]  # more than one block
    words = sifting.hashed(name, sifting.text_table(heads), sifting.text_table(TAILS))
    assert words.tolist() == [TEXT_HASHES[name](a + b, None) for b in TAILS for a in heads]


def test_the_kernel_packs_seedrandoms_faces():
    words = sifting.hashed("text", sifting.text_table(HEADS[1:]), sifting.text_table(TAILS))
    for word, text in zip(words, [a + b for b in TAILS for a in HEADS[1:]], strict=True):
        faces = (GENERATORS["seedrandom"].values(text, 12) * 6).astype(int).tolist()
        assert [word >> 3 * n & 7 for n in range(12)] == faces


@pytest.mark.parametrize("dealer", states.SEARCHED, ids=str)
def test_each_sieve_keeps_just_the_states_that_the_plain_generator_keeps(dealer):
    name, face, _ = dealer
    space, ranges = states._SPACES[name], states._face_ranges(name, face)
    recipe = Recipe(None, generator=name, face=face, number=123_456_789)
    values = outputs_of(recipe, 40_000)
    faces = recipe.faces(values)
    if space.stride:
        numbers = range(recipe.number + space.stride, 2**64, space.stride)[: 2**15]
        found = states._sieve(state_kernels.sieve_counter, space, numbers, ranges[faces[:5] - 1], 1)
        alike = [n for n in range(2**15) if (faces[n : n + 5] == faces[:5]).all()]
        assert found.tolist() == [numbers[n] % 2**32 for n in alike]
        return
    following = values[:-1].astype(np.uint32)
    state_kernels.advance(space.step, following)
    assert (following == values[1:]).all()
    for start in range(50):
        numbers, wanted = range(int(values[start]), 2**32)[:1], faces[start + 1 : start + 5]
        for dice, count in ((wanted, 1), (np.r_[wanted[:3], wanted[3] % 6 + 1], 0)):
            found = states._sieve(state_kernels.sieve_chain, space, numbers, ranges[dice - 1], 1)
            assert len(found) == count
    assert values.max() < GENERATORS[name].modulus
