"""Harmless decoration never changes what a record or a list of dice says."""

from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support import CHRISTMAS, SAMPLES, refused

import yacht_sim as ys

LINE_STYLES = [
    *("{line}", "> {line}", ">> {line}", "\u2022 {line}", "\u2022{line}", "- {line}", "* {line}"),
    *("{n}) {line}", "{n}. {line}", "({n}) {line}", "{n}: {line}", "{n}.1 {line}", "> {n}. {line}"),
    *("{n}\t{line}", "{n} {line}", "{zero},{line}", "| {n} | {line} |", "Play {n}: {line}"),
    *('"{line}"', "\u201c{line}\u201d", "`{line}`", "**{line}**", "- [ ] {line}", "  {line}\xa0"),
    *("{line}  # 6 6 6", "Stage {n}\n{line}", "{line}\n"),
]
FRAMES = [
    *("{text}", "```{text}```", "```text\n{text}\n```", "~~~\n{text}\n~~~", '"{text}"'),
    *("My run today\n{text}", "Yacht Roguelike: day 12\n---\n{text}", "Dice:\n```{text}\n```"),
    *("\uc624\ub298\uc758 \uae30\ub85d\n{text}", "Dec 25, 2026\n{text}"),
]
decorations = st.tuples(st.sampled_from(LINE_STYLES), st.sampled_from(FRAMES), st.booleans())


def decorated(lines, style, frame, on_a_phone):
    text = "\n".join(style.format(line=line, n=n + 1, zero=n) for n, line in enumerate(lines))
    text = text.replace("--", "\u2014").replace("...", "\u2026") if on_a_phone else text
    Path("pasted.txt").write_text(frame.format(text=text), encoding="utf-8")
    return "pasted.txt"


def every_decoration(test):
    """Each on its own, and then some together."""
    alone = [(style, "{text}", True) for style in LINE_STYLES] + [
        ("{line}", f, False) for f in FRAMES
    ]
    for decoration in alone:
        test = example(decoration, 7)(test)
    return given(decorations, st.integers(1, 28))(test)


@every_decoration
def test_a_record(decoration, day):
    run = ys.plan_day(f"2026-02-{day}").run
    plays = str(ys.Record(run)).splitlines()[2:]
    assert ys.load_record(decorated(plays, *decoration)).run == run


@every_decoration
def test_a_list_of_dice(decoration, day):
    dice = ys.day_dice(f"2026-02-{day}", 40)
    gap = " " * (day % 2)
    rolls = [gap.join(map(str, dice[at : at + 5])) for at in range(0, 40, 5)]
    path = decorated(rolls, *decoration)
    assert ys.day_dice(CHRISTMAS, 40, path) == dice
    assert ys.load_source(path) == ys.recorded_dice(dice)


@pytest.mark.parametrize("name", ["rules.toml", "source-2.toml"])
@given(st.sampled_from(FRAMES[:4]), st.sampled_from(["{}", "  {}", "{}\n", "{}  # note", "{}\r"]))
def test_a_toml_file(name, frame, style):
    read = ys.load_rules if name == "rules.toml" else ys.load_source
    lines = (SAMPLES / name).read_text().splitlines()
    Path(name).write_text(frame.format(text="\n".join(map(style.format, lines))))
    assert read(name) == read(SAMPLES / name)


@pytest.mark.parametrize(
    ("marks", "kept"),
    [("\u2014-5-", (4,)), ("\u20145-", (4,)), ("32\u2014-", (1, 2)), ("3\u20145-", (1, 4))],
)
def test_a_phones_dashes(marks, kept):
    assert ys.load_record(f"24546 keep none 32554 keep {marks} \u2026\n").run.keeps[-1] == kept


def test_a_chats_headers_and_numbers_on_one_line():
    record = ys.load_record(
        "My run\n\u2022 date: 2026\ub144 12\uc6d4 25\uc77c\n\u2022 61166 relic 3"
    )
    assert (str(record.date), record.run.total) == (CHRISTMAS, 6)
    assert ys.recorded_dice("1) 61166 2) 64226") == ys.recorded_dice("61166 64226")


@pytest.mark.parametrize("text", ["1 2 3 4 5\n2 2 3 4 5\n3 1 1 1 1", "(666) 64 12345", "1 61166"])
def test_dice_that_only_look_numbered_are_dice(text):
    assert ys.recorded_dice(text) == ys.recorded_dice([int(c) for c in text if c.isdigit()])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 6 1 1 6 6\n2 6 4 2 2 6", "dice or the lines' numbers"),
        ("1 2 3\n2 5 6\n3 1 1", "dice or the lines' numbers"),
        ("3.3.4.5.6", "'.' in"),
        ("61166\nand then\n64226", "'a' in"),
    ],
)
def test_what_is_doubtful_is_refused(text, cause):
    with refused(cause):
        ys.recorded_dice(text)


@pytest.mark.parametrize("line", ["first 61166 relic 2", "6ll66", "keep 666"])
def test_a_faulty_first_play_is_not_taken_for_a_title(line):
    with refused("line 1"):
        ys.load_record(f"{line}\n12356\n")
