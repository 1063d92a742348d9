"""What can be wrong with a run, each with a stable code and its fix."""

from dataclasses import dataclass

FIXES = {
    "run-at-missing": 'Write "run_at" as ISO-8601 in UTC, such as "2026-08-08T10:42:00Z".',
    "run-at-no-zone": 'End "run_at" with Z, or with its offset from UTC.',
    "not-utf8": "Write the file as UTF-8.",
    "non-finite": "Write null for a value that is not known, and look for the division by zero behind it.",
    "event-past-end": 'Count "frames" and each event\'s "frame" on the same clock.',
    "passed-with-failed-check": 'Set "passed" to true only when every check is ok.',
    "spans-overlap": 'Set "measure.by" to the event field that tells the spans apart.',
    "zero-ignored": 'Leave "measured" and "claimed" out, or write null, when they are not set.',
    "claims-differ": 'Write the claim once: as "claims.reach", or as "claimed".',
    "stride-inferred": 'Write "capture_stride" in result.json.',
    "clip-rate": "Encode the clip at the tick rate divided by the capture stride.",
    "clip-out-of-sync": "Capture one picture every capture_stride ticks, with the engine on a fixed time step.",
    "clip-ambiguous": (
        'Write "capture_stride" in result.json, or choose on the picture, or use `runbox game GAME --place-by`.'
    ),
    "clip-stopped-early": "Keep the recorder running until the run ends.",
    "pictures-missing": "Capture on a fixed time step, so that the game waits for each picture.",
    "frozen-picture": "Keep the game's window drawing while it captures, and capture after each tick is drawn.",
    "several-videos": "Name the one to play clip.mp4 or clip.webm, or move the others away.",
    "hdr-clip": "Record without HDR, or tone-map the clip to BT.709.",
    "colours-guessed": "Tag it when you encode: `-colorspace bt709` for FFmpeg, or `bt470bg` if it is BT.601.",
    "clip-unreadable": "Record or encode the clip again, as H.264 in MP4.",
    "repeated-pictures": (
        "Run the engine on a fixed time step while it captures (Godot: --fixed-fps 60). "
        "Give FFmpeg -framerate before -i, or use `runbox encode`."
    ),
    "not-deterministic": (
        "If the game's code changed, record once more and check the new run alone: `runbox check RUN`. If not, "
        'state what changed in "tuning", seed every random generator, and move things by ticks and not by the '
        "clock (Godot: in _physics_process, with no threads)."
    ),
    "no-effect": (
        "Check that the game uses the value in this scenario, and does not set it again or copy it before it is tuned."
    ),
    "player-lost": "Track a node that lasts for the whole scenario, end it sooner, or try another value.",
    "input-not-taped": "Have the game read that input through an action, and play the scenario again.",
    "game-error": "Correct the error in the game, and record the run again.",
    "needs-display": "Record it with a display. On Linux without one, as in CI, put `xvfb-run -a` before the command.",
    "full-solve-mismatch": "A full solve has a clean audit, a verified replay, a passed round trip and every level.",
    "several-changes": "Change one thing between two runs.",
    "measures-differ": 'Record both runs with one "measure".',
    "seeds-differ": "Record both runs with one seed.",
    "tapes-differ": "Record both runs with the scenario's present tape.",
    "tick-rates-differ": "Record both runs at one tick rate.",
    "tracks-unreadable": "Correct the tracks file, or record the run again.",
    "tracks-cut-off": "Close the tracks file before result.json is written.",
    "tracks-past-end": "Count the ticks of the tracks from the start of the run, and begin a new file for each run.",
    "track-read-as-text": "Write a plain number in every cell, with a column of its own for each number.",
    "pictures-backwards": "Number the pictures from 0, or put an underscore before a minus sign, as in frame_-3.png.",
    "name-unreadable": "Rename the run again, or delete its runbox-name.json.",
    "measure-invalid": "Correct that measure.",
    "sound-unreadable": "Record the sound again, as a WAV file or as the clip's own stream.",
    "sound-left-out": "Encode the clip at the tick rate divided by the capture stride.",
    "changed-since-verdict": "Judge the run again, and give each new run a folder of its own.",
}

ADVICE = ("colours-guessed",)
"""Warnings that the usual tools give rise to, and that do not fail a strict check."""


@dataclass(frozen=True, slots=True)
class RunWarning:
    """Something odd about a run that can still be used."""

    code: str
    message: str
    caption: str = ""
    """A few words to put on the picture, if this makes a picture doubtful. They name no run and no number."""
    ticks: range | None = None
    """Where the caption applies, if not everywhere."""

    @property
    def fix(self) -> str:
        return FIXES[self.code]


@dataclass(frozen=True, slots=True)
class Problem:
    """Something in the output that could not be read. `key` is where it is, as folders below the output."""

    key: str
    path: str
    code: str
    cause: str
    fix: str

    @property
    def message(self) -> str:
        return f"{self.cause} {self.fix}"


class Unreadable(Exception):
    """Raised by a reader that does not know where its bytes came from. The caller makes it a Problem."""

    def __init__(self, cause: str, fix: str, code: str = "result-unreadable") -> None:
        super().__init__(f"{cause} {fix}")
        self.cause, self.fix, self.code = cause, fix, code
