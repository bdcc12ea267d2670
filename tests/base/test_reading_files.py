"""A file means the same however a person, an editor or a chat program has saved it."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SAMPLES, refused

import yacht_sim as ys
from yacht_sim.base.files import decode

# Each sample file, and a function that reads it into something that can be compared.
READERS = {
    "rules.toml": ys.load_rules,
    "source.toml": ys.load_source,
    "source-2.toml": ys.load_source,
    "day-source.toml": ys.load_source,
    "dice.txt": ys.load_source,
    "run.txt": ys.load_record,
    "export.csv": lambda path: ys.load_export(path).to_dict(),
    "export.json": lambda path: ys.load_export(path).to_dict(),
}
# Each function turns a sample's text into the bytes that some editor might save.
WAYS_TO_SAVE = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "stray spaces": lambda text: "\n".join(f"  {line} " for line in text.splitlines()).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
@pytest.mark.parametrize("name", READERS)
def test_a_file_reads_the_same_however_it_was_saved(name, way):
    read, to_bytes = READERS[name], WAYS_TO_SAVE[way]
    Path(name).write_bytes(to_bytes((SAMPLES / name).read_text()))
    assert read(name) == read(SAMPLES / name)


@pytest.mark.parametrize("name", READERS)
def test_utf_16_without_a_byte_order_mark_is_refused_and_not_misread(name):
    Path(name).write_bytes((SAMPLES / name).read_text().encode("utf-16-be"))
    # An export is not typed by hand, so it is enough that it is refused.
    advice = "" if name.startswith("export") else ".*Save it as UTF-8"
    with refused(f"{name}: {advice}"):
        READERS[name](name)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Règles de Zoë", "cp1252"), ("우리 집", "cp949"), ("똠방", "cp949"), ("⚅⚀⚀ → 🎲", "utf-8")],
)
def test_a_short_file_keeps_its_text_in_each_encoding(name, encoding):
    Path("rules.toml").write_bytes(f'name = "{name}"'.encode(encoding))
    assert ys.load_rules("rules.toml").name == name


@given(st.text("⚀⚁⚂⚃⚄⚅×→–é한🎲123456#=, \n") | st.text())
def test_valid_utf_8_is_always_read_as_utf_8(text):
    assert decode(text.encode()) == text.removeprefix("\ufeff")


@pytest.mark.parametrize("text", ["61166\xa0relic\xa03\n", "61166 ×3\n1", "61166 keep – 12345"])
def test_a_few_western_bytes_are_not_taken_for_korean(text):
    assert decode(text.encode("cp1252")) == text


def test_bytes_that_fit_no_encoding_are_refused():
    Path("rules.toml").write_bytes(b"plays = 4 # \x81\xff")
    with refused("rules.toml: this is not text"):
        ys.load_rules("rules.toml")


@pytest.mark.parametrize("name", ["rules.toml", "source.toml", "run.txt"])
def test_a_file_pasted_from_a_chat_may_keep_its_code_fences(name):
    read = READERS[name]
    Path(name).write_text(f"```text\n{(SAMPLES / name).read_text()}```\n")
    assert read(name) == read(SAMPLES / name)


@pytest.mark.parametrize("name", ["rules.toml", "day-source.toml", "run.txt"])
def test_capitals_do_not_matter(name):
    read = READERS[name]
    # A calibration's notes are free text, whose capitals are kept, so they are left out here.
    text = (SAMPLES / name).read_text().split("[calibration]")[0]
    Path(f"upper-{name}").write_text(text.upper())
    Path(name).write_text(text)
    assert read(f"upper-{name}") == read(name)
