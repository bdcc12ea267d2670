"""Copying the comments of one TOML text into another, with tomlkit.

A comment on a line of its own belongs to the next setting or table header. Keys are matched
whatever their order, case and spacing, so a comment on `Full_House` moves to `full_house`. A
comment whose setting is not in the new text is left out.

>>> print(copy_comments("plays = 3  # as in the guide", "rerolls = 2\\nplays = 4"))
rerolls = 2
plays = 4  # as in the guide
"""

import re
from typing import Any

import tomlkit
from tomlkit.container import Container
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, Comment, Item, Table, Whitespace

from yacht_sim.base.names import normalize_name


def copy_comments(old_text: str, new_text: str) -> str:
    """Return `new_text` with those comments of `old_text` that have a place in it.

    If `old_text` is not strictly valid TOML, none of its comments are copied.
    """
    try:
        old = tomlkit.parse(old_text)
    except TOMLKitError:
        return new_text
    new = tomlkit.parse(new_text)
    copier = _CommentCopier(new)
    copier.copy_contents(old, new)
    return new.as_string() + copier.closing_comments()


class _CommentCopier:
    """Walks the old document from top to bottom, and adds its comments to the new one."""

    def __init__(self, new: Container) -> None:
        # Our own heading is in both documents, and must not be written twice.
        self.heading = {item.trivia.comment for _, item in new.body if isinstance(item, Comment)}
        # Comment lines that have been read, and wait for the next setting or header. They are
        # kept here because tomlkit puts those above a header at the end of the table before.
        self.waiting = ""
        # The first item of the new document, which takes any comments about the whole file.
        # This becomes None once the first setting of the old document has been read.
        self.top = next((item for key, item in new.body if key is not None), None)

    def copy_contents(self, old: Container, new: Container) -> None:
        """Copy the comments within a table, or within the whole document."""
        new_by_name = {
            normalize_name(key.key): (key, item) for key, item in new.body if key is not None
        }
        for old_key, old_item in old.body:
            if old_key is None:
                self._read_comment_or_blank(old_item)
                continue

            new_key, new_item = new_by_name.get(normalize_name(old_key.key), ("", None))
            if isinstance(old_item, AoT):  # an array of tables, such as [[evidence]]
                self._copy_entries(old_item, new_item)
            elif isinstance(old_item, Table):
                self._copy_table(old_item, new_item)
            else:
                self._copy_line(old_item, new_item)
                if isinstance(old_item, Array) and isinstance(new_item, Array):
                    new[new_key] = _merge_arrays(old_item, new_item)

    def closing_comments(self) -> str:
        """Return the comments below the old document's last setting, after a blank line."""
        if not self.waiting:
            return ""
        return f"\n{self.waiting.rstrip()}\n"

    def _read_comment_or_blank(self, item: Item) -> None:
        if isinstance(item, Comment) and item.trivia.comment not in self.heading:
            self.waiting += f"{item.trivia.comment}\n"
        elif isinstance(item, Whitespace) and self.waiting:
            self.waiting += "\n"
            # Comments at the top that end in a blank line are about the file, and stay there.
            if self.top is not None:
                self.top.trivia.indent += self.waiting
                self.waiting = ""

    def _copy_entries(self, old: AoT, new: Item | None) -> None:
        """Match each old entry with a new one that is the same, or else has only grown."""
        new_entries = new.body if isinstance(new, AoT) else []
        candidates = [(_flatten(entry.unwrap()), entry) for entry in new_entries]
        candidates.sort(key=lambda pair: len(pair[0]))  # An exact match beats a longer entry.
        for old_entry in old.body:
            old_values = _flatten(old_entry.unwrap())
            matches = (
                entry for values, entry in candidates if values[: len(old_values)] == old_values
            )
            self._copy_table(old_entry, next(matches, None))

    def _copy_table(self, old: Table, new: Item | None) -> None:
        # A "super table" has no header line. An example is `days` in `[days.any]`.
        if not old.is_super_table():
            self._copy_line(old, new)
        self.copy_contents(old.value, new.value if isinstance(new, Table) else Container())

    def _copy_line(self, old: Item, new: Item | None) -> None:
        """Copy the comments above and beside one setting or header."""
        if new is not None:
            new.trivia.indent += self.waiting  # tomlkit writes the indent just before the key.
            if old.trivia.comment:
                new.trivia.comment_ws = "  "
                new.trivia.comment = old.trivia.comment
        self.waiting = ""
        self.top = None


def _merge_arrays(old: Array, new: Array) -> Array:
    """Return an array of the new items, with the comments that those items had in the old one."""
    old_text = old.as_string()
    if "#" not in old_text:
        return new
    if old.unwrap() == new.unwrap():
        return old

    # tomlkit has no public way to read the comments inside an array. Our long arrays have one
    # item on each line, so each new line is looked up in the old text, with its comments.
    lines = []
    for line in new.as_string().split("\n"):
        item = re.escape(line.strip().removesuffix(","))
        pattern = rf"^(?P<above>([ \t]*#.*\n+)*)[ \t]*{item},?(?P<beside>[ \t]*#.*)?$"
        match = re.search(pattern, old_text, re.MULTILINE)
        if match:
            lines.append(match["above"] + line + (match["beside"] or ""))
            # Cut the match out, so that a second, equal item does not get the same comments.
            old_text = old_text[: match.start()] + old_text[match.end() :]
        else:
            lines.append(line)
    return tomlkit.array("\n".join(lines))


def _flatten(value: Any) -> list[Any]:
    """Return all the numbers and strings within nested tables and arrays, in order."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [leaf for item in value for leaf in _flatten(item)]
    return [value]
