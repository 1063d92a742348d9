"""The ranges of values that several formats have."""

from typing import Annotated

from pydantic import Field

MAX_TICK = 1_000_000_000
MIN_RATE, MAX_RATE = 0.001, 1_000_000

Tick = Annotated[int, Field(ge=0, le=MAX_TICK)]
Rate = Annotated[float, Field(ge=MIN_RATE, le=MAX_RATE)]
Name = Annotated[str, Field(min_length=1)]
