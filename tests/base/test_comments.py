"""Saving over a TOML file keeps its comments, or else keeps the old file as a backup."""

import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SAMPLES

import yacht_sim as ys
from yacht_sim.base.toml import to_toml
from yacht_sim.base.toml_saving import write_toml

FILE = Path("mine.toml")
BACKUP = Path("mine.toml.bak")
SOURCE = (SAMPLES / "source-2.toml").read_text(encoding="utf-8")


def always_expendable(path):
    return True


def save_over(old, new):
    """Save `new` over a file that holds `old`, and return the file's text.

    This also checks that the text means the same as `new`, and that saving again changes nothing.
    """
    BACKUP.unlink(missing_ok=True)
    FILE.write_bytes(old.encode())
    write_toml(FILE, new, always_expendable)
    text = FILE.read_text(encoding="utf-8")
    assert tomllib.loads(text) == tomllib.loads(new)

    write_toml(FILE, new, always_expendable)
    assert FILE.read_text(encoding="utf-8") == text
    assert not Path("mine.toml.bak1").exists()
    return text


def evidence(date, plays, comment=None):
    """Return an [[evidence]] entry. Any comment goes above it, and beside its first play."""
    lines = ["[[evidence]]", f'date = "{date}"', "plays = ["]
    first_play = len(lines)
    lines += [f'    "{play}",' for play in plays]
    lines.append("]")
    if comment:
        lines[first_play] += f"  # beside {comment}"
        lines.insert(0, f"# above {comment}")
    return "\n" + "\n".join(lines) + "\n"


def test_a_file_without_comments_is_written_as_it_is():
    assert save_over(SOURCE, SOURCE) == SOURCE


def test_a_comment_on_every_line_stays_where_it_is():
    heading, *lines = SOURCE.splitlines()
    commented = [heading, "# the top", ""]
    for number, line in enumerate(lines):
        if line:
            commented += [f"# above {number}", f"{line}  # beside {number}"]
        else:
            commented.append("")
    old = "\n".join([*commented, "", "# the end", ""])
    assert save_over(old, SOURCE) == old
    assert not BACKUP.exists()


def test_a_comment_about_the_whole_file_stays_at_the_top():
    text = save_over("# House rules\n\n# one more\nplays = 4\n", "format = 1\nplays = 4\n")
    assert text == "# House rules\n\nformat = 1\n# one more\nplays = 4\n"


def test_comments_follow_entries_that_move_or_grow():
    old = [
        evidence("2026-12-25", ["11111", "12121"], "the first"),
        evidence("2026-12-25", ["66666", "55555"], "the second"),
        evidence("2026-12-27", ["11111"], "the third"),
    ]
    added = evidence("2026-12-25", ["43434", "34343"])
    new = [
        added,
        evidence("2026-12-27", ["11111"]),
        evidence("2026-12-25", ["66666", "55555"]),
        evidence("2026-12-25", ["11111", "12121", "22222"]),
    ]
    grown = evidence("2026-12-25", ["11111", "12121", "22222"], "the first")
    expected = [added, old[2], old[1], grown]

    start = "format = 2\n"
    assert save_over(start + "".join(old), start + "".join(new)) == start + "".join(expected)
    assert not BACKUP.exists()


def test_comments_inside_an_array_stay_with_their_items():
    old = 'a = [\n    # above\n    { n = 2 },\n    "x",  # beside\n    "x",\n]\n'
    new = 'a = [\n    { n = 1 },\n    { n = 2 },\n    "x",\n    "x",\n]\n'
    assert save_over(old, new) == old.replace("[\n", "[\n    { n = 1 },\n")
    assert not BACKUP.exists()


@pytest.mark.parametrize("other_date", ["2026-12-25", "2026-12-28"])
def test_the_comment_of_a_removed_entry_does_not_move_to_another(other_date):
    kept = "format = 2\n" + evidence(other_date, ["66666"])
    old = kept + evidence("2026-12-25", ["11111"], "a doubtful run")
    new = kept + evidence("2026-12-29", ["11111"])
    assert save_over(old, new) == new
    assert BACKUP.read_text() == old


@pytest.mark.parametrize(
    "old",
    [
        "a = [1, 2]\ngone = 1  # beside\n",
        "a = [1, 2]\n# above\ngone = 1\n",
        "a = [\n  9,  # inside\n  2,\n]\n",
        "a = “curly”  # beside\n",
    ],
)
def test_the_old_file_is_backed_up_when_a_comment_cannot_be_kept(old):
    assert save_over(old, "a = [1, 2]\n") == "a = [1, 2]\n"
    assert BACKUP.read_text(encoding="utf-8") == old


@pytest.mark.parametrize("string", ['"a # ["', "'a # \"'", '"\\" #"', '"""a\n# b"""'])
def test_a_hash_inside_a_string_is_not_copied_as_a_comment(string):
    text = save_over(f"a = {string} # one\nb = 1 # two", 'a = "#"\nb = 2\n')
    assert text == 'a = "#"  # one\nb = 2  # two\n'


@pytest.mark.parametrize(
    ("encoding", "comment"),
    [("utf-8-sig", "“½” – 規則"), ("utf-16", "규칙"), ("cp949", "우리 규칙"), ("cp1252", "café")],
)
def test_rules_as_people_type_them_keep_their_comments(encoding, comment):
    typed = f"```toml\nrelics.draw = none # {comment}\n[Scores]\n# rare\nFull House = 9\n```\n"
    FILE.write_bytes(typed.replace("\n", "\r\n").encode(encoding))
    rules = ys.load_rules(FILE).replace(plays=4)
    ys.save_rules(rules, FILE)

    text = FILE.read_text(encoding="utf-8")
    assert f'draw = "none"  # {comment}\n' in text
    assert "# rare\nfull_house = 9\n" in text
    assert ys.load_rules(FILE) == rules
    assert not BACKUP.exists()


@given(st.randoms(use_true_random=False))
def test_whatever_changes_no_comment_is_doubled_or_lost_without_a_backup(rng):
    old = ""
    for number, line in enumerate(SOURCE.splitlines()):
        mark = f"# <{number}>"
        old += line + rng.choice(["", f" {mark}", f"\n{mark}", f"\n\n{mark}\n"]) + "\n"
    source = tomllib.loads(SOURCE)
    table = {key: value for key, value in source.items() if rng.random() < 0.7}
    table["evidence"] = rng.sample(source["evidence"], rng.randint(0, 4))

    text = save_over(old, to_toml(table))
    for number in range(len(SOURCE.splitlines())):
        assert text.count(f"<{number}>") <= old.count(f"<{number}>")
    if text.count("# <") < old.count("# <"):
        assert BACKUP.read_text(encoding="utf-8") == old


def test_a_file_that_is_not_toml_is_backed_up():
    assert save_over("# Notes\nNot TOML.\n", "a = 1\n") == "a = 1\n"
    assert BACKUP.read_text() == "# Notes\nNot TOML.\n"
