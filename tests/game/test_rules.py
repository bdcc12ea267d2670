"""Presets, the names of rules, the relic draws, and reading rules from a TOML file."""

import dataclasses
import pickle
from pathlib import Path

import pytest
from support import PRESETS, refused

import yacht_sim as ys


def load_rules_from_toml(text):
    Path("rules.toml").write_text(text)
    return ys.load_rules("rules.toml")


def test_presets_differ_only_in_their_relics():
    assert [ys.load_rules(name).relics.draw for name in PRESETS] == ["random", "unique", "none"]
    assert [ys.load_rules(name).name for name in PRESETS] == list(PRESETS)
    assert load_rules_from_toml("format = 1") == ys.load_rules() == ys.Rules()


def test_rules_are_frozen_and_survive_pickling():
    rules = ys.Rules(plays=4)
    with pytest.raises(dataclasses.FrozenInstanceError):
        rules.plays = 2
    with pytest.raises(TypeError):
        rules.scores["yacht"] = 1
    unpickled = pickle.loads(pickle.dumps(rules))
    assert unpickled == rules
    assert hash(unpickled) == hash(rules)


def test_changed_rules_are_named_after_the_nearest_preset():
    rules = ys.load_rules("no-relics").replace(plays=4, scores={"Full House": 9})
    assert rules.name == "no-relics with plays=4 scores.full_house=9"
    assert rules.scores["yacht"] == 12


def test_names_are_read_in_any_case_and_spacing():
    text = "Plays = 4\n[Scores]\nFull House = 9\nTWO-PAIR = 4\n[relics]\ndraw = None"
    expected = ys.Rules(plays=4, scores={"full_house": 9, "two_pair": 4}, relics={"draw": "none"})
    assert load_rules_from_toml(text) == expected
    assert ys.load_rules(" No Relics ").name == "no-relics"


def test_each_relic_draw_gives_the_right_chances_for_the_relics_held():
    weighted = {"multipliers": [2, 3, 5], "weights": [1, 1, 2]}
    assert ys.Relics("random", **weighted).chances(held=(5,)) == {2: 0.25, 3: 0.25, 5: 0.5}
    assert ys.Relics("unique", **weighted).chances(held=(5,)) == {2: 0.5, 3: 0.5}
    assert ys.Relics("unique", **weighted).chances(held=(2, 3, 5)) == {}
    assert ys.Relics("cycle", **weighted).chances(held=(2, 2, 3, 5)) == {3: 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rerols = 1", "'rerols'. Did you mean 'rerolls'"),
        ("[scores]\nyatch = 1", "Did you mean 'yacht'"),
        ("[relics]\ndraw = 'uniq'", "Did you mean 'unique'"),
        ("[relics]\nmultipliers = [0, 2]", "multipliers must be a whole number from 1"),
        ("[relics]\nmultipliers = [1.5]", "not 1.5"),
        ("[relics]\nweights = [1]", "one weight for each"),
        ("[relics]\nweights = [0, 0]", "not all 0"),
        ("[relics]\nweights = [nan, 1]", "weights must be numbers"),
        ("plays = 0", "plays must be"),
        ("plays = true", "plays must be"),
        ("plays = 2\nPLAYS = 3", "given twice"),
        ("targets = []", "1 to 50 stages"),
        ("targets = 4", "must be a list"),
        ("small_straight_starts = [4]", "from 1 to 3"),
        ("scores = 3", "expected a table"),
        ("plays = = 3", "not valid TOML"),
        ("format = 2", "Upgrade yacht_sim"),
    ],
)
def test_bad_rules_name_the_file_and_the_cause(text, message):
    with refused(f"^rules.toml: .*{message}"):
        load_rules_from_toml(text)


def test_a_misspelt_preset_and_a_missing_file_get_different_errors():
    with refused("Did you mean 'no-relics'"):
        ys.load_rules("norelic")
    with refused("cannot read missing.toml"):
        ys.load_rules("missing.toml")


@pytest.mark.parametrize("line", ['name = "{}"', "Name='{}' # it's", "name = \u201c{}\u201d"])
def test_a_name_keeps_its_characters_though_the_rest_of_the_file_is_normalised(line):
    name = "10㎡ – Jo\u2019s ½"
    full_width_four = "\uff14"
    text = f"{line.format(name)}\nplays = {full_width_four}"
    Path("rules.toml").write_text(text, encoding="utf-8")
    rules = ys.load_rules("rules.toml")
    assert (rules.name, rules.plays) == (name, 4)

    ys.save_rules(rules, "rules.toml")
    assert ys.load_rules("rules.toml").name == name
