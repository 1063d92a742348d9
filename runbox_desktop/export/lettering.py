"""Text for Pillow, which has no font fallback of its own."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby

from PIL import ImageDraw, ImageFont

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

# Pillow finds a font by its file name in the system's font folders.
_FILES = (
    *("segoeui.ttf", "Helvetica.ttc", "NotoSans-Regular.ttf", "DejaVuSans.ttf", "LiberationSans-Regular.ttf"),
    *("NotoSansCJK-Regular.ttc", "DroidSansFallbackFull.ttf", "wqy-microhei.ttc", "wqy-zenhei.ttc"),
    *("msyh.ttc", "YuGothR.ttc", "malgun.ttf", "Nirmala.ttf", "Nirmala.ttc", "LeelawUI.ttf", "seguisym.ttf"),
    *("Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc", "Arial Unicode.ttf", "Apple Symbols.ttf", "FreeSerif.ttf"),
)
_IN_NO_FONT = "\U0010ffff"
_PLAINER = str.maketrans("−—–·", "----")
_LONGEST = 300


@cache
def _font(file: str, size: int) -> Font | None:
    try:
        return ImageFont.truetype(file, size)
    except OSError:
        return None


@cache
def _built_in(size: int) -> Font:
    return ImageFont.load_default(size)


@lru_cache(4096)
def _font_with(character: str, size: int) -> Font:
    for font in filter(None, (_font(file, size) for file in _FILES)):
        if character == " " or bytes(font.getmask(character)) != bytes(font.getmask(_IN_NO_FONT)):
            return font
    return _built_in(size)


def _pieces(text: str, size: int) -> Iterator[tuple[Font, str]]:
    for font, characters in groupby(text, lambda each: _font_with(each, size)):
        piece = "".join(characters)
        # Pillow's own font has no minus sign, and a number must not lose it.
        yield font, piece.translate(_PLAINER) if font is _built_in(size) else piece


def width_of(text: str, size: int) -> float:
    return sum(font.getlength(piece) for font, piece in _pieces(text, size))


def shortened(text: str, size: int, room: float) -> str:
    """The text as one line that fits the room, with an ellipsis if it was cut."""
    text = "".join(each if each.isprintable() else " " for each in text[:_LONGEST])
    while len(text) > 1:
        width = width_of(text, size)
        if width <= room:
            break
        text = text[: max(min(len(text) - 2, int(len(text) * room / width)), 0)] + "…"
    return text


def write(draw: ImageDraw.ImageDraw, x: float, baseline: float, text: str, size: int, color: str) -> float:
    """Returns where the text ends."""
    for font, piece in _pieces(text, size):
        draw.text((x, baseline), piece, color, font, anchor="ls")
        x += font.getlength(piece)
    return x
