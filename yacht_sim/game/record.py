"""Read and write run records: short plain text that can be typed by hand or pasted into a chat.

    date: 2026-12-25
    rules: guide
    61166 keep 666 66466 keep 6666 66266 relic 3
    26666 keep 6666 26666 ...

The headers are optional. Every other line is one play, with its rolls and keeps in turn and any
relic that it earned, given by its multiplier. A keep is the faces kept, `none`, or a pattern such
as `---66`. The end of a line confirms the last roll, unless `...` leaves the play open.

A record is read by playing it on the engine, so one that breaks the rules is refused.
"""

import bisect
import datetime as dt
import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from yacht_sim.base.dates import to_date
from yacht_sim.base.errors import MisfitError, YachtError, prefix_errors
from yacht_sim.base.files import (
    PathLike,
    is_file,
    normalize_text,
    read_typed_file,
    to_path,
    write_text,
)
from yacht_sim.base.names import match_name
from yacht_sim.base.numbers import to_whole_number
from yacht_sim.base.toml import check_format_version
from yacht_sim.base.wording import join_items
from yacht_sim.game.dice import POSITIONS, Faces, Positions, faces_at
from yacht_sim.game.engine import Run, new_run, retrace, run_html, run_title
from yacht_sim.game.moves import apply_record_line, infer_kept_positions
from yacht_sim.game.pasting import FIRST_LINE, HEADERS, PastedLine, pasted_lines
from yacht_sim.game.rules import Rules, preset_of, same_game
from yacht_sim.game.rules_file import load_rules
from yacht_sim.game.suggest_rules import suggest_settings

FORMAT = 2  # format 2 adds the header `objective`; a record without one is written as format 1
MAX_SEED = 2**32 - 1

_HEADER = re.compile(r"(?P<key>[A-Za-z][A-Za-z _-]*?)\s*:\s*(?P<value>.*)")
_LOOKS_LIKE_A_PATH = re.compile(
    r"[\\/]"  # it has a slash,
    r"|\.[A-Za-z]+$"  # or an extension,
    r"|^[^\W\d]\S*$"  # or is a single word
)


class _Comment(NamedTuple):
    """A comment in a record that was read, kept so that writing the record puts it back."""

    play_index: int  # of the play that it goes with, from 0
    ends_the_line: bool  # if not, it has a line of its own above that play
    text: str


@dataclass(frozen=True)
class Record:
    """A run, with what is known of how it was played. `str` gives the record's text.

    Attributes:
        run: The run itself.
        date: The day on which it was played, if that is known.
        seed: The seed that supplied its dice, if one did.
        source: The path of the file that supplied its dice, or `default` for the built-in dice.
            With no seed and no source, a player saw the dice and typed them.
        lines: The line number of each play, if the record was read from text.
        objective: What the run was played for, such as `win` or `score`.
    """

    run: Run
    date: dt.date | None = None
    seed: int | None = None
    source: str | None = None
    lines: tuple[int, ...] = field(default=(), compare=False, repr=False)
    _comments: tuple[_Comment, ...] = field(default=(), compare=False, repr=False)
    objective: str | None = None

    def __str__(self) -> str:
        return "\n".join([*self._header_lines(), *self._play_and_comment_lines()]) + "\n"

    def save(self, path: PathLike) -> None:
        """Write the record as text. An existing file is backed up, unless this only adds to it."""
        write_text(path, str(self), self._extends_file)

    def _header_lines(self) -> list[str]:
        headers = {
            "date": self.date,
            "rules": _write_rules(self.run.rules),
            "seed": self.seed,
            "source": self.source,
            "objective": self.objective,
        }
        lines = [f"yacht-sim run {FORMAT if self.objective else 1}"]
        lines += [f"{key}: {value}" for key, value in headers.items() if value is not None]
        return lines

    def _play_and_comment_lines(self) -> list[str]:
        plays = write_play_lines(self.run)
        comments_above = defaultdict(list)  # by play; the index past the last play means the end
        for comment in self._comments:
            if comment.ends_the_line and comment.play_index < len(plays):
                plays[comment.play_index] += f"  {comment.text}"
            else:
                comments_above[min(comment.play_index, len(plays))].append(comment.text)
        lines = []
        for index, play in enumerate(plays):
            lines += [*comments_above[index], play]
        return lines + comments_above[len(plays)]

    def _extends_file(self, path: PathLike) -> bool:
        """Return whether this record has every move, header and comment of the one at `path`."""
        text = read_typed_file(path)
        if not looks_like_a_record(text):
            return False
        old = parse_record(text, near=path, usual=self.run.rules)
        earlier_runs = [point for point, _ in retrace(self.run)]
        if old.run != self.run and old.run not in earlier_runs:
            return False
        for header in ("date", "seed", "source", "objective"):
            if getattr(old, header) not in (None, getattr(self, header)):
                return False
        return all(comment.text in str(self) for comment in old._comments)

    def _repr_html_(self) -> str:
        return run_html(self.run, run_title(self.run, on_built_in_dice(self)))


