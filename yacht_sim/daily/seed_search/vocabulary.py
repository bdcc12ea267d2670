"""The words, numbers and spellings that games use, each list with the commonest first."""

import functools
import re

from yacht_sim.daily.recipes.layout import COUNTERS
from yacht_sim.daily.recipes.spellings import FORMS, Spelling
from yacht_sim.daily.seed_search.groups import unique

NEAR = 96  # so many of a page's first clues are taken as likely

SEPARATORS = (":", "-", "_", "|", "", "/", "#", ".", " ", "::", ",", "@")
SALT_WORDS = (
    *("yacht", "daily", "dice", "yacht-roguelike", "yachtroguelike", "yacht_roguelike", "seed"),
    *("roguelike", "YachtRoguelike", "yachtRoguelike", "Yacht Roguelike", "yacht-daily", "gwirae"),
    *("daily-yacht", "yacht-dice", "daily-dice", "yacht-rogue", "roll", "v1", "game", "rng", "run"),
    *("rolls", "yacht roguelike", "Yacht", "yachtrogue", "yacht_rogue", "dice-daily", "yr", "v2"),
    *("YACHT", "DAILY", "Daily", "Dice", "day", "date", "salt", "puzzle", "challenge", "yahtzee"),
    *("rogue", "daily-seed", "yacht-v1", "yacht-roguelike-v1", "gwirae-yacht", "yacht:daily"),
    *("yacht-roguelike-daily", "yacht:dice", "yacht_daily", "daily_dice", "yacht_dice"),
)
LAST_WORDS = ("dice", "daily", "v1", "seed", "v2", "yacht", "roll", "rolls", "yacht-roguelike")
RELIC_WORDS = (
    *("relics", "relic", "charm", "reward", "charms", "rewards", "loot", "item", "items", "bonus"),
    *("r", "drop", "drops", "RELIC", "Relic", "shop", "2", "1", "b"),
)
COUNTER_WORDS = (
    ("stage", "play", "roll", "die"),
    ("s", "p", "r", "d"),
    ("stage", "round", "roll", "die"),
    ("stage", "hand", "roll", "die"),
    ("stage", "turn", "roll", "die"),
    ("s", "r", "r", "d"),
    ("s", "h", "r", "d"),
    ("s", "t", "r", "d"),
    ("level", "turn", "throw", "dice"),
    ("round", "turn", "reroll", "i"),
    ("S", "P", "R", "D"),
)
SALT_NUMBERS = (0x9E3779B9, 12345, 1337, 42, 0xDEADBEEF, 1000, 7919, 777, 0x5BD1E995, 0x85EBCA6B, 1)
# Factors that go together, for counters from the outermost in.
FACTOR_SETS = (
    (1000, 100, 10, 1),
    (10_000, 1000, 100, 10),
    (10_000, 1000, 100, 1),
    (1_000_000, 10_000, 100, 1),
    (100_000, 1000, 10, 1),
    (0x9E3779B9, 0x85EBCA6B, 0xC2B2AE35, 0x27D4EB2F),
    (73856093, 19349663, 83492791, 2654435761),
    (1_000_003, 10007, 101, 7),
    (104729, 7919, 101, 1),
    (7919, 104729, 1299709, 15485863),
    (1009, 131, 31, 7),
)
CONSTANTS = (
    *(1, 0x9E3779B9, 1000, 100, 10, 7919, 31, 2654435761, 0x85EBCA6B, 0xC2B2AE35, 104729, 7),
    *(10_000, 1_000_000, 1_000_003, 73856093, 12345, 1337, 42, 0xDEADBEEF, 17, 13, 101, 97, 1009),
    *(131, 37, 0x5BD1E995, 997, 100_000, 10007, 100_003, 9973, 0x6D2B79F5, 0x27D4EB2F, 65537),
    *(2, 3, 5, 11, 15, 16, 53, 256, 257, 777, 999, 9999, 1234, 4096, 65536, 1013, 7777, 977),
    *(0x165667B1, 19349663, 83492791, 1299709, 15485863, 31337, 6151),
    *(16777619, 2246822519, 3266489917, 0x1B873593, 0xCC9E2D51, 0x45D9F3B, 0x7F4A7C15, 54321),
    *(0xA5A5A5A5, 0x5A5A5A5A, 0x55555555, 0xAAAAAAAA, 0xCAFEBABE, 0xC0FFEE, 0x12345678, 0x5EED),
    *(0xABCDEF, 0xBEEF, 0xDEAD, 0xCAFE, 0xD1CE, 0xABCD, 0xFFFF, 0xFFFFFFFF, 0x5F3759DF, 0x1234),
    *(123456, 123456789, 987654321, 1234567, 99999, 99991, 999_983, 1013904223, 1664525, 49297),
    *(9301, 48271, 16807, 69069, 1103515245, 2166136261, 0x517CC1B7, 0x2545F491, 0x9E37, 8191),
    *(2024, 2025, 2026, 20, 25, 50, 64, 128, 500, 1024, 5000, 0xFF, 0xBADC0DE, 0xFEEDFACE),
)

COMMON_FORMS = ("YYYY-MM-DD", "YYYYMMDD", "YYYY-M-D", "days", "YYYY-M0-D", "toDateString")
FAMILIAR_FORMS = (
    *("YYYY/MM/DD", "YYYY.MM.DD", "YYYY_MM_DD", "YYYYMD", "YYYY/M/D", "YYYY.M.D", "YYYYM0D"),
    *("YYYY-MM0-DD", "YYYYMM0DD", "MM/DD/YYYY", "DD/MM/YYYY", "MM-DD-YYYY", "DD-MM-YYYY"),
    *("DD.MM.YYYY", "M/D/YYYY", "M-D-YYYY", "D-M-YYYY", "MMDDYYYY", "DDMMYYYY", "milliseconds"),
)
SPELLINGS = unique(
    [*map(Spelling, (*COMMON_FORMS, *FORMS)), Spelling("milliseconds", zone="Asia/Seoul")]
)
_ZONES = (
    *("America/New_York", "America/Los_Angeles", "America/Chicago", "America/Denver"),
    *("Europe/London", "Europe/Berlin", "Europe/Helsinki", "Australia/Sydney", "Pacific/Auckland"),
    *(f"UTC{hours:+}" for hours in range(-12, 15) if hours not in (0, 9)),
    *("UTC+3:30", "UTC+4:30", "UTC+5:30", "UTC+5:45", "UTC+6:30", "UTC+9:30"),
)
ZONED_SPELLINGS = (
    *(Spelling("milliseconds", zone=zone) for zone in _ZONES),
    Spelling("seconds", zone="Asia/Seoul"),
)


@functools.cache
def meanings(name: str) -> frozenset[str]:
    """The counters that a label or a variable may stand for; any, if its name does not say."""
    last = re.findall("[A-Za-z][a-z]*", name)[::-1] or [name]
    for word in (word.lower().removesuffix("s") or "s" for word in last):
        pairs = (pair for names in COUNTER_WORDS for pair in zip(names, COUNTERS, strict=True))
        if found := {counter for known, counter in pairs if known == word}:
            return frozenset(found)
    return frozenset(COUNTERS)
