"""Recipes, bit for bit: fixed vectors always, and live JavaScript where there is Node."""

import datetime as dt
from itertools import product
from pathlib import Path

import pytest
from javascript import in_node, needs_node
from support import CHRISTMAS, KNOWN, refused

import yacht_sim as ys
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import UNCUT
from yacht_sim.daily.recipes.recipe import Recipe, face_mappings
from yacht_sim.daily.recipes.recipe_table import read_recipe
from yacht_sim.daily.recipes.spellings import Spelling


def dealt(recipe, date, count):
    outputs = recipe.outputs(dt.date.fromisoformat(date), (((), count),))
    return "".join(map(str, recipe.faces(outputs)))


@pytest.mark.parametrize(("date", "day"), KNOWN["days"].items())
def test_the_default_recipe_deals_the_known_days(date, day):
    assert Recipe().seed(dt.date.fromisoformat(date)) == day["seed"]
    assert "".join(map(str, ys.day_dice(date))) == day["first_dice"]
    assert list(ys.plan_day(date).run.relics) == day["relics"]


@pytest.mark.parametrize(
    ("recipe", "seed", "dice"),
    [
        (Recipe(), 2183670930, "6264133616"),
        (Recipe(hash="fnv1a-lossy"), 1572001402, "1511453352"),
        (Recipe(hash="times31"), 1161665765, "1565465464"),
        (read_recipe({"date": "YYYYMMDD", "hash": "none"}), 20260115, "3521463222"),
    ],
)
def test_vectors_from_node(recipe, seed, dice):
    assert (recipe.seed(dt.date(2026, 1, 15)), dealt(recipe, "2026-01-15", 10)) == (seed, dice)


def test_lost_bits_and_seedrandom():
    assert GENERATORS["lcg-1103515245-lossy"].values(20260115, 2)[1] == 654031104
    assert GENERATORS["lcg-1103515245"].values(20260115, 2)[1] == 654031177
    hello = GENERATORS["seedrandom"].values("hello.", 2).tolist()
    assert hello == [0.9282578795792454, 0.3752569768646784]


@needs_node
def test_every_part_deals_what_javascript_deals():
    [names] = in_node({"list": True})
    numeric = {"none", "times2654435761", "times2654435761-lossy"}
    tables = [
        {"date": spelling, "hash": name}
        for spelling, name in product(names["spellings"], names["hashes"])
        if name not in numeric or read_recipe({"date": spelling}).date.numeric
    ] + [
        {"date": spelling, "hash": hashing, "generator": name, "face": face, "skip": 2}
        for name in names["generators"]
        for face in face_mappings(name)[:2]
        for spelling, hashing in (("YYYY-MM-DD", "fnv1a"), ("YYYYMMDD", "none"))
    ]
    tables += [{"hash": "xmur3", "generator": "sfc32"}, {"prefix": "요트 🎲", "hash": "xmur3"}]
    tables += [
        {"hash": name, "prefix": prefix, "steps": steps, "generator": generator}
        for name, prefix in product(UNCUT.values(), ("", "yacht:", "daily-dice-"))
        for steps, generator in ((["magnitude", "unsigned"], "mulberry32"), ([], "sine"))
        if steps or "lossy" not in name  # past 2**53 a double cannot count on
    ]
    cases = list(product(tables, (CHRISTMAS, "2028-02-29", "2031-01-05")))
    jobs = [t | {"spelling": t.get("date"), "date": date, "count": 400} for t, date in cases]
    for (table, date), dice in zip(cases, in_node(*jobs), strict=True):
        assert dealt(read_recipe(table), date, 400) == dice, table


@needs_node
def test_the_default_recipe_for_four_years():
    dates = [str(dt.date(2026, 1, 1) + dt.timedelta(days)) for days in range(1461)]
    ours = ["".join(map(str, ys.day_dice(date, 20))) for date in dates]
    assert ours == in_node(*({"date": date, "count": 20} for date in dates))


def test_the_variable_names_the_default_source(monkeypatch):
    Path("seen.txt").write_text("12345 6  # the first roll, and one more")
    monkeypatch.setenv("YACHT_SIM_SOURCE", "seen.txt")
    assert ys.day_dice(CHRISTMAS) == (1, 2, 3, 4, 5, 6)
    assert ys.day_dice(CHRISTMAS, 2, "default") == (6, 1)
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
def test_bad_sources_are_refused(text, message):
    Path("source.toml").write_text(text)
    with refused(message):
        ys.day_dice(CHRISTMAS, source="source.toml")


def test_a_date_made_by_arithmetic_has_no_zero_in_front():
    date = dt.date(2027, 3, 5)
    spelt = [Spelling(f"{form} as a number").spell(date) for form in ("MMDDYYYY", "DDMM0YYYY")]
    assert spelt == ["3052027", "5022027"]
