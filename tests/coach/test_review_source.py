"""A record that names no rules goes by those of the source that it is given with."""

from pathlib import Path

import pytest
from support import CHRISTMAS

import yacht_sim as ys
from yacht_sim.game.rules import under_rules

TYPED = f"date: {CHRISTMAS}\n61166\n"


@pytest.fixture(autouse=True)
def files():
    Path("site.toml").write_text('rules = "no-relics"\n[recipe]\n')
    Path("run.txt").write_text(TYPED)


@pytest.mark.parametrize(
    "words", [("review",), ("review", "--foresight"), ("today", "--record")], ids=" ".join
)
@pytest.mark.parametrize(
    ("header", "flags", "expected"),
    [
        ("", (), "no-relics"),
        ("", ("--rules", "one-each"), "one-each"),
        ("rules: guide\n", (), "guide"),
    ],
)
def test_the_sources_rules_come_last(command, words, header, flags, expected):
    Path("run.txt").write_text(header + TYPED)
    printed = command(*words, "run.txt", "--source", "site.toml", *flags)
    assert f"{under_rules(expected)}:" in printed.words, printed.err


def test_the_usual_source_counts_too(monkeypatch):
    monkeypatch.setenv("YACHT_SIM_SOURCE", "site.toml")
    assert ys.review("run.txt").record.run.rules.name == "no-relics"


def test_a_game_is_resumed_under_its_sources_rules():
    Path("run.txt").write_text(f"source: {Path('site.toml').resolve()}\n{TYPED}")
    assert ys.play(source="site.toml", record="run.txt").run.rules.name == "no-relics"
