"""A saved game's pages and scripts, by the addresses that they came from."""

import re
from collections.abc import Sequence

from yacht_sim.base.errors import SavedGameError
from yacht_sim.base.har import Response

SAVE_AGAIN = (
    "Save it again with 'playwright open --channel chrome --save-har game.har ADDRESS', or from "
    "your browser's network panel with the cache disabled, and roll once before you save."
)

_GAME = re.compile("yacht|요트".encode(), re.IGNORECASE)
_GOOD = (200, 201, 203, 304)
_MOST_PAGES = 4
_MOST_REDIRECTS = 5


class Archive:
    def __init__(self, responses: Sequence[Response]) -> None:
        self._responses = [one for one in responses if one.url.startswith(("http:", "https:"))]
        self._whole = [one for one in self._responses if one.body and one.status in _GOOD]
        pages = [one for one in reversed(self._whole) if _is_page(one)]
        pages.sort(key=lambda page: not _GAME.search(page.url.encode() + page.body))
        # The likeliest first: one that names the game, and then the last that was opened.
        self.pages = list(dict.fromkeys(page.url for page in pages))[:_MOST_PAGES]
        if not self.pages:
            raise SavedGameError(f"it holds no page. {SAVE_AGAIN}")

    def answer(self, method: str, url: str, as_page: bool) -> Response | None:
        for _ in range(_MOST_REDIRECTS):
            # A query often only defeats a cache, and differs at each visit.
            alike = [
                one for one in self._whole if (one.method, _bare(one.url)) == (method, _bare(url))
            ]
            if alike:
                return max(alike, key=lambda one: (_is_page(one) == as_page, one.url == url))
            moved = (one.headers.get("location") for one in self._responses if one.url == url)
            if not (target := next(filter(None, moved), None)):
                break
            url = "/".join(url.split("/")[:3]) + target if target.startswith("/") else target
        return None


def _is_page(response: Response) -> bool:
    return response.method == "GET" and "html" in response.kind


def _bare(url: str) -> str:
    return url.partition("?")[0]
