"""The sample project: which runs it holds, and the harness that records them."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from runbox_desktop.demo import catapult, catapult_art, platformer, platformer_art
from runbox_desktop.demo.outcome import Outcome
from runbox_desktop.media.pixels import Pixels
from runbox_desktop.record import Recorder

VERSION: int = 1
"""Raise this when the output changes, so that a copy built earlier is not reused."""

_FIRST_RUN_AT = datetime(2025, 3, 14, 9, 30, tzinfo=UTC)
_BETWEEN_RUNS = timedelta(minutes=7, seconds=19)
_SEED = 7


@dataclass(frozen=True)
class _Run:
    scenario: str
    label: str
    tuning: dict[str, float]
    frames: int
    tick_rate: int
    outcome: Outcome
    picture: Callable[[int], Pixels] | None
    stride: int = 1
    measure: dict[str, str] | None = None


def build(folder: Path) -> None:
    """Write the sample runs under `folder/.harness-out`."""
    runs = _runs()
    times = [_FIRST_RUN_AT + index * _BETWEEN_RUNS for index in range(len(runs))]
    # The encoder lets go of the interpreter lock, so one run is drawn while another is encoded.
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(partial(_write, folder), runs, times))


def _runs() -> list[_Run]:
    """Oldest first. The last two are the pair that opens first, so they differ in one value only."""
    stock = platformer.Tuning()
    return [
        _volley("stock", catapult.Tuning()),
        _volley("high lob", catapult.Tuning(angle=47)),
        _jump("sprint, no clip", replace(stock, run_speed=208), clip=False),
        _jump("heavy", replace(stock, gravity=2200)),
        _jump("snappy, stride 3", replace(stock, jump_speed=660, gravity=1800, fall_multiplier=1.5), stride=3),
        _jump("poppy", replace(stock, jump_speed=620)),
        _jump("stock", stock),
        _jump("floaty", replace(stock, gravity=900)),
    ]


def _jump(label: str, tuning: platformer.Tuning, *, stride: int = 1, clip: bool = True) -> _Run:
    run = platformer.play(tuning)
    picture = partial(platformer_art.picture, run) if clip else None
    return _Run(
        "dusk-hop/pit-jump", label, asdict(tuning), platformer.TICKS, platformer.TICK_RATE, run.outcome, picture, stride
    )


def _volley(label: str, tuning: catapult.Tuning) -> _Run:
    volley = catapult.play(tuning, _SEED)
    picture = partial(catapult_art.picture, volley)
    return _Run(
        "catapult/volley",
        label,
        asdict(tuning),
        catapult.TICKS,
        catapult.TICK_RATE,
        volley.outcome,
        picture,
        measure=catapult.MEASURE,
    )


def _write(root: Path, run: _Run, run_at: datetime) -> None:
    game, scenario = run.scenario.split("/")
    outcome = run.outcome
    with Recorder(
        game,
        scenario,
        root=root,
        tick_rate=run.tick_rate,
        label=run.label,
        tuning=run.tuning,
        claims={"reach": round(outcome.reach, 2)},
        measure=run.measure,
        seed=_SEED,
        stride=run.stride,
        run_at=run_at,
    ) as recorder:
        for tick in range(run.frames):
            for event in outcome.events:
                if event.frame == tick:
                    fields = {} if event.stone is None else {"stone": event.stone}
                    recorder.event(event.name, x=round(event.x, 2), y=round(event.y, 2), **fields)
            if run.picture and recorder.wants_picture:
                recorder.picture(run.picture(tick))
            recorder.advance()
        for check in outcome.checks:
            recorder.check(check.name, check.ok, check.detail)
        recorder.reason(outcome.reason)
