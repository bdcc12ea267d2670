"""The compiled kernels must give the same hashes and dice as the plain Python recipes."""

import datetime as dt
import random

import numpy as np
import pytest

from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import TEXT_HASHES
from yacht_sim.daily.recipes.layout import Address
from yacht_sim.daily.recipes.recipe import Recipe, face_mappings
from yacht_sim.daily.recipes.steps import RANGE_STEPS, SCRAMBLE_STEPS, Step
from yacht_sim.daily.seed_search.hash_kernels import hash_texts, text_table
from yacht_sim.daily.seed_search.seed_kernels import (
    PLACEHOLDER,
    GeneratorConfig,
    TargetDice,
    matching_combinations,
    matching_seeds,
    opening_dice,
)
from yacht_sim.daily.seed_search.state_scan import matching_states

pytestmark = pytest.mark.bounds

RANDOM = random.Random(1)
NARROW_HASHES = [RANDOM.randrange(-(2**31), 2**32) for _ in range(150)]
HASHES = NARROW_HASHES + [RANDOM.randrange(1, 2**41) for _ in range(150)]

MULBERRY32 = GeneratorConfig("mulberry32")
CONFIGS = [GeneratorConfig(name, face) for name in GENERATORS for face in face_mappings(name)[:2]]
SCANNED = [config for config in CONFIGS if GENERATORS[config.generator].fully_searched]
WITH_A_STRIDE = [config for config in SCANNED if GENERATORS[config.generator].stride]
WITHOUT_A_STRIDE = [config for config in SCANNED if config not in WITH_A_STRIDE]
STEPS = [Step(name) for name in (*SCRAMBLE_STEPS, *RANGE_STEPS)]
STEPS += [Step(name, 2**31 + 7) for name in ("add", "xor", "mod")]

HEADS = ["2026-12-25", "yacht:2027-1-5", "요트 🎲 20261225" * 3]
TAILS = ["", ":1", "-stage3-play0", "|"]
SEED = 123_456_789


def config_id(config):
    return f"{config.generator}-{config.face}"


def roll_in_python(config, seed, count, steps=()):
    recipe = Recipe(None, "none", *config, number=seed, steps=steps)
    return recipe.stream_faces(dt.date.min, (((), count),))


def assert_kernel_matches_python(steps, config, max_wrong=0):
    rolls = [roll_in_python(config, number, 5, steps) for number in HASHES]
    for faces_by_draw in ({0: 3}, {1: 1, 4: 6}, {0: 3, 1: 1, 4: 6}):
        wanted = faces_by_draw.items()
        target = TargetDice.from_faces((Address((), draw), face) for draw, face in wanted)
        wrong_counts = [sum(roll[draw] != face for draw, face in wanted) for roll in rolls]
        # An LCG takes a quicker path when no hash is wide, so the narrow ones are tried alone too.
        for hashes in (HASHES, NARROW_HASHES):
            expected = [index for index in range(len(hashes)) if wrong_counts[index] <= max_wrong]
            matches = matching_seeds(np.array([hashes]), steps, config, target, max_wrong)
            assert matches.tolist() == expected


@pytest.mark.parametrize("config", CONFIGS, ids=config_id)
def test_the_kernel_rolls_the_same_dice_as_each_generator(config):
    assert_kernel_matches_python((), config)
    assert_kernel_matches_python((Step("signed"),), config._replace(skip=2), max_wrong=1)


@pytest.mark.parametrize("step", STEPS, ids=str)
def test_the_kernel_makes_the_same_seeds_as_each_step(step):
    assert_kernel_matches_python((step,), GeneratorConfig("lcg-9301"))


def indices_that_roll_a_six(seeds):
    return [i for i, seed in enumerate(seeds) if roll_in_python(MULBERRY32, seed, 1) == (6,)]


def add_constants_and_match_a_six(constants, **options):
    step_choices = ((Step("add", PLACEHOLDER),),)
    hashes, constants = np.array([HASHES]), np.array([constants])
    target = opening_dice((6,))
    return matching_combinations(hashes, constants, step_choices, (MULBERRY32,), target, **options)


