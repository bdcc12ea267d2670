"""Decoration added by a chat, a notes app or a spreadsheet never changes what pasted text says."""

from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support import CHRISTMAS, SAMPLES, refused

import yacht_sim as ys

# Ways to decorate each line. `n` counts the lines from 1, and `index` counts them from 0.
QUOTED = ["> {line}", ">> {line}", '"{line}"', "\u201c{line}\u201d", "`{line}`", "**{line}**"]
BULLETED = ["\u2022 {line}", "\u2022{line}", "- {line}", "* {line}", "- [ ] {line}"]
NUMBERED = ["{n}) {line}", "{n}. {line}", "({n}) {line}", "{n}: {line}", "{n}.1 {line}"]
INDEXED = ["{n}\t{line}", "{n} {line}", "{index},{line}", "| {n} | {line} |"]
LABELLED = ["> {n}. {line}", "Play {n}: {line}", "Stage {n}\n{line}", "{line}  # 6 6 6"]
SPACED = ["{line}", "  {line}\xa0", "{line}\n"]
LINE_STYLES = SPACED + QUOTED + BULLETED + NUMBERED + INDEXED + LABELLED

# Ways to wrap the whole text.
FENCES = ["{text}", "```{text}```", "```text\n{text}\n```", "~~~\n{text}\n~~~"]
WRAPPERS = [
    *FENCES,
    '"{text}"',
    "My run today\n{text}",
    "Yacht Roguelike: day 12\n---\n{text}",
    "Dice:\n```{text}\n```",
    "\uc624\ub298\uc758 \uae30\ub85d\n{text}",  # "Today's record", in Korean
    "Dec 25, 2026\n{text}",
]


class Decoration(NamedTuple):
    line_style: str
    wrapper: str
    typed_on_a_phone: bool  # a phone turns "--" into a long dash, and "..." into one character


def write_decorated(lines, decoration):
    """Write the lines to a file with this decoration, and return its path."""
    text = "\n".join(
        decoration.line_style.format(line=line, n=index + 1, index=index)
        for index, line in enumerate(lines)
    )
    if decoration.typed_on_a_phone:
        text = text.replace("--", "\u2014").replace("...", "\u2026")
    Path("pasted.txt").write_text(decoration.wrapper.format(text=text), encoding="utf-8")
    return "pasted.txt"


def with_every_decoration(test):
    """Run `test(decoration, day)` on each style and wrapper alone, and on random combinations."""
    for style in LINE_STYLES:
        test = example(Decoration(style, "{text}", typed_on_a_phone=True), 7)(test)
    for wrapper in WRAPPERS:
        test = example(Decoration("{line}", wrapper, typed_on_a_phone=False), 7)(test)
    decorations = st.builds(
        Decoration, st.sampled_from(LINE_STYLES), st.sampled_from(WRAPPERS), st.booleans()
    )
    days_of_february = st.integers(1, 28)
    return given(decorations, days_of_february)(test)


@with_every_decoration
def test_a_decorated_record_gives_the_same_run(decoration, day):
    run = ys.plan_day(f"2026-02-{day}").run
    play_lines = str(ys.Record(run)).splitlines()[2:]  # without the first line and the rules
    assert ys.load_record(write_decorated(play_lines, decoration)).run == run


@pytest.mark.long
@with_every_decoration
def test_a_decorated_list_of_dice_gives_the_same_dice(decoration, day):
    dice = ys.day_dice(f"2026-02-{day}", 40)
    separator = " " if day % 2 else ""
    rolls = [separator.join(map(str, dice[start : start + 5])) for start in range(0, 40, 5)]
    path = write_decorated(rolls, decoration)
    assert ys.day_dice(CHRISTMAS, 40, path) == dice
    assert ys.load_source(path) == ys.recorded_dice(dice)


@pytest.mark.parametrize("name", ["rules.toml", "source-2.toml"])
@given(st.sampled_from(FENCES), st.sampled_from(["{}", "  {}", "{}\n", "{}  # note", "{}\r"]))
def test_a_decorated_toml_file_loads_the_same(name, fence, line_style):
    load = ys.load_rules if name == "rules.toml" else ys.load_source
    lines = (SAMPLES / name).read_text().splitlines()
    text = "\n".join(line_style.format(line) for line in lines)
    Path(name).write_text(fence.format(text=text))
    assert load(name) == load(SAMPLES / name)


@pytest.mark.parametrize(
    ("pattern", "kept_positions"),
    [("\u2014-5-", (4,)), ("\u20145-", (4,)), ("32\u2014-", (1, 2)), ("3\u20145-", (1, 4))],
)
def test_a_phones_long_dash_in_a_keep_is_read_as_plain_dashes(pattern, kept_positions):
    record = ys.load_record(f"24546 keep none 32554 keep {pattern} \u2026\n")
    assert record.run.keeps[-1] == kept_positions


def test_a_header_may_have_a_bullet_and_a_korean_date():
    record = ys.load_record(
        "My run\n\u2022 date: 2026\ub144 12\uc6d4 25\uc77c\n\u2022 61166 relic 3"
    )
    assert (str(record.date), record.run.total) == (CHRISTMAS, 6)


def test_list_numbers_within_one_line_are_not_dice():
    assert ys.recorded_dice("1) 61166 2) 64226") == ys.recorded_dice("61166 64226")


@pytest.mark.parametrize("text", ["1 2 3 4 5\n2 2 3 4 5\n3 1 1 1 1", "(666) 64 12345", "1 61166"])
def test_dice_that_only_look_numbered_are_dice(text):
    every_digit = [int(character) for character in text if character.isdigit()]
    assert ys.recorded_dice(text) == ys.recorded_dice(every_digit)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 6 1 1 6 6\n2 6 4 2 2 6", "dice or the lines' numbers"),
        ("1 2 3\n2 5 6\n3 1 1", "dice or the lines' numbers"),
        ("3.3.4.5.6", "'.' in"),
        ("61166\nand then\n64226", "'a' in"),
    ],
)
def test_text_that_may_or_may_not_be_dice_is_refused(text, message):
    with refused(message):
        ys.recorded_dice(text)


@pytest.mark.parametrize("line", ["first 61166 relic 2", "6ll66", "keep 666"])
def test_a_faulty_first_play_is_not_taken_for_a_title(line):
    with refused("line 1"):
        ys.load_record(f"{line}\n12356\n")
