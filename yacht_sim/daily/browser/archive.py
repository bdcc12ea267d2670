"""A saved game's pages and scripts, looked up by the requests that they answered.

The user saves the game as a HAR file, which records every response that their browser received.
When we play the game, those responses stand in for the network.

A reply to `/salt?date=2027-03-04` says nothing about any other date. So a request gets only a
response that was recorded for that very request. The exceptions are static files, whose query just
defeats a cache, and the `_rsc` parameter, with which Next.js does the same.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from yacht_sim.base.errors import SavedGameError
from yacht_sim.base.har import Response

SAVE_AGAIN = "Save it again with 'yacht-sim save-game ADDRESS'."

_GAME_NAME = re.compile("yacht|요트".encode(), re.IGNORECASE)  # in English or Korean
_MAX_PAGES = 4

# Chromium's names for the kinds of request that fetch a static file.
_STATIC_KINDS = ("Script", "Stylesheet", "Image", "Font", "Media", "Manifest")
_STATIC_PATH = re.compile(r"\.(m?js|css|wasm|svg|png|jpe?g|gif|webp|woff2?|ttf|mp3|ogg|wav|glb)$")
_DATE = re.compile(r"(?<!\d)20\d\d\D?[01]\d\D?[0-3]\d(?!\d)")
_VERSION_PARAMETERS = {"v", "ver", "version", "rev", "hash", "dpl", "t", "ts", "_", "cb", "r"}
_FRAMEWORK_PARAMETER = "_rsc"


class Request(NamedTuple):
    method: str
    url: str
    kind: str  # Chromium's name for what is wanted, such as "Document", "Script" or "Fetch"
    body_digest: str = ""


class Archive:
    """The responses of a HAR file.

    `pages` lists the addresses of the HTML pages that may be the game, the likeliest first.
    """

    def __init__(self, responses: Sequence[Response]) -> None:
        answered = [
            response
            for response in responses
            if response.url.startswith(("http:", "https:")) and _is_answered(response)
        ]
        self._by_endpoint: dict[tuple[str, str], list[Response]] = defaultdict(list)
        for response in answered:
            self._by_endpoint[_endpoint(response.method, response.url)].append(response)
        self.pages = _likeliest_page_urls(answered)
        if not self.pages:
            raise SavedGameError(f"it holds no page. {SAVE_AGAIN}")

    def find_response(self, request: Request) -> Response | None:
        """Return the response that was recorded for a request, or None."""
        matches = [response for response in self._similar(request) if _answers(response, request)]
        return _best_of(matches, request)

    def find_stand_in(self, request: Request) -> Response | None:
        """Return the response to a request that differs only in its query, body or digits.

        It is not the true response, and serves only to test whether the dice depend on that.
        """
        return _best_of(self._similar(request), request)

    def _similar(self, request: Request) -> list[Response]:
        return self._by_endpoint.get(_endpoint(request.method, request.url), [])


def _is_answered(response: Response) -> bool:
    """Return whether the file holds an answer. A blocked request has none, nor has a cached one."""
    if response.status == 304:
        return bool(response.body)
    return response.status >= 200 and (bool(response.body) or response.is_whole)


def _endpoint(method: str, url: str) -> tuple[str, str]:
    return method, re.sub(r"\d+", "0", _without_query(url))


def _answers(response: Response, request: Request) -> bool:
    if _without_query(response.url) != _without_query(request.url):
        return False
    if response.request_digest != request.body_digest:
        return False
    recorded, asked = _parameters(response.url), _parameters(request.url)
    if not _is_static(request):
        return recorded == asked
    # Even a script can be made to order, so only a parameter that marks a version may differ.
    differing = {name for name, value in asked.items() if recorded.get(name, value) != value}
    return differing <= _VERSION_PARAMETERS


def _is_static(request: Request) -> bool:
    path, _, query = request.url.partition("?")
    if _DATE.search(query):
        return False
    return request.kind in _STATIC_KINDS or bool(_STATIC_PATH.search(path))


def _best_of(responses: list[Response], request: Request) -> Response | None:
    """Choose among responses. One address may serve both HTML and data, or redirect only once."""
    wants_page = request.kind == "Document"

    def merit(response: Response) -> tuple[bool, ...]:
        is_success = response.status < 300 or response.status == 304
        is_right_kind = _is_page(response) == wants_page
        return is_success, is_right_kind, response.is_whole, response.url == request.url

    return max(responses, key=merit, default=None)


def _likeliest_page_urls(responses: Sequence[Response]) -> list[str]:
    """Rank the pages. Of equally likely ones, the last that was opened comes first."""
    pages = [response for response in responses if _is_page(response)]

    def likelihood(page: Response) -> tuple[bool, ...]:
        # Some browsers do not say which pages were frames. Adverts then differ by their host.
        is_on_first_host = urlsplit(page.url).netloc == urlsplit(pages[0].url).netloc
        # An advert's query quotes the page that it stands on, so the query is left out.
        mentions_game = _GAME_NAME.search(_without_query(page.url).encode() + page.body)
        # A static host serves a working page with status 404, so such a page is still a candidate.
        return page.is_top_level, bool(mentions_game), is_on_first_host, page.status < 400

    ranked = sorted(pages, key=likelihood)[::-1]
    return list(dict.fromkeys(page.url for page in ranked))[:_MAX_PAGES]


def _is_page(response: Response) -> bool:
    is_html = "html" in response.content_type and bool(response.body)
    return response.method == "GET" and is_html and "location" not in response.headers


def _without_query(url: str) -> str:
    return url.partition("?")[0]


def _parameters(url: str) -> dict[str, list[str]]:
    parameters = parse_qs(url.partition("?")[2], keep_blank_values=True)
    parameters.pop(_FRAMEWORK_PARAMETER, None)
    return parameters
