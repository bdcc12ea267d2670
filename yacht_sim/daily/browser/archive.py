"""A saved game's pages and scripts, looked up by the addresses that they came from.

The user saves the game as a HAR file, which records every response that their browser received.
When we play the game, those responses stand in for the network.
"""

import re
from collections.abc import Sequence

from yacht_sim.base.errors import SavedGameError
from yacht_sim.base.har import Response

SAVE_AGAIN = (
    "Save it again with 'playwright open --channel chrome --save-har game.har ADDRESS', or from "
    "your browser's network panel with the cache disabled, and roll once before you save."
)

_GAME_NAME = re.compile("yacht|요트".encode(), re.IGNORECASE)  # in English or Korean
_SUCCESS_STATUSES = (200, 201, 203, 304)
_MAX_PAGES = 4
_MAX_REDIRECTS = 5


class Archive:
    """The responses of a HAR file.

    `pages` lists the addresses of the HTML pages that may be the game, the likeliest first.
    """

    def __init__(self, responses: Sequence[Response]) -> None:
        self._responses = [
            response for response in responses if response.url.startswith(("http:", "https:"))
        ]
        self._servable = [
            response
            for response in self._responses
            if response.body and response.status in _SUCCESS_STATUSES
        ]
        self.pages = _likeliest_page_urls(self._servable)
        if not self.pages:
            raise SavedGameError(f"it holds no page. {SAVE_AGAIN}")

    def find_response(self, method: str, url: str, *, wants_page: bool) -> Response | None:
        """Return the saved response to a request, following saved redirects, or None."""
        for _ in range(_MAX_REDIRECTS):
            response = self._best_match(method, url, wants_page)
            if response:
                return response
            target = self._redirect_target(url)
            if not target:
                return None
            url = target
        return None

    def _best_match(self, method: str, url: str, wants_page: bool) -> Response | None:
        """Return a response from the same address, even if its query string differs.

        A query often only defeats a cache, and differs at each visit. One address may serve both
        HTML and data, so the right kind of response counts for more than the exact query.
        """
        matches = [
            response
            for response in self._servable
            if response.method == method and _without_query(response.url) == _without_query(url)
        ]
        return max(
            matches,
            key=lambda response: (_is_page(response) == wants_page, response.url == url),
            default=None,
        )

    def _redirect_target(self, url: str) -> str | None:
        for response in self._responses:
            location = response.headers.get("location")
            if response.url == url and location:
                return _origin(url) + location if location.startswith("/") else location
        return None


def _likeliest_page_urls(responses: Sequence[Response]) -> list[str]:
    """List the pages that mention the game before the others, and the last opened first."""
    pages = [response for response in reversed(responses) if _is_page(response)]
    pages.sort(key=_mentions_game, reverse=True)
    distinct_urls = dict.fromkeys(page.url for page in pages)
    return list(distinct_urls)[:_MAX_PAGES]


def _mentions_game(page: Response) -> bool:
    return bool(_GAME_NAME.search(page.url.encode() + page.body))


def _is_page(response: Response) -> bool:
    return response.method == "GET" and "html" in response.content_type


def _without_query(url: str) -> str:
    return url.partition("?")[0]


def _origin(url: str) -> str:
    """Return the scheme and host of an address, such as `https://example.com`."""
    return "/".join(url.split("/")[:3])