def test_each_hash_is_tried_with_each_constant():
    constants = range(1000, 1008)  # With 300 hashes, this fills more than two blocks.
    matches = add_constants_and_match_a_six(constants)
    seeds = [number + constant for constant in constants for number in HASHES]
    flat_indices = matches.constant * len(HASHES) + matches.hash
    assert flat_indices.tolist() == indices_that_roll_a_six(seeds)


def test_a_paired_hash_is_tried_only_with_its_own_constant():
    constants = range(1000, 1000 + len(HASHES))
    matches = add_constants_and_match_a_six(constants, paired=np.zeros((len(HASHES), 2), np.int64))
    seeds = [number + constant for number, constant in zip(HASHES, constants, strict=True)]
    assert matches.hash.tolist() == indices_that_roll_a_six(seeds)


@pytest.mark.parametrize(
    ("name", "factor", "increment"), [("lcg-9301", 9301, 49297), ("lcg-16807", 16807, 0)]
)
def test_an_lcg_whose_product_is_a_multiple_of_its_modulus_rolls_a_one(name, factor, increment):
    """The kernel divides in floating point, where rounding could give the modulus and not 0."""
    modulus = GENERATORS[name].modulus
    seed_that_gives_0 = -increment * pow(factor, -1, modulus) % modulus
    seeds = np.arange(seed_that_gives_0 - 9 * modulus, 2**36, modulus)
    matches = matching_seeds(seeds[None], (), GeneratorConfig(name), opening_dice((1,)))
    assert len(matches) == len(seeds)


@pytest.mark.parametrize("name", TEXT_HASHES)
def test_the_kernel_gives_the_same_result_as_each_hash(name):
    heads = ["", *HEADS, *map(str, range(600))]  # This is more than one block.
    hashes = hash_texts(name, text_table(heads), text_table(TAILS))
    assert hashes.tolist() == [TEXT_HASHES[name](head + tail) for tail in TAILS for head in heads]


def test_an_unhashed_text_gives_seedrandoms_first_twelve_faces():
    packed = hash_texts("text", text_table(HEADS), text_table(TAILS))
    texts = [head + tail for tail in TAILS for head in HEADS]
    for number, text in zip(packed, texts, strict=True):
        faces = (GENERATORS["seedrandom"].first_outputs(text, 12) * 6).astype(int).tolist()
        assert [(number >> (3 * die)) & 7 for die in range(12)] == faces


@pytest.mark.parametrize("config", WITH_A_STRIDE, ids=config_id)
def test_a_scan_finds_every_place_in_a_stream_where_a_roll_recurs(config):
    stride, count = GENERATORS[config.generator].stride, 30_000
    faces = np.array(roll_in_python(config, SEED, count + 4))
    rolls = np.lib.stride_tricks.sliding_window_view(faces, 5)
    recurrences = np.flatnonzero((rolls == rolls[0]).all(axis=1)).tolist()
    states = range(SEED + stride, 2**64, stride)[:count]
    matches = matching_states(config, states, config.face_ranges()[rolls[0] - 1], workers=1)
    assert matches.tolist() == [states[index] % 2**32 for index in recurrences]


@pytest.mark.parametrize("config", WITHOUT_A_STRIDE, ids=config_id)
def test_a_scan_keeps_an_output_only_if_the_right_dice_follow_it(config):
    outputs = GENERATORS[config.generator].first_outputs(SEED, 51).astype(int).tolist()
    faces = np.array(roll_in_python(config, SEED, 55))
    face_ranges = config.face_ranges()

    def is_kept(output, ranges):
        return len(matching_states(config, range(output, output + 1), ranges, workers=1)) == 1

    for index, output in enumerate(outputs[:50]):
        next_faces = faces[index + 1 : index + 5]
        last_face_wrong = np.append(next_faces[:3], next_faces[3] % 6 + 1)
        assert is_kept(output, np.array([[outputs[index + 1], 1]]))
        assert is_kept(output, face_ranges[next_faces - 1])
        assert not is_kept(output, face_ranges[last_face_wrong - 1])
