"""Making a copy of a run small enough to commit. The gate reads neither its clip nor its sound."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.result_reader import CLIP_NAMES
from runbox_desktop.core.runs.run import Run
from runbox_desktop.media.encode import EncoderError
from runbox_desktop.media.probe import probe
from runbox_desktop.media.small_copies import write_small_clip, write_small_sound
from runbox_desktop.media.sound import read_sound
from runbox_desktop.system.files import scratch_in

_CLIP_NAME, _SOUND_NAME = CLIP_NAMES[0], "clip.ogg"


def shrink_copy(run: Run, folder: Path, check_cancelled: Callable[[], None]) -> None:
    """`folder` has a copy of the run. Its clip and sound stay if they can't be read, or would get no smaller."""
    clip_path = folder / Path(run.clip.path).name if run.clip else None
    sound_path = folder / Path(run.sound.path).name if run.sound else None
    with scratch_in(folder) as small, suppress(Refusal, EncoderError):
        small.mkdir()
        originals: list[Path] = []
        samples = None
        if clip_path:
            clip = probe(clip_path)
            if write_small_clip(clip_path, clip, small / _CLIP_NAME, check_cancelled):
                originals.append(clip_path)
                if clip.has_sound and not sound_path:
                    samples = read_sound(str(clip_path), clip.timing.lead, check_cancelled)
            else:
                (small / _CLIP_NAME).unlink(missing_ok=True)
        if sound_path:
            originals.append(sound_path)
            samples = read_sound(str(sound_path), None, check_cancelled)
        if samples is not None:
            write_small_sound(samples, small / _SOUND_NAME)

        copies = list(small.iterdir())
        if _size_of(copies) < _size_of(originals):
            for path in originals:
                path.unlink()
            for path in copies:
                path.rename(folder / path.name)


def _size_of(files: list[Path]) -> int:
    return sum(each.stat().st_size for each in files)
