"""One value of a game that can be tuned."""

import math
from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import Field, FiniteFloat, model_validator

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.scalars import number, same, whole_characters
from runbox_desktop.core.text import excerpt
from runbox_desktop.system.user_files import UserFile, WrongField

Value = bool | int | float | str
Tuning = dict[str, Value]
_Number = int | FiniteFloat
_Value = bool | _Number | Annotated[str, Field(pattern=r"^[^\x00]*$")]
_FLAGS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_A_NUMBER = "Write a number, without quotes."
_MOST_STEPS = 1000
_LARGEST_END = 1e300


class Parameter(UserFile):
    default: _Value = Field(description="Write a number, true, false or text in quotes.")
    min: _Number | None = Field(None, description=_A_NUMBER)
    max: _Number | None = Field(None, description=_A_NUMBER)
    step: _Number | None = Field(None, description="Write a number above 0.")
    choices: list[_Value] | None = Field(None, min_length=1, description='Write a list such as ["linear", "cubic"].')
    path: str | None = Field(None, alias="property", description='Write a path such as "Level/Player:speed".')
    group: str | None = Field(None, description='Write a heading in quotes, such as "Jumping".')

    @model_validator(mode="after")
    def _fits(self) -> Self:
        for name in ("min", "max", "step"):
            if getattr(self, name) is not None and not self.is_number:
                raise WrongField("Only a number has a range. Remove it, or write the default without quotes.", name)
        if self.min is not None and self.max is not None and self.min >= self.max:
            raise WrongField("Write a max that is above the min.", "max")
        if self.step is not None and self.step <= 0:
            raise WrongField("Write a number above 0.", "step")
        if self.choices and not any(same(self.default, each) for each in self.choices):
            raise WrongField("Write one of the choices.", "default")
        return self

    @property
    def is_number(self) -> bool:
        return not isinstance(self.default, bool | str)

    @property
    def is_whole(self) -> bool:
        """Its default, range and step are all written without a decimal point."""
        return self.is_number and not any(type(each) is float for each in (self.default, self.min, self.max, self.step))

    @property
    def range(self) -> tuple[float, float] | None:
        """There is none without both ends, or if they are too large or too close together to compute with."""
        if self.min is None or self.max is None or self.choices:
            return None
        if max(abs(self.min), abs(self.max)) > _LARGEST_END or self.max - self.min < 1 / _LARGEST_END:
            return None
        return self.min, self.max

    @property
    def interval(self) -> float:
        """The distance between two neighbouring values that a slider or the tuner gives."""
        if self.step:
            return self.step
        low, high = self.range or (0, 100)
        finest = 10.0 ** math.ceil(math.log10((high - low) / _MOST_STEPS))
        return max(finest, 1.0) if self.is_whole else finest

    def at(self, share: float) -> Value:
        """The value that is nearest to this share of the range."""
        assert self.range
        low, high, interval = (Decimal(repr(each)) for each in (*self.range, self.interval))
        steps = min(round(Decimal(max(share, 0)) * (high - low) / interval), int((high - low) / interval))
        return self.value_of("", float(low + steps * interval))

    def share_of(self, value: Any) -> float:
        assert self.range
        return float((value - self.range[0]) / (self.range[1] - self.range[0]))

    def value_of(self, name: str, given: Any) -> Value:
        """Turns what was typed, or what a file holds, into a value of this parameter's type."""
        text = as_text(given).strip()
        if self.choices:
            for each in self.choices:
                if text == as_text(each) or (number(each) is not None and number(each) == _typed_number(text)):
                    return each
            expected = f"one of {', '.join(map(as_text, self.choices))}"
        elif isinstance(self.default, bool):
            if text.lower() in _FLAGS:
                return _FLAGS[text.lower()]
            expected = "true or false"
        elif isinstance(self.default, str):
            if isinstance(given, Value) and "\0" not in text:
                return whole_characters(as_text(given))
            expected = "text"
        elif (value := _typed_number(text)) is not None:
            if text.lstrip("+-").isdecimal() and type(self.default) is int:
                return int(text)
            return int(value) if type(self.default) is int and value.is_integer() and abs(value) < 2**53 else value
        else:
            expected = "a number, with a point for decimals"
        raise Refusal(f"{name} can't be {excerpt(given)}. Give {expected}.")


def _typed_number(text: str) -> float | None:
    try:
        value = float(text.replace("−", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def as_text(value: object) -> str:
    """The value as a program is given it on its command line."""
    return str(value).lower() if isinstance(value, bool) else str(value)
