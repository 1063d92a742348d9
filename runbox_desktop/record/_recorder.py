"""One run, from its first tick to its result.json."""

import json
import os
from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from numpy.typing import NDArray

from runbox_desktop.core.ranges import MAX_RATE, MAX_TICK, MIN_RATE
from runbox_desktop.core.runs.events import fold
from runbox_desktop.core.runs.result_format import RULE_KEYS
from runbox_desktop.core.runs.result_reader import MAX_BYTES, MAX_EVENTS, RESULT_NAME
from runbox_desktop.core.timestamps import iso
from runbox_desktop.record import _values
from runbox_desktop.record._capture import Capture
from runbox_desktop.record._clip import clip_rate, writing
from runbox_desktop.record._error import RecordError
from runbox_desktop.record._folders import claim_folder, new_run_folder, scenario_folder
from runbox_desktop.record._pictures import Picture, pixels_of
from runbox_desktop.record._request import OWN_TUNING, Request, read_tape, set_live, values_to_set_live
from runbox_desktop.record._sound import SoundMix
from runbox_desktop.record._tracks import TrackRows
from runbox_desktop.system.files import write_text

_LONGEST_REASON = 500


class Recorder:
    """Writes one run under `root/.harness-out/game/scenario`.

        with Recorder("hop", "gap", tick_rate=60, tuning={"gravity": 900}) as run:
            while not game.over:
                if game.step() == "jumped":
                    run.event("jump", x=game.x, y=game.y)
                run.picture(game.draw())
                run.advance()
            run.check("alive", game.alive)

    The run passes when every check is ok and the block ends without an exception. Under `runbox record` it goes to
    the folder that is asked for, and `scenario`, `seed` and `tuning` say what to play.
    """

    def __init__(
        self,
        game: str | None = None,
        scenario: str | None = None,
        *,
        tick_rate: float,
        root: str | os.PathLike[str] = ".",
        label: str | None = None,
        tuning: Mapping[str, float | str | bool | None] | None = None,
        claims: Mapping[str, float] | None = None,
        measure: Mapping[str, str] | None = None,
        seed: int | str | None = None,
        stride: int = 1,
        run_at: datetime | None = None,
        units: Mapping[str, str] | None = None,
        view: Mapping[str, object] | None = None,
        measures: Mapping[str, Mapping[str, str]] | None = None,
    ) -> None:
        if not isinstance(root, str | os.PathLike) or "\0" in os.fspath(root):
            raise _values.wrong("root", root, "the path of the project")
        if run_at is not None and (not isinstance(run_at, datetime) or run_at.utcoffset() is None):
            raise _values.wrong("run_at", run_at, "a datetime with a time zone")
        asked = Request.read()
        self._asked_folder = asked.folder
        self._has_pictures = asked.pictures
        if asked.folder:
            self._scenario_folder = asked.folder.parent
            scenario = asked.scenario or asked.folder.parent.name
            label = asked.label if label is None else label
            seed = asked.seed if seed is None else seed
            own: dict[str, Any] = _values.named("tuning", {} if tuning is None else tuning)
            tuning = (asked.tuning | own) or None
        else:
            self._scenario_folder = scenario_folder(Path(root), game, scenario)
        self.scenario = str(scenario)
        self.seed = seed
        self.tuning = dict(tuning) if isinstance(tuning, Mapping) else {}
        self._run_at = run_at
        self._tape = tape = read_tape()
        self.tape_ticks = tape.ticks
        self._analog = {action for action, holds in tape.holds.items() if any(each.strength != 1 for each in holds)}
        self._stride = _values.whole("stride", stride, 1, MAX_TICK)
        tick_rate = _values.number("tick_rate", tick_rate, MIN_RATE, MAX_RATE)
        self._fields: dict[str, object] = {
            "label": None if label is None else _values.text("label", label),
            "tick_rate": tick_rate,
            "capture_stride": self._stride,
            "seed": _values.scalar("seed", seed),
        }
        for what, given, read in (
            ("tuning", tuning, _values.scalar),
            ("own_tuning", OWN_TUNING if asked.folder and OWN_TUNING else None, _values.scalar),
            ("claims", claims, _values.number),
            ("measure", measure, _values.name),
            ("units", units, _values.text),
            ("measures", measures, _values.named_measure),
        ):
            if given is not None:
                values = _values.named(what, given)
                self._fields[what] = {key: read(f"{what}[{key!r}]", value) for key, value in values.items()}
        if unknown := [key for key in measure or () if key not in RULE_KEYS]:
            raise _values.wrong("A key of measure", unknown[0], f"one of {', '.join(RULE_KEYS)}")
        if view is not None:
            self._fields["view"] = _values.view(view)
        self._tracks = TrackRows()
        self._sound = SoundMix(tick_rate)
        self._metrics: dict[str, float] = {}
        self._capture = Capture(clip_rate(tick_rate, self._stride), self._stride)
        self._events: list[str] = []
        self._event_bytes = 0
        self._counts: Counter[str] = Counter()
        self._checks: list[dict[str, object]] = []
        self._tick = 0
        self._last_picture_tick: int | None = None
        self._folder: Path | None = None
        self._ended = False

    @property
    def folder(self) -> Path:
        """The run's own folder, from the start of the `with` block on."""
        if self._folder is None:
            raise RecordError("The run has not begun. Use `with Recorder(...) as run:`.")
        return self._folder

    @property
    def key(self) -> str:
        """`game/scenario/runId`, which names the run on the command line."""
        return "/".join(self.folder.parts[-3:])

    @property
    def tick(self) -> int:
        """The tick that events and pictures now belong to, from 0."""
        return self._tick

    @property
    def wants_picture(self) -> bool:
        """False on the ticks that the stride leaves out, and all through a preview. Drawing can then be skipped."""
        return self._has_pictures and self._capture.next_tick in (None, self._tick)

    def held(self, action: str) -> float:
        """How strongly the scenario's tape holds this action on this tick, from 0 to 1."""
        return self._tape.held(self._tick, action)

    def event(self, name: str, /, *, x: float | None = None, y: float | None = None, **fields: object) -> None:
        """Something happened on this tick. Further fields take any JSON value."""
        self._check_open()
        event: dict[str, object] = {"frame": self._tick, "name": _values.name("An event's name", name)}
        where = f"of {name} at tick {self._tick}"
        for axis, position in (("x", x), ("y", y)):
            if position is not None:
                event[axis] = _values.number(f"{axis} {where}", position)
        for key, value in _values.named(f"the fields {where}", fields).items():
            if fold(key) in ("frame", "name", "x", "y"):
                raise RecordError(f"The field {key} {where} would be read as the event's own {fold(key)}. Rename it.")
            event[key] = _values.nested(f"{key} {where}", value)
        line = f"\n    {json.dumps(event, ensure_ascii=False)}"
        size = self._event_bytes + len(line.encode()) + 1
        # The last MiB is kept for the other fields.
        if len(self._events) == MAX_EVENTS or size > MAX_BYTES - 2**20:
            raise RecordError(f"A run holds at most {MAX_EVENTS:,} events and 64 MiB. Record fewer events.")
        self._events.append(line)
        self._event_bytes = size
        self._counts[name] += 1

    def picture(self, picture: Picture, *, size: tuple[int, int] | None = None) -> None:
        """What this tick looks like. The first picture starts the clip; those that the stride leaves out are ignored.

        Takes a uint8 array of (height, width, 3 or 4), the bytes of a PNG or a JPEG, RGB or RGBA bytes with
        `size=(width, height)`, or a Surface.
        """
        self._check_open()
        if self._last_picture_tick == self._tick:
            raise RecordError(f"Tick {self._tick} has a picture already. Call advance() at the end of each tick.")
        if self.wants_picture:
            self._capture.add(self.folder, self._tick, pixels_of(picture, size))
        self._last_picture_tick = self._tick

    def track(self, name: str | Mapping[str, object] | None = None, value: object = None, /, **more: object) -> None:
        """The state after this tick: `track("hero.vy", vy)`, `track({...})` or `track(hero=(x, y), on_floor=True)`.

        A value is a number, a flag or text. A pair is a point, a Rect a box, and a dict gives `name.key`.
        None leaves the cell empty, so that a flag or a state holds. For a state that has no value, give `NOTHING`.
        """
        self._check_open()
        if isinstance(name, str):
            self._tracks.add(self._tick, name, value)
        elif name is not None:
            more = {**_values.named("What track() is given", name), **more}
        for each, given in more.items():
            self._tracks.add(self._tick, each, given)

    def sound(self, samples: NDArray[Any], rate: int = 44_100) -> None:
        """A sound that starts on this tick, mixed with those that still play: an effect, or the tick's own samples."""
        self._check_open()
        self._sound.add(self._tick, samples, rate)

    def metric(self, name: str, value: float) -> None:
        """A number of the whole run that the harness worked out itself."""
        self._check_open()
        self._metrics[_values.name("A metric's name", name)] = _values.number(f"The metric {name}", value)

    def advance(self) -> None:
        """End this tick. The number of calls is the run's length."""
        self._check_open()
        if self._capture.next_tick == self._tick:
            raise RecordError(
                f"Tick {self._tick} has no picture, so later ones would show at the wrong ticks. "
                "Call picture() whenever wants_picture is true."
            )
        for action in self._tape.holds:
            strength = self.held(action)
            self._tracks.add(self._tick, f"input.{action}", strength if action in self._analog else strength > 0)
        if self._tick == 0:
            # Not before, as the game may still be reading its values to set itself up.
            set_live(values_to_set_live())
        self._tick += 1

    def check(self, name: str, ok: bool, detail: str | None = None) -> None:
        """Something that must hold. One that does not fails the run."""
        self._check_open()
        check: dict[str, object] = {"name": _values.name("A check's name", name)}
        check["ok"] = _values.flag(f"ok of the check {name}", ok)
        if detail is not None:
            check["detail"] = _values.text(f"detail of the check {name}", detail)
        self._checks.append(check)

    def reason(self, text: str) -> None:
        """Why the run ended."""
        self._check_open()
        self._fields["reason"] = _values.text("reason", text)

    def __enter__(self) -> Self:
        if self._folder is not None:
            raise RecordError("A Recorder records one run. Make a new one.")
        run_at = (self._run_at or datetime.now(UTC)).astimezone(UTC)
        self._fields["run_at"] = iso(run_at)
        with writing(self._scenario_folder):
            if self._asked_folder:
                self._folder = claim_folder(self._asked_folder)
            else:
                self._folder = new_run_folder(self._scenario_folder, run_at)
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        self._ended = True
        if error is not None:
            cause = repr(error)[:_LONGEST_REASON].encode(errors="replace").decode()
            self._fields["reason"] = f"stopped at tick {self._tick} by {cause}"
            self._checks.append({"name": "ran_to_end", "ok": False, "detail": cause})
        try:
            self._capture.finish()
            self._tracks.write(self.folder)
            if self._has_pictures:
                self._sound.write(self.folder, self._capture.start, self._tick)
            # Last, because a run folder counts as finished once it has this file.
            with writing(self.folder / RESULT_NAME):
                write_text(self.folder / RESULT_NAME, self._result())
        except RecordError as failure:
            if error is None:
                raise
            error.add_note(str(failure))

    def _check_open(self) -> None:
        if self._folder is None or self._ended:
            raise RecordError("The run is not being recorded. Make this call inside `with Recorder(...) as run:`.")

    def _result(self) -> str:
        fields = {
            **self._fields,
            "frames": self._tick,
            "passed": all(check["ok"] for check in self._checks),
            "capture_start": self._capture.start,
            "counts": self._counts,
            "checks": self._checks,
            "metrics": self._metrics or None,
        }
        head = json.dumps({key: each for key, each in fields.items() if each is not None}, ensure_ascii=False, indent=2)
        result = head.removesuffix("\n}") + f',\n  "events": [{",".join(self._events)}\n  ]\n}}\n'
        if len(result.encode()) > MAX_BYTES:
            raise RecordError(f"{RESULT_NAME} would be over the limit of 64 MiB. Record less.")
        return result
