"""Small JPEG copies of a clip's pictures in the cache, any of which can be shown at once.

They are written in parts, each whole or not at all, so the work goes on where it was left. A part's name has the hash
of its clip, and its pictures follow a table of where each ends.
"""

import io
import math
import os
import struct
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
from PIL import Image

from runbox_desktop.media.pixels import Pixels, fitted
from runbox_desktop.media.playable import Playable
from runbox_desktop.media.stills import Stills
from runbox_desktop.system.files import replacing
from runbox_desktop.system.sharing import open_shared

PART = 240
"""How many pictures a part holds."""
_LARGEST = (640, 360)
_QUALITY = 75
_END = struct.Struct("<I")
# Below so many pixels in all, a jump is as quick without.
LEAST_PIXELS = 30_000_000


def _part(playable: Playable, number: int) -> Path:
    return playable.path.with_name(f"{playable.path.stem}.{number}.small1")


def missing_parts(playable: Playable) -> list[int]:
    """The numbers of the parts that are still to be made. Those that are there are marked as used just now."""
    clip = playable.clip
    if clip.count * clip.size[0] * clip.size[1] <= LEAST_PIXELS:
        return []
    missing = []
    for number in range(math.ceil(clip.count / PART)):
        try:
            os.utime(_part(playable, number))
        except OSError:
            missing.append(number)
    return missing


def make_proxies(playable: Playable, has_room: Callable[[int], bool], check_cancelled: Callable[[], None]) -> None:
    """Make the missing parts. It stops when `has_room` says that the cache can't take a part's bytes."""
    if not (numbers := missing_parts(playable)):
        return
    with closing(Stills(playable, fitted(playable.clip.size, _LARGEST))) as stills, suppress(OSError):
        for number in numbers:
            pictures = io.BytesIO()
            # The table begins with a 0, so that each picture starts where the entry before it ends.
            ends = [0] * (PART + 1)
            first = number * PART
            for index in range(first, min(first + PART, playable.clip.count)):
                check_cancelled()
                Image.fromarray(stills.at(index, check_cancelled)).save(pictures, "JPEG", quality=_QUALITY)
                ends[index - first + 1] = pictures.tell()
            content = b"".join((*map(_END.pack, ends), pictures.getvalue()))
            if not has_room(len(content)):
                return
            with replacing(_part(playable, number), named_by_content=True) as scratch:
                scratch.write_bytes(content)


def proxy_of(playable: Playable, index: int) -> Pixels | None:
    number, at = divmod(index, PART)
    try:
        with open_shared(_part(playable, number)) as file:
            file.seek(at * _END.size)
            (start,), (end,) = _END.iter_unpack(file.read(2 * _END.size))
            file.seek((PART + 1) * _END.size + start)
            return np.asarray(Image.open(io.BytesIO(file.read(max(end - start, 0))), formats=["JPEG"]))
    except (OSError, ValueError, struct.error):
        return None
