"""Reading, writing and saving run records, and the engine that plays them.

A record has a line for each play, such as `61166 keep 666 66466 relic 3`: the rolls and keeps in
turn, and any relic earned.
"""

from pathlib import Path

import pytest
from support import CHRISTMAS, refused

import yacht_sim as ys

FIRST_PLAY = "61166 keep 666 66466 keep 6666 66266 relic 3\n"


def test_a_play_gains_its_points_times_the_multiplier():
    run = ys.load_record(FIRST_PLAY + "11256\n11256 relic 2\n").run
    summaries = [(play.stage, play.hand, play.gain, play.score, play.cleared) for play in run.plays]
    assert summaries == [
        (1, "four_of_a_kind", 7, 7, True),
        (2, "one_pair", 3, 3, False),
        (2, "one_pair", 3, 6, True),
    ]
    assert (run.total, run.stages_cleared, run.relics, run.finished) == (13, 2, (3, 2), False)
    assert run.plays[0].keeps == ((1, 4, 5), (1, 2, 4, 5))


def test_a_lost_stage_counts_towards_the_total():
    run = ys.load_record("12356\n12356\n11256\n").run
    assert (run.total, run.stages_cleared, run.finished, run.won) == (1, 0, True, False)


def test_a_die_kept_once_may_be_thrown_next_time():
    play = ys.load_record("61166 keep 666 62366 keep 23 12345\n").run.plays[0]
    assert (play.keeps, play.hand) == (((1, 4, 5), (2, 3)), "large_straight")


@pytest.mark.parametrize(
    "text",
    [
        "6 1 1 6 6 keep 6 6 6 > 6 6 4 6 6 keep 6 6 6 6 > 6 6 2 6 6 relic 3",
        "61166 KEEP 6--66 66466 k 66-66 66266 x3",
        "61166 keep 666 64 keep 6666 2 relic x3",
        "⚅⚀⚀⚅⚅ keep ⚅⚅⚅ → ⚅⚅⚃⚅⚅ keep ⚅⚅⚅⚅ → ⚅⚅⚁⚅⚅ confirm ×3",
        "```\n> 6,1,1,6,6 keep 666, 66466 keep 6666, 66266 relic 3  # lucky\n```",
    ],
)
def test_a_play_reads_the_same_however_it_is_typed(text):
    assert ys.load_record(text + "\n").run == ys.load_record(FIRST_PLAY).run


@pytest.mark.parametrize("policy", ys.POLICIES)
def test_a_written_record_reads_back_the_same(policy):
    record = ys.Record(ys.play_day(policy, CHRISTMAS, "one-each"))
    assert ys.load_record(str(record)) == record


def test_a_keep_of_one_die_rather_than_an_equal_one_reads_back_the_same():
    """A day's plan knows the dice to come, so it can matter which of two equal dice it keeps."""
    for day in range(1, 29):
        record = ys.Record(ys.plan_day(f"2026-02-{day}").run)
        assert ys.load_record(str(record)) == record


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("61166 keep 555 55566", "line 2: cannot keep 5 5 5, because the roll has no 5"),
        ("61165 keep 666 66466", "line 2: cannot keep 6 6 6, because only 2 dice show a 6"),
        ("61155 keep 66 66466", "line 2: cannot keep 6 6, because only 1 die shows a 6"),
        ("61166 keep 666 12345", "line 2: .*kept dice do not change"),
        ("61166 keep 6 61166 keep 6 61166 keep 6 61166", "line 2: .*2 rerolls"),
        ("61167", "line 2: '7'"),
        ("6116", "line 2: .*4 dice"),
        ("61166 12345", "line 2: .*no keep between"),
        ("61166\n12345", "line 3: .*relic is missing"),
        ("61166 relic 5", "line 2: .*cannot deal x5"),
        ("12356 relic 2", "line 2: no relic is due"),
        ("12356\n12356\n12356\n66666", "line 5: the run is already over"),
        ("61166 kep 666 66666", "line 2: .*Did you mean 'keep'"),
        ("rulez: guide", "line 2: .*Did you mean 'rules'"),
        ("yacht-sim run 3", "line 2: .*Upgrade"),
    ],
)
def test_an_impossible_record_is_refused_with_its_line(text, message):
    with refused(message):
        ys.load_record(f"date: {CHRISTMAS}\n{text}\n")


def test_a_record_finds_a_rules_file_beside_it():
    Path("runs").mkdir()
    ys.save_rules(ys.Rules(plays=1), "runs/short.toml")
    Path("runs/run.txt").write_text("rules: short.toml\n12356")
    assert ys.load_record("runs/run.txt").run.finished


@pytest.mark.parametrize(
    ("new", "backed_up"),
    [
        ("date: 2026-12-25\n61166 relic 3  # lucky\n12345 ...", False),  # only adds a play
        ("date: 2026-12-25\n61166 relic 3\n12345 ...", True),  # drops the comment
        ("date: 2026-12-26\n61166 relic 3  # lucky", True),  # changes the date
        ("date: 2026-12-25\n61166 relic 2  # lucky", True),  # changes the relic
        ("date: 2026-12-25\n61166 ...  # lucky", True),  # stops earlier
    ],
)
def test_a_record_is_backed_up_unless_the_new_one_has_all_of_it(new, backed_up, tmp_path):
    old = "date: 2026-12-25\n61166 relic 3  # lucky\n"
    (tmp_path / "run.txt").write_text(old)
    ys.load_record(new).save("run.txt")
    backups = [path.read_text() for path in tmp_path.glob("*.bak")]
    assert backups == ([old] if backed_up else [])
