"""Writing one HTML file that needs nothing else: its data, its scripts, and clips as text."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Callable
from dataclasses import asdict
from html import escape
from pathlib import Path
from string import Template
from typing import Any, BinaryIO

from runbox_desktop.presentation.palette import DARK, LIGHT, Colors
from runbox_desktop.system.folders import resource

# A browser limits the length of one string, so a clip comes in pieces.
_PIECE = 3 * 2**20
_SHARED_SCRIPTS = ("parts", "timeline", "player", "controls")


def markup(title: str, data: dict[str, Any], script: str) -> list[bytes]:
    """Three parts. Clips go after the first if the script needs them at once, and else after the second."""
    page, style = (resource(f"page/page.{kind}").read_text("utf-8") for kind in ("html", "css"))
    style = f"{_variables(LIGHT)}\n@media (prefers-color-scheme: dark) {{ {_variables(DARK)} }}\n{style}"
    code = "\n".join(resource(f"page/{name}.js").read_text("utf-8") for name in (*_SHARED_SCRIPTS, *script.split()))
    values = {
        "title": escape(title),
        "data": json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        "style": style,
        "script": code,
        "style_hash": b64encode(hashlib.sha256(style.encode()).digest()).decode(),
        "script_hash": b64encode(hashlib.sha256(code.encode()).digest()).decode(),
    }
    return [
        Template(part).substitute(values).encode("utf-8", "backslashreplace") for part in page.split("<!-- clips -->\n")
    ]


def embed(clip: Path, name: str, file: BinaryIO, check_cancelled: Callable[[], None]) -> None:
    with clip.open("rb") as source:
        while piece := source.read(_PIECE):
            check_cancelled()
            file.write(b'<script type="text/plain" class="%b">%b</script>\n' % (name.encode(), b64encode(piece)))


def _variables(colors: Colors) -> str:
    named = asdict(colors) | {"A": colors.a, "B": colors.b}
    return f":root {{ {' '.join(f'--{name}: {color};' for name, color in named.items())} }}"
