"""Run records: short plain text that can be typed by hand or pasted into a chat.

    date: 2026-12-25
    rules: guide
    61166 keep 666 66466 keep 6666 66266 relic 3
    26666 keep 6666 26666 ...

A line is a play, and its end confirms the last roll; `...` leaves the play open.
"""

import bisect
import datetime as dt
import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from yacht_sim.base.dates import to_date
from yacht_sim.base.errors import MisfitError, YachtError, located
from yacht_sim.base.files import PathLike, is_file, plain, read_typed, to_path, write_text
from yacht_sim.base.names import choose
from yacht_sim.base.numbers import whole
from yacht_sim.base.toml import check_format
from yacht_sim.base.wording import joined
from yacht_sim.game.dice import POSITIONS, Faces, Positions, faces_at
from yacht_sim.game.engine import Run, new_run, retrace, run_html, run_title
from yacht_sim.game.moves import play_typed, reroll_positions
from yacht_sim.game.pasting import FIRST_LINE, HEADERS, pasted_lines
from yacht_sim.game.rules import Rules, preset_of, same_game
from yacht_sim.game.rules_file import load_rules
from yacht_sim.game.suggest_rules import settings_that_fit

FORMAT = 2  # which adds the objective; a record with none is still written as format 1
MAX_SEED = 2**32 - 1

_HEADER = re.compile(r"([A-Za-z][A-Za-z _-]*?)\s*:\s*(.*)")


@dataclass(frozen=True)
class Record:
    """A run, and where its dice came from: a seed, a source's path, or else the player's eyes."""

    run: Run
    date: dt.date | None = None
    seed: int | None = None
    source: str | None = None
    lines: tuple[int, ...] = field(default=(), compare=False, repr=False)  # each play's, as read
    # For each: a play's number from 0, whether it ends that play's line or stands above, its text.
    _comments: tuple[tuple[int, bool, str], ...] = field(default=(), compare=False, repr=False)
    objective: str | None = None  # what it was played for

    def __str__(self) -> str:
        rules = self.run.rules
        # These marks in their name would pass for a comment or for a chat's decoration.
        table = json.dumps(rules.to_dict())
        preset = preset_of(rules) or re.sub("[#*`]", lambda mark: f"\\u{ord(mark[0]):04x}", table)
        headers = {"date": self.date, "rules": preset, "seed": self.seed, "source": self.source}
        headers["objective"] = self.objective
        lines = [f"yacht-sim run {FORMAT if self.objective else 1}"]
        lines += [f"{key}: {value}" for key, value in headers.items() if value is not None]
        plays, above = written_plays(self.run), defaultdict(list)
        for play, beside, comment in self._comments:
            if beside and play < len(plays):
                plays[play] += f"  {comment}"
            else:
                above[min(play, len(plays))].append(comment)
        for number, play_line in enumerate([*plays, ""]):
            lines += [*above[number], play_line]
        return "\n".join(lines)

    def save(self, path: PathLike) -> None:
        """Write it as text. A file there is backed up, unless this run only goes on from it."""
        write_text(path, str(self), self._continues)

    def _continues(self, path: PathLike) -> bool:
        """Whether this has every move, header and comment of the record at `path`."""
        text = read_typed(path)
        if not has_words(text):
            return False
        old = parse_record(text, near=path, usual=self.run.rules)
        points = [*(point for point, _ in retrace(self.run)), self.run]
        headers = ("date", "seed", "source", "objective")
        return (
            old.run in points
            and all(getattr(old, name) in (None, getattr(self, name)) for name in headers)
            and all(comment in str(self) for *_, comment in old._comments)
        )

    def _repr_html_(self) -> str:
        return run_html(self.run, run_title(self.run, on_built_in_dice(self)))


def on_built_in_dice(record: Record) -> bool:
    return record.source == "default"


RecordLike: TypeAlias = Record | Run | PathLike


def load_record(record: RecordLike, rules: Any = None) -> Record:
    """Read a run record.

    Args:
        record: Its path or its text.
        rules: As for `load_rules`, if the record names none.

    Returns:
        A `Record`, with its `run` and `date`.

    >>> import yacht_sim as ys
    >>> ys.load_record("61166 keep 666 66666 relic 3").run.total
    12
    """
    return read_record(record, rules)


