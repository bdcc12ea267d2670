"""Saving over a file keeps its comments, and saves at once take turns."""

import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SAMPLES

import yacht_sim as ys
from yacht_sim.base.comments import write_toml
from yacht_sim.base.files import locked
from yacht_sim.base.toml import to_toml

FILE = Path("mine.toml")
SOURCE = (SAMPLES / "source-2.toml").read_text(encoding="utf-8")


def saved(new, over, encoding="utf-8"):
    """The file after a save, which must mean what `new` does, and not change at a second."""
    FILE.write_bytes(over.encode(encoding))
    write_toml(FILE, new, bool)
    text = FILE.read_text(encoding="utf-8")
    assert tomllib.loads(text) == tomllib.loads(new)
    write_toml(FILE, new, bool)
    assert FILE.read_text(encoding="utf-8") == text
    return text


def entry(date, *plays, above="", beside=""):
    items = "".join(f'    "{play}",{beside * (play == plays[0])}\n' for play in plays)
    return f'\n{above}[[evidence]]\ndate = "{date}"\nplays = [\n{items}]\n'


def test_a_comment_on_every_line_stays_where_it_is():
    header, *rows = SOURCE.splitlines()
    marked = [
        f"{' ' * 4 * (row[0] == ' ')}# above {n}\n{row}  # beside {n}" if row else ""
        for n, row in enumerate(rows)
    ]
    old = "\n".join([header, "# the top", "", *marked, "# under", "", "# the end", ""])
    assert saved(SOURCE, SOURCE) == SOURCE
    assert saved(SOURCE, old) == old


def test_comments_follow_entries_that_move_or_grow():
    def runs(noted, *first_plays):
        marks = [{"above": f"# run {n}\n", "beside": f"  # play {n}"} for n in range(3)]
        return [
            entry("2026-12-25", *first_plays, **marks[0] if noted else {}),
            entry("2026-12-25", "66666", "55555", **marks[1] if noted else {}),
            entry("2026-12-27", "11111", **marks[2] if noted else {}),
        ]

    start = "format = 2\n" + entry("2026-12-25", "43434", "34343")
    old = "format = 2\n" + "".join(runs(True, "11111", "12121"))
    new, expected = (start + "".join(runs(x, "11111", "12121", "22222")[::-1]) for x in (0, 1))
    assert saved(new, old) == expected


@pytest.mark.parametrize("other", ["2026-12-25", "2026-12-28"])
def test_the_comment_of_an_entry_that_went_does_not_pass_for_anothers(other):
    kept = "format = 2\n" + entry(other, "66666")
    old = kept + entry("2026-12-25", "11111", above="# unsure\n")
    added = entry("2026-12-29", "11111")
    assert saved(kept + added, old) == f"{kept}# unsure\n# was: [[evidence]] 2026-12-25\n{added}"


def test_a_comment_whose_line_has_gone_says_what_it_stood_by():
    old = "a = [\n  1, # easy\n  2,\n]\n[t]\nb = 1\n# why\nc = 2 # how\nd = 3\n"
    assert saved("a = [1, 2]\n\n[t]\nb = 1\nd = 3\n", old) == (
        "a = [1, 2]\n# was: 1, # easy\n\n[t]\nb = 1\n# why\n# was: c = 2 # how\nd = 3\n"
    )


@pytest.mark.parametrize("text", ['"a # ["', "'a # \"'", '"\\" #"', '"""a\n# b"""', "“a # b”"])
def test_a_mark_in_a_text_is_no_comment(text):
    assert saved('a = "#"\nb = 2\n', f"a = {text} # one\nb = 1 # two") == (
        'a = "#"  # one\nb = 2  # two\n'
    )


@pytest.mark.parametrize(
    ("encoding", "words"),
    [("utf-8-sig", "“½” – 規則"), ("utf-16", "규칙"), ("cp949", "우리 규칙"), ("cp1252", "café")],
)
def test_rules_as_people_type_them_keep_their_comments(encoding, words):
    typed = f"```toml\nrelics.draw = none # {words}\n[Scores]\n# rare\nFull House = 9\n```\n"
    FILE.write_bytes(typed.replace("\n", "\r\n").encode(encoding))
    rules = ys.load_rules(FILE).replace(plays=4)
    ys.save_rules(rules, FILE)
    text = FILE.read_text(encoding="utf-8")
    assert f'draw = "none"  # {words}\n' in text
    assert "# rare\nfull_house = 9\n" in text
    assert (ys.load_rules(FILE), list(Path().iterdir())) == (rules, [FILE])


@given(st.randoms(use_true_random=False))
def test_no_comment_is_lost_or_doubled_whatever_changes(chance):
    rows = [
        row + chance.choice(["", f" # <{n}>", f"\n# <{n}>", f"\n\n# <{n}>\n"])
        for n, row in enumerate(SOURCE.splitlines())
    ]
    table = {key: value for key, value in tomllib.loads(SOURCE).items() if chance.random() < 0.7}
    table["evidence"] = chance.sample(tomllib.loads(SOURCE)["evidence"], chance.randint(0, 4))
    old = "\n".join(rows)
    text = saved(to_toml(table), old)
    assert all(text.count(f"<{n}>") == old.count(f"<{n}>") for n in range(len(rows)))


def test_a_file_that_is_not_toml_is_backed_up():
    assert saved("a = 1\n", "# Notes\nNot TOML.\n") == "a = 1\n"
    assert Path("mine.toml.bak").read_text() == "# Notes\nNot TOML.\n"


COUNTING = """
import time
from pathlib import Path
from yacht_sim.base.comments import write_toml
from yacht_sim.base.files import locked

for _ in range(20):
    with locked(path):
        count = int(Path(path).read_text().split()[-1])
        time.sleep(0.005)
        write_toml(path, f"count = {count + 1}", bool)
"""


@pytest.mark.slow
def test_processes_and_threads_take_turns_and_leave_nothing_behind():
    FILE.write_text("count = 0")
    script = f"path = {str(FILE.resolve())!r}{COUNTING}"
    others = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(2)]
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda _: exec(COUNTING, {"path": FILE}), range(2)))
    assert [other.wait() for other in others] == [0, 0]
    assert (FILE.read_text(), list(Path().iterdir())) == ("count = 80\n", [FILE])


def test_an_error_gives_up_the_lock():
    with pytest.raises(KeyError), locked(FILE):
        raise KeyError
    with ThreadPoolExecutor(1) as threads:
        threads.submit(write_toml, FILE, "a = 1\n", bool).result()
