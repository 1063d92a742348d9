"""Numbers and times for people. This is the only place that rounds."""

import math
from datetime import datetime

from runbox_desktop.core.text import NONE, local_time, scalar, sign_of

SLOT_NAMES = "AB"
ABOUT_ZERO = "≈ 0"
NEGLIGIBLE = 1e-9
"""What subtracting equal floats may leave over."""
ABOUT = "≈"
_LONGEST_VALUE = 7


def amount(value: float | None, *, signed: bool = False, decimals: int = 3, even: bool = False) -> str:
    """It has up to so many decimals, or more where those would show a real value as zero. `even` keeps final zeros."""
    if value is None:
        return NONE
    size = abs(value)
    if isinstance(value, int):
        digits = f"{size:,}"
    elif size < NEGLIGIBLE:
        size, digits = 0, "0.0"
    elif size < 10**-decimals or size >= 1e12:
        digits = f"{size:.2g}" if size < 1 else f"{size:.4g}"
    else:
        whole, _, fraction = f"{size:.{decimals}f}".partition(".")
        if not even:
            fraction = fraction.rstrip("0") or "0"
        digits = f"{whole}.{fraction}"
    return sign_of(value, signed=signed) + digits if size else digits


def short_value(value: float) -> str:
    """A game's own value, for a narrow place. One with many digits is rounded, and marked as that."""
    text = scalar(value)
    rounded = ABOUT + scalar(float(f"{value:.3g}"))
    return rounded if len(text) > max(_LONGEST_VALUE, len(rounded)) else text


def difference(value: float | None, beside: float | None) -> str:
    """An engine's single precision leaves a trace between two numbers that are the same to any reader."""
    if value and beside and NEGLIGIBLE <= abs(value) < min(5e-4, abs(beside) * 1e-5):
        return ABOUT_ZERO
    return amount(value, signed=True)


def percent(value: float | None) -> str:
    return NONE if value is None else f"{amount(value, signed=True, decimals=2, even=True)} %"


def short_time(moment: datetime) -> str:
    local, now = local_time(moment), datetime.now().astimezone()
    if local.date() == now.date():
        return f"{local:%H:%M:%S}"
    return f"{local.day} {local:%b %H:%M}" if local.year == now.year else f"{local.day} {local:%b ’%y %H:%M}"


def megabytes(size: int) -> str:
    if size < 2**20:
        return f"{math.ceil(size / 2**10)} KiB"
    return f"{size / 2**30:.2f} GiB" if size >= 2**30 else f"{size / 2**20:.1f} MiB"


def dollars(value: float | None, *, signed: bool = False) -> str:
    if value is None:
        return NONE
    text = amount(float(value), signed=signed, decimals=2, even=True) if value else "0.00"
    return f"{text[0]}${text[1:]}" if text[0] in "+−" else f"${text}"


def duration(seconds: float | None, *, signed: bool = False) -> str:
    if seconds is None:
        return NONE
    whole = round(abs(seconds))
    sign = sign_of(seconds, signed=signed)
    if whole == 0:
        return f"{sign}{abs(seconds):.2g} s"
    return f"{sign}{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}"