def on_built_in_dice(record: Record) -> bool:
    """Return whether the run was played on the package's own dice, and not the real game's."""
    return record.source == "default"


RecordLike: TypeAlias = Record | Run | PathLike


def load_record(record: RecordLike, rules: Any = None) -> Record:
    """Read a run record.

    Args:
        record: Its path or its text.
        rules: The rules to use if the record does not name its own, as for `load_rules`.

    Returns:
        A `Record`, with its `run` and `date`.

    >>> import yacht_sim as ys
    >>> ys.load_record("61166 keep 666 66666 relic 3").run.total
    12
    """
    return read_record(record, rules)


def read_record(record: RecordLike, rules: Any = None, usual: Rules | None = None) -> Record:
    """Read a record as `load_record` does, with `usual` as the rules if no others are named."""
    if isinstance(record, Run):
        record = Record(record)
    if isinstance(record, Record):
        _check_rules_agree(record.run.rules, rules)
        return record
    if isinstance(record, str) and not is_file(record) and _is_text_and_not_a_path(record):
        return parse_record(normalize_text(record), rules, usual=usual)
    text = read_typed_file(record)
    with prefix_errors(record):
        return parse_record(text, rules, near=record, usual=usual)


def parse_record(
    text: str, rules: Any = None, *, near: PathLike | None = None, usual: Rules | None = None
) -> Record:
    """Read a record from its text.

    Args:
        text: The record, which may have the decoration of a chat or a spreadsheet.
        rules: The rules that the user asked for. If the record names its own, they must agree.
        near: The record's path. A rules file that it names is looked for in the same folder first.
        usual: The rules to use if neither the record nor `rules` names any.
    """
    lines = pasted_lines(text)
    headers, play_lines = _separate_headers_from_plays(lines, near)
    if not play_lines and not headers:
        raise YachtError("the record is empty. Write a play on each line, as: 61166 keep 666 66466")

    run_rules = headers.pop("rules", None)
    if run_rules is None:
        run_rules = load_rules(usual if rules is None else rules)
    else:
        _check_rules_agree(run_rules, rules)

    run, line_numbers = _play_lines_on_engine(play_lines, run_rules)
    # A comment goes with the play on its own line or, failing that, with the next play below it.
    comments = tuple(
        _Comment(
            play_index=bisect.bisect_left(line_numbers, line.number),
            ends_the_line=line.number in line_numbers,
            text=line.comment,
        )
        for line in lines
        if line.comment
    )
    return Record(run, **headers, lines=tuple(line_numbers), _comments=comments)


def looks_like_a_record(text: str) -> bool:
    """Return whether the text has letters outside its comments, as a list of dice does not."""
    return any(re.search("[A-Za-z]", line.content) for line in pasted_lines(text))


def _is_text_and_not_a_path(record: str) -> bool:
    return "\n" in record or not _LOOKS_LIKE_A_PATH.search(record)


def _check_rules_agree(run_rules: Rules, requested: Any) -> None:
    if requested is not None and not same_game(load_rules(requested), run_rules):
        raise YachtError(f"the run was played under '{run_rules.name}'. Leave out the other rules.")


