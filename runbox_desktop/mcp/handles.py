"""Work that may outlast a client's patience, and replies of more than one page."""

import json
import secrets
import threading
from base64 import b64encode
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from mcp.types import CallToolResult, ContentBlock, ImageContent, TextContent

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.scalars import whole_characters
from runbox_desktop.core.text import excerpt
from runbox_desktop.mcp.paging import Json

WAIT_SECONDS = 40.0
_MOST_RUNNING = 8
_MOST_KEPT = 32
_LONGEST_ERROR = 4_000


class ToolOutput(NamedTuple):
    pages: list[Json]
    png: bytes | None = None


class Handles:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(_MOST_RUNNING, "tool")
        self._work: dict[str, Future[ToolOutput]] = {}
        self._lock = threading.Lock()

    def start(self, work: Callable[[], ToolOutput], page: int = 1, wait: float = WAIT_SECONDS) -> CallToolResult:
        with self._lock:
            for old in [name for name, each in self._work.items() if each.done()][:-_MOST_KEPT]:
                del self._work[old]
            handle = secrets.token_hex(4)
            self._work[handle] = self._pool.submit(work)
        return self.poll(handle, page, wait)

    def poll(self, handle: str, page: int, wait: float) -> CallToolResult:
        try:
            if (work := self._work.get(handle)) is None:
                raise Refusal(f"There is no handle {excerpt(handle)}. Call the tool again.")
            pages, png = work.result(min(max(wait, 0), WAIT_SECONDS))
            if not 1 <= page <= len(pages):
                raise Refusal(f"There is no page {page}. Give one from 1 to {len(pages)}.")
        except TimeoutError:
            return _reply({"state": "running", "handle": handle, "next": "Call poll with this handle."})
        except Refusal as refusal:
            return CallToolResult(content=[TextContent(text=str(refusal)[:_LONGEST_ERROR])], is_error=True)
        report = pages[page - 1]
        if page < len(pages):
            report = report | {"handle": handle, "next": f"Call poll with this handle and page {page + 1}."}
        return _reply(report, png)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


def _reply(report: Json, png: bytes | None = None) -> CallToolResult:
    # A file may hold half a character, which the protocol's encoder refuses.
    text = whole_characters(json.dumps(report, ensure_ascii=False))
    content: list[ContentBlock] = [TextContent(text=text)]
    if png:
        content.append(ImageContent(data=b64encode(png).decode(), mime_type="image/png"))
    return CallToolResult(content=content, structured_content=json.loads(text))
