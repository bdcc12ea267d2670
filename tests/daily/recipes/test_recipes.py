"""Recipes deal exactly the dice that JavaScript would, and bad source files are refused.

Some tests compare with numbers that were recorded from Node. Where Node is installed, others run
the stand-in game in tests/game.js and compare with what it deals.
"""

import datetime as dt
from itertools import product
from pathlib import Path

import pytest
from javascript import needs_node, run_in_node
from support import CHRISTMAS, KNOWN, refused

import yacht_sim as ys
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import UNCUT_VARIANTS
from yacht_sim.daily.recipes.recipe import Recipe, face_mappings
from yacht_sim.daily.recipes.recipe_table import read_recipe
from yacht_sim.daily.recipes.spellings import Spelling

HASHES_OF_A_NUMBER = {"none", "times2654435761", "times2654435761-lossy"}


def as_digits(faces):
    return "".join(str(face) for face in faces)


def first_dice(recipe, date, count):
    """Return the first dice of a recipe that never reseeds, as a string of digits."""
    only_stream = ((), count)  # its key is empty
    return as_digits(recipe.stream_faces(dt.date.fromisoformat(date), (only_stream,)))


@pytest.mark.parametrize(("date", "expected"), KNOWN["days"].items())
def test_the_default_recipe_deals_the_known_days(date, expected):
    assert Recipe().seed(dt.date.fromisoformat(date)) == expected["seed"]
    assert as_digits(ys.day_dice(date)) == expected["first_dice"]
    assert list(ys.plan_day(date).run.relics) == expected["relics"]


@pytest.mark.parametrize(
    ("recipe", "seed", "dice"),
    [
        (Recipe(), 2183670930, "6264133616"),
        (Recipe(hash="fnv1a-lossy"), 1572001402, "1511453352"),
        (Recipe(hash="times31"), 1161665765, "1565465464"),
        (read_recipe({"date": "YYYYMMDD", "hash": "none"}), 20260115, "3521463222"),
    ],
)
def test_seeds_and_dice_match_those_recorded_from_node(recipe, seed, dice):
    assert recipe.seed(dt.date(2026, 1, 15)) == seed
    assert first_dice(recipe, "2026-01-15", 10) == dice


def test_a_lossy_generator_drops_the_low_bits_that_javascript_drops():
    assert GENERATORS["lcg-1103515245"].first_outputs(20260115, 2)[1] == 654031177
    assert GENERATORS["lcg-1103515245-lossy"].first_outputs(20260115, 2)[1] == 654031104


def test_seedrandom_gives_the_librarys_draws_for_a_text_seed():
    draws = GENERATORS["seedrandom"].first_outputs("hello.", 2).tolist()
    assert draws == [0.9282578795792454, 0.3752569768646784]


def test_a_date_made_by_arithmetic_has_no_leading_zero():
    date = dt.date(2027, 3, 5)
    assert Spelling("MMDDYYYY as a number").spell(date) == "3052027"
    assert Spelling("DDMM0YYYY as a number").spell(date) == "5022027"


def recipes_for_each_hash(spellings, hashes):
    """Yield a recipe table for each hash with each spelling of the date that it accepts."""
    for spelling, hash_name in product(spellings, hashes):
        is_number = read_recipe({"date": spelling}).date.numeric
        if is_number or hash_name not in HASHES_OF_A_NUMBER:
            yield {"date": spelling, "hash": hash_name}
    yield {"hash": "xmur3", "generator": "sfc32"}
    yield {"hash": "xmur3", "prefix": "요트 🎲"}  # JavaScript hashes the die as two code units


def recipes_for_each_generator(generators):
    """Yield a recipe table for each generator, with a hashed seed and with an unhashed one."""
    for generator in generators:
        floor_and_modulo = face_mappings(generator)[:2]
        for face in floor_and_modulo:
            common = {"generator": generator, "face": face, "skip": 2}
            yield common | {"date": "YYYY-MM-DD", "hash": "fnv1a"}
            yield common | {"date": "YYYYMMDD", "hash": "none"}


def recipes_for_each_uncut_hash():
    """Yield recipe tables in which a hash's sign or its bits beyond 32 affect the dice."""
    for hash_name, prefix in product(UNCUT_VARIANTS.values(), ("", "yacht:", "daily-dice-")):
        common = {"hash": hash_name, "prefix": prefix}
        yield common | {"steps": ["magnitude", "unsigned"], "generator": "mulberry32"}
        # The sine generator counts up from its seed. A lossy hash can pass 2**53, and beyond that
        # a double cannot count in ones.
        if "lossy" not in hash_name:
            yield common | {"steps": [], "generator": "sine"}


@needs_node
def test_every_spelling_hash_and_generator_deals_what_javascript_deals():
    [names] = run_in_node({"list": True})
    tables = [
        *recipes_for_each_hash(names["spellings"], names["hashes"]),
        *recipes_for_each_generator(names["generators"]),
        *recipes_for_each_uncut_hash(),
    ]
    cases = list(product(tables, (CHRISTMAS, "2028-02-29", "2031-01-05")))
    # The stand-in game uses "date" for the day itself, and "spelling" for how it is written.
    jobs = [
        table | {"spelling": table.get("date"), "date": date, "count": 400} for table, date in cases
    ]
    for (table, date), expected in zip(cases, run_in_node(*jobs), strict=True):
        assert first_dice(read_recipe(table), date, 400) == expected, table


@needs_node
def test_the_default_recipe_matches_javascript_for_four_years():
    dates = [str(dt.date(2026, 1, 1) + dt.timedelta(days)) for days in range(4 * 365 + 1)]
    expected = run_in_node(*({"date": date, "count": 20} for date in dates))
    assert [as_digits(ys.day_dice(date, 20)) for date in dates] == expected


def test_an_environment_variable_sets_the_default_source(monkeypatch):
    Path("seen.txt").write_text("12345 6  # the first roll, and one more")
    monkeypatch.setenv("YACHT_SIM_SOURCE", "seen.txt")
    assert ys.day_dice(CHRISTMAS) == (1, 2, 3, 4, 5, 6)
    assert ys.day_dice(CHRISTMAS, 2, "default") == (6, 1)  # a named source overrules it

    monkeypatch.setenv("YACHT_SIM_SOURCE", "gone.toml")
    with refused("YACHT_SIM_SOURCE: cannot read gone.toml"):
        ys.day_dice()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[recipe]\ngenerator = 'mulbery32'", "Did you mean 'mulberry32'"),
        ("[recipe]\nhash = 'none'", "needs a numeric date"),
        ("[recipe]\nsalt = 1", "unknown recipe setting 'salt'"),
        ("[recipe]\n[draws]\nrelics = 'fixed-order'", "go together"),
        ("[days.2026-12-25]\ndice = '123'", "at least the first five"),
        ("[days.2026-12-24]\ndice = '12345'", "knows only 2026-12-24"),
        ("[recipe]\nsteps = ['add']", "the number after 'add'"),
        ("[recipe]\nfactors = [7]", "one step that mixes them in"),
        ("[recipe]\nlabels = [':', ':']", "needs a label or a factor"),
        ("[recipe]\n[draws]\nrelics = 'next-seed'", "needs counters"),
        ("[[evidence]]\ndice = '12345'", "evidence 1: it needs a date"),
        ("format = 1", "no dice"),
        ("format = 9", "Upgrade"),
    ],
)
def test_a_bad_source_file_is_refused(text, message):
    Path("source.toml").write_text(text)
    with refused(message):
        ys.day_dice(CHRISTMAS, source="source.toml")