def read_record(record: RecordLike, rules: Any = None, usual: Rules | None = None) -> Record:
    """The same, with `usual` rules for when neither the record nor the caller names any."""
    if isinstance(record, Record | Run):
        record = record if isinstance(record, Record) else Record(record)
        _agreed(record.run.rules, rules)
        return record
    if isinstance(record, str) and not is_file(record) and _is_text(record):
        return parse_record(plain(record), rules, usual=usual)
    text = read_typed(record)
    with located(record):
        return parse_record(text, rules, near=record, usual=usual)


def parse_record(
    text: str, rules: Any = None, *, near: PathLike | None = None, usual: Rules | None = None
) -> Record:
    """`near` is the record's own path, beside which a rules file that it names is sought."""
    headers: dict[str, Any] = {}
    plays, pasted = [], pasted_lines(text)
    for number, line, _ in pasted:
        with located(f"line {number}"):
            if first_line := FIRST_LINE.fullmatch(line):
                check_format(first_line[1], FORMAT)
            elif header := _HEADER.fullmatch(line):
                key = choose(header[1], HEADERS, "header")
                if key in headers:
                    raise YachtError(f"'{key}' is given twice. Keep one.")
                headers[key] = _read_header(key, header[2].strip("\"'"), near)
            elif line:
                plays.append((number, line))
    if not plays and not headers:
        raise YachtError("the record is empty. Write a play on each line, as: 61166 keep 666 66466")
    own = headers.pop("rules", None)
    run = new_run(_agreed(own, usual if own is None and rules is None else rules))
    lines: list[int] = []
    for number, line in plays:
        with located(f"line {number}"):
            if run.rolls:
                raise YachtError("the line before leaves its play open. Put a play on one line.")
            try:
                run = play_typed(run, line)
            except MisfitError as error:
                advice = settings_that_fit(run.rules, [typed for _, typed in plays])
                raise MisfitError(f"{error}{advice}") from None
        lines += [number] * (len(run.plays) + bool(run.rolls) - len(lines))
    comments = tuple(
        (bisect.bisect_left(lines, number), number in lines, comment)
        for number, _, comment in pasted
        if comment
    )
    return Record(run, **headers, lines=tuple(lines), _comments=comments)


def written_plays(run: Run) -> list[str]:
    """A record's line for each play."""
    lines = [
        _write_play(play.rolls, play.keeps) + (f" relic {play.relic}" if play.relic else "")
        for play in run.plays
    ]
    return [*lines, _write_play(run.rolls, run.keeps) + " ..."] if run.rolls else lines


def has_words(text: str) -> bool:
    """Whether it is written as a record. Without any, it is a list of dice."""
    return any(re.search("[A-Za-z]", line.content) for line in pasted_lines(text))


def _is_text(record: str) -> bool:
    return "\n" in record or not re.search(r"[\\/]|\.[A-Za-z]+$|^[^\W\d]\S*$", record)


def _agreed(own: Rules | None, asked: Any) -> Rules:
    if own is None:
        return load_rules(asked)
    if asked is not None and not same_game(load_rules(asked), own):
        raise YachtError(f"the run was played under '{own.name}'. Leave out the other rules.")
    return own


def _read_header(key: str, value: str, near: PathLike | None) -> object:
    if key == "date":
        return to_date(value)
    if key == "seed":
        return whole(value, "the seed", 0, MAX_SEED)
    if key in ("source", "objective"):
        return value
    if value.startswith("{"):
        try:
            table = json.loads(value)
        except (ValueError, RecursionError) as error:
            raise YachtError(f"the rules are not valid JSON: {error}. Name a preset.") from None
        return load_rules(table)
    beside = to_path(near).parent / value if near else None
    return load_rules(beside if is_file(beside) else value)


def _write_play(rolls: tuple[Faces, ...], keeps: tuple[Positions, ...]) -> str:
    words = []
    for index, dice in enumerate(rolls):
        words.append(joined(dice, ""))
        if index < len(keeps):
            after = rolls[index + 1] if index + 1 < len(rolls) else None
            words += ["keep", _write_keep(dice, keeps[index], after)]
    return joined(words)


def _write_keep(dice: Faces, keep: Positions, after: Faces | None) -> str:
    """The faces kept, unless they would leave a doubt about which dice those are."""
    faces = faces_at(keep, dice)
    if reroll_positions(faces, dice, after) == keep:
        return joined(faces, "") or "none"
    return joined((dice[p - 1] if p in keep else "-" for p in POSITIONS), "")