def _separate_headers_from_plays(
    lines: list[PastedLine], record_path: PathLike | None
) -> tuple[dict[str, Any], list[PastedLine]]:
    """Return the value of each header, and the lines that are plays."""
    headers: dict[str, Any] = {}
    play_lines = []
    for line in lines:
        with prefix_errors(f"line {line.number}"):
            if first_line := FIRST_LINE.fullmatch(line.content):
                check_format_version(first_line[1], FORMAT)
            elif header := _HEADER.fullmatch(line.content):
                key = match_name(header["key"], HEADERS, "header")
                if key in headers:
                    raise YachtError(f"'{key}' is given twice. Keep one.")
                headers[key] = _read_header(key, header["value"].strip("\"'"), record_path)
            elif line.content:
                play_lines.append(line)
    return headers, play_lines


def _read_header(key: str, value: str, record_path: PathLike | None) -> object:
    if key == "date":
        return to_date(value)
    if key == "seed":
        return to_whole_number(value, "the seed", 0, MAX_SEED)
    if key == "rules":
        return _read_rules(value, record_path)
    return value


def _read_rules(value: str, record_path: PathLike | None) -> Rules:
    """Read the header `rules`, which is settings in JSON, a preset's name or a file's path."""
    if value.startswith("{"):
        try:
            settings = json.loads(value)
        except (ValueError, RecursionError) as error:
            raise YachtError(f"the rules are not valid JSON: {error}. Name a preset.") from None
        return load_rules(settings)
    if record_path:
        beside_the_record = to_path(record_path).parent / value
        if is_file(beside_the_record):
            return load_rules(beside_the_record)
    return load_rules(value)


def _play_lines_on_engine(play_lines: list[PastedLine], rules: Rules) -> tuple[Run, list[int]]:
    """Return the run that the lines describe, and the line number of each of its plays."""
    run = new_run(rules)
    line_numbers: list[int] = []
    for line in play_lines:
        with prefix_errors(f"line {line.number}"):
            if run.rolls:
                raise YachtError("the line before leaves its play open. Put a play on one line.")
            try:
                run = apply_record_line(run, line.content)
            except MisfitError as error:
                suggestion = suggest_settings(rules, [play.content for play in play_lines])
                raise MisfitError(f"{error}{suggestion}") from None
        plays_begun = len(run.plays) + 1 if run.rolls else len(run.plays)
        while len(line_numbers) < plays_begun:  # a line that is only a relic begins no play
            line_numbers.append(line.number)
    return run, line_numbers


def write_play_lines(run: Run) -> list[str]:
    """Return the line of a record for each play of the run, including one in progress."""
    lines = []
    for play in run.plays:
        line = _write_play(play.rolls, play.keeps)
        if play.relic:
            line += f" relic {play.relic}"
        lines.append(line)
    if run.rolls:
        lines.append(_write_play(run.rolls, run.keeps) + " ...")
    return lines


def _write_rules(rules: Rules) -> str:
    """Return the value of the header `rules`: a preset's name, or else the settings in JSON."""
    if preset := preset_of(rules):
        return preset
    # In the rules' name, these marks would be read back as a comment or as a chat's decoration.
    # JSON's escapes hide them.
    return re.sub("[#*`]", lambda mark: f"\\u{ord(mark[0]):04x}", json.dumps(rules.to_dict()))


def _write_play(rolls: tuple[Faces, ...], keeps: tuple[Positions, ...]) -> str:
    words = []
    for index, dice in enumerate(rolls):
        words.append(join_items(dice, ""))
        if index < len(keeps):
            next_roll = rolls[index + 1] if index + 1 < len(rolls) else None
            words += ["keep", _write_keep(dice, keeps[index], next_roll)]
    return join_items(words)


def _write_keep(dice: Faces, kept: Positions, next_roll: Faces | None) -> str:
    """Write a keep as faces (`66`), or as a pattern (`---66`) if faces would be misread.

    With 6 6 1 6 6 showing, `66` does not say which two sixes were kept. A reader works that out
    from the dice that are unchanged in the next roll, but sometimes several pairs would fit.
    """
    faces = faces_at(kept, dice)
    if infer_kept_positions(faces, dice, next_roll) == kept:
        return join_items(faces, "") or "none"
    marks = [dice[position - 1] if position in kept else "-" for position in POSITIONS]
    return join_items(marks, "")
