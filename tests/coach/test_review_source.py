"""A record that names no rules is read under the rules of the source that is given with it."""

from pathlib import Path

import pytest
from support import CHRISTMAS

import yacht_sim as ys
from yacht_sim.game.rules import under_rules

RECORD = f"date: {CHRISTMAS}\n61166\n"


@pytest.fixture(autouse=True)
def write_source_and_record():
    Path("site.toml").write_text('rules = "no-relics"\n[recipe]\n')
    Path("run.txt").write_text(RECORD)


@pytest.mark.parametrize(
    "arguments", [("review",), ("review", "--foresight"), ("today", "--record")], ids=" ".join
)
@pytest.mark.parametrize(
    ("header", "options", "expected_rules"),
    [
        ("", (), "no-relics"),
        ("", ("--rules", "one-each"), "one-each"),
        ("rules: guide\n", (), "guide"),
    ],
)
def test_the_sources_rules_apply_unless_an_option_or_the_record_names_others(
    command, arguments, header, options, expected_rules
):
    Path("run.txt").write_text(header + RECORD)
    printed = command(*arguments, "run.txt", "--source", "site.toml", *options)
    assert f"{under_rules(expected_rules)}:" in printed.words, printed.err


def test_a_source_named_by_the_environment_gives_its_rules_too(monkeypatch):
    monkeypatch.setenv("YACHT_SIM_SOURCE", "site.toml")
    assert ys.review("run.txt").record.run.rules.name == "no-relics"


def test_a_game_is_resumed_under_its_sources_rules():
    Path("run.txt").write_text(f"source: {Path('site.toml').resolve()}\n{RECORD}")
    assert ys.play(source="site.toml", record="run.txt").run.rules.name == "no-relics"
