"""A run's sound, mixed from the pieces that a game starts on its ticks."""

import math
import wave
from fractions import Fraction
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from runbox_desktop.core.tracks.track_format import SOUND_NAMES
from runbox_desktop.media.sound import MOST_MINUTES
from runbox_desktop.record import _values
from runbox_desktop.record._clip import writing
from runbox_desktop.record._error import RecordError
from runbox_desktop.system.files import replacing


class SoundMix:
    def __init__(self, tick_rate: float) -> None:
        self._tick_rate = Fraction(tick_rate).limit_denominator(1001)
        self._rate = 0
        self._mix: NDArray[np.float32] = np.zeros((0, 2), np.float32)

    def add(self, tick: int, samples: object, rate: object) -> None:
        checked = _values.whole("The sound's rate", rate, 1000, 384_000)
        if self._rate not in (0, checked):
            raise RecordError(f"The sound at tick {tick} has rate {checked}, and the first had {self._rate}. Keep one.")
        piece = _scaled(samples)
        self._rate = checked
        end = self._sample_at(tick) + len(piece)
        if end > MOST_MINUTES * 60 * checked:
            raise RecordError(f"A run holds at most {MOST_MINUTES} minutes of sound. Record a shorter one.")
        if end > len(self._mix):
            self._mix = np.pad(self._mix, ((0, end), (0, 0)))
        self._mix[end - len(piece) : end] += piece

    def write(self, folder: Path, first: int, last: int) -> None:
        """Writes the sound from tick `first`, which is that of the first picture, to the end of the run."""
        if not self._rate:
            return
        begin = self._sample_at(first)
        end = self._sample_at(max(last, first + 1))
        heard = np.zeros((end - begin, 2), "<i2")
        part = self._mix[begin:end]
        heard[: len(part)] = np.round(part * 32768).clip(-32768, 32767)
        path = folder / SOUND_NAMES[0]
        with writing(path), replacing(path) as scratch, wave.open(str(scratch), "wb") as file:
            file.setparams((2, 2, self._rate, 0, "NONE", ""))
            file.writeframes(heard.tobytes())

    def _sample_at(self, tick: int) -> int:
        return math.floor(tick * self._rate / self._tick_rate)


def _scaled(samples: object) -> NDArray[np.float32]:
    """The samples as floats from −1 to 1, with a column for each channel."""
    if not isinstance(samples, np.ndarray):
        raise _values.wrong("The sound", samples, "a numpy array, such as pygame.sndarray.array(sound)")
    is_mono_or_stereo = samples.ndim > 0 and samples.shape[1:] in ((), (1,), (2,))
    is_known_type = samples.dtype == np.int16 or samples.dtype.kind == "f"
    if not (is_mono_or_stereo and is_known_type):
        raise RecordError(
            f"The sound is {samples.dtype} of shape {samples.shape}. "
            "Give int16, or floats from -1 to 1, of shape (samples,) or (samples, 2)."
        )
    if not np.isfinite(samples).all():
        raise RecordError("The sound holds NaN or infinity. Give floats from -1 to 1.")
    columns = samples if samples.ndim == 2 else samples[:, None]
    return np.asarray(columns / 32768 if samples.dtype == np.int16 else columns, np.float32)
