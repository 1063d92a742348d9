"""The one table of actions. Menus, keys, buttons and tooltips all come from it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Spec(NamedTuple):
    name: str
    text: str
    keys: str = ""
    """Alternatives are separated by spaces."""
    icon: str = ""
    toggle: bool = False
    group: str = ""
    """Of the actions in a group, exactly one is on."""
    repeats: bool = False


class Submenu(NamedTuple):
    name: str
    text: str
    items: "tuple[Spec | Submenu | None, ...]" = ()


LINE = None

MENUS: dict[str, tuple[Spec | Submenu | None, ...]] = {
    "&File": (
        Spec("open", "Open Project…", "Ctrl+O", "folder"),
        Spec("open-ledger", "Open a runs.jsonl File…", "Ctrl+Shift+O"),
        Submenu("recent", "Open Recent"),
        Spec("sample", "Open the Sample Project"),
        Spec("rescan", "Scan Again", "F5"),
        LINE,
        Submenu(
            "export",
            "Export",
            (
                Spec("export-html", "Comparison as a Web Page…"),
                Spec("export-video", "Comparison as a Video…"),
                Spec("export-png", "Comparison as a Picture…"),
                LINE,
                Spec("export-gallery", "All Runs as a Gallery…"),
                Spec("export-ballot", "A Blind Ballot for Colleagues…"),
                Spec("export-csv", "All Runs as CSV…"),
                LINE,
                Spec("copy", "Copy the Picture", "Ctrl+Shift+C"),
            ),
        ),
        Submenu(
            "stored",
            "Verdicts and Storage",
            (
                Spec("verdicts-out", "Export Verdicts…"),
                Spec("verdicts-in", "Import Verdicts or a Ballot…"),
                Spec("relink", "Relink a Moved Project…"),
                LINE,
                Spec("kept", "Kept Runs…", "Ctrl+K"),
                Spec("storage", "Caches…", "Ctrl+,"),
            ),
        ),
        LINE,
        Spec("quit", "Quit", "Ctrl+Q"),
    ),
    "&Game": (
        Spec("record", "Record", "F9"),
        Spec("sweep", "Sweep: Record a Range of Values…", "Shift+F9"),
        Spec("guide", "Guide Me: Only Say Which Feels Better…", "Ctrl+U"),
        Submenu(
            "play-tuning",
            "Play",
            (
                Spec("launch", "Play the Game", "F6", "gamepad"),
                Spec("play-tuning-a", "With A's Values"),
                Spec("play-tuning-b", "With B's Values"),
                Spec("play-sliders", "With the Sliders' Values"),
                LINE,
                Spec("launch-command", "Start It with Another Command…"),
            ),
        ),
        Submenu("apply", "Apply Tuning", (Spec("apply-a", "A's…"), Spec("apply-b", "B's…"))),
        LINE,
        Spec("tape", "New Scenario: Play It Once…"),
        Submenu(
            "scenario",
            "This Scenario",
            (
                Spec("scenario-again", "Play It Again…"),
                Spec("scenario-rename", "Rename…"),
                Spec("scenario-copy", "Copy…"),
                Spec("scenario-delete", "Delete…"),
            ),
        ),
        Submenu(
            "tape-editing",
            "This Scenario's Tape",
            (
                Spec("edit-tape", "Edit the Tape", "Ctrl+Shift+E", toggle=True),
                Spec("save-tape", "Save the Tape", "Ctrl+S"),
                Spec("undo-edit", "Undo the Edit"),
                Spec("redo-edit", "Redo the Edit"),
                Spec("delete-press", "Delete the Press", "Del Backspace"),
                LINE,
                Spec("play-on", "Play On from Here"),
                Spec("start-here", "Start Here: A New Scenario from the Playhead…"),
            ),
        ),
        LINE,
        Spec("gate", "Run the Gate"),
        Spec("playtest", "Run a Playtest…", "Ctrl+Shift+R"),
        Submenu(
            "more",
            "More",
            (
                Spec("compare-commit", "Compare with a Branch or Commit…"),
                Submenu("copy-tuning", "Copy Tuning", (Spec("copy-tuning-a", "A's"), Spec("copy-tuning-b", "B's"))),
                Spec("simulate", "Run a Simulation…", "Ctrl+R"),
                LINE,
                Spec("set-up", "Set Up Recording…"),
                Spec("measure", "New Measure…", "Ctrl+M"),
                Spec("game", "Game Timing…", "Ctrl+T", "sliders"),
            ),
        ),
    ),
    "&Runs": (
        Spec("filter", "Filter", "Ctrl+F /"),
        Spec("history", "History", "Ctrl+Y"),
        Spec("check", "Check All Runs", "F7"),
        Spec("wall", "Wall…", "Ctrl+G"),
        Spec("next-scenario", "Same Pair, Next Scenario", "Ctrl+N"),
        LINE,
        Spec("rename-run", "Rename…", "F2"),
        Spec("delete-runs", "Delete…", "Shift+Del"),
        Spec("pin", "Pin or Unpin the Baseline", "Ctrl+B"),
        Spec("follow", "Follow: New Runs Land in B", "Ctrl+L", "follow", toggle=True),
        LINE,
        Submenu(
            "slots",
            "A and B",
            (
                Spec("load-a", "Load the Selected Run in A", "A"),
                Spec("load-b", "Load the Selected Run in B", "B"),
                Spec("swap", "Swap A and B", "S", "swap"),
                Spec("eject-a", "Eject A", "Shift+A", "close"),
                Spec("eject-b", "Eject B", "Shift+B", "close"),
            ),
        ),
        Submenu(
            "aligning",
            "Align",
            (
                Spec("align", "Align on the Span's Start", "="),
                Spec("nudge-earlier", "B a Tick Earlier", ",", repeats=True),
                Spec("nudge-later", "B a Tick Later", ".", repeats=True),
                Spec("unalign", "Remove the Offset", "0"),
            ),
        ),
        Submenu(
            "partings",
            "Go to the First Difference",
            (
                Spec("first-event", "First Event That Differs", "E"),
                Spec("first-track", "First Track That Differs", "Shift+E"),
                Spec("first-picture", "First Picture That Differs", "P"),
            ),
        ),
    ),
    "&Playback": (
        Spec("play", "Play or Pause", "Space", "play"),
        Spec("reverse", "Play Backwards; Again for Faster", "J"),
        Spec("stop", "Pause", "K"),
        Spec("onward", "Play Forwards; Again for Faster", "L"),
        Spec("slower", "Slower", "["),
        Spec("faster", "Faster", "]"),
        Submenu(
            "sound",
            "Sound",
            (
                Spec("hear-a", "Hear A", "8", group="sound"),
                Spec("hear-b", "Hear B", "9", group="sound"),
                Spec("hear-turn", "Hear Each in Turn", "U", group="sound"),
                Spec("hear-off", "No Sound", "Shift+M", group="sound"),
            ),
        ),
        LINE,
        Spec("loop", "Loop", "R", "loop", toggle=True),
        Spec("loop-in", "Loop from Here", "I"),
        Spec("loop-out", "Loop to Here", "O"),
        Spec("loop-span", "Loop This Span", "Shift+R"),
        Spec("loop-all", "Clear the Loop Range", "X"),
        LINE,
        Spec("back", "Step Back", "Left", "back", repeats=True),
        Spec("forward", "Step Forward", "Right", "forward", repeats=True),
        Spec("back-10", "10 Steps Back", "Shift+Left", "back-10", repeats=True),
        Spec("forward-10", "10 Steps Forward", "Shift+Right", "forward-10", repeats=True),
        Spec("first", "First Tick", "Home", "first"),
        Spec("last", "Last Tick", "End", "last"),
        Spec("go", "Go to Tick…", "G"),
        LINE,
        Spec("marker-back", "Previous Marker", "Alt+Left", "marker-back", repeats=True),
        Spec("marker-forward", "Next Marker", "Alt+Right", "marker-forward", repeats=True),
    ),
    "Ver&dict": (
        Spec("choose-a", "A Is Better", "1"),
        Spec("choose-tie", "No Difference", "2"),
        Spec("choose-b", "B Is Better", "3"),
        LINE,
        Spec("blind", "Blind Choice", "Shift+H", "blind", toggle=True),
        Spec("pick", "Pick the Best…", "Ctrl+P"),
        Spec("inbox", "Answer a Question in the Inbox", "Ctrl+I"),
        Spec("approve", "Approve B for the Gate", "Ctrl+Shift+A"),
        LINE,
        Spec("like-a", "Like A", "4", "like", toggle=True),
        Spec("reject-a", "Reject A", "5", "rejected", toggle=True),
        Spec("like-b", "Like B", "6", "like", toggle=True),
        Spec("reject-b", "Reject B", "7", "rejected", toggle=True),
        Spec("note-a", "Write a Note on A", "Shift+N"),
        Spec("note-b", "Write a Note on B", "N"),
        Spec("tick-note", "Note at This Tick…", "C"),
        Spec("log", "Verdict Log", "Ctrl+J"),
        LINE,
        Spec("undo", "Undo", "Ctrl+Z", "undo"),
        Spec("redo", "Redo", "Ctrl+Shift+Z"),
    ),
    "&View": (
        Spec("view-side", "Side by Side", "Q", group="view"),
        Spec("view-stacked", "Stacked", "Shift+Q", group="view"),
        Spec("view-wipe", "Wipe", "W", group="view"),
        Spec("view-ghost", "Ghost", "H", group="view"),
        Spec("view-difference", "Difference", "D", group="view"),
        Spec("view-flip", "Flip", "F", group="view"),
        Spec("view-strobe", "Strobe", "T", group="view"),
        LINE,
        Spec("zoom-in", "Zoom In", "Ctrl++ Ctrl+=", repeats=True),
        Spec("zoom-out", "Zoom Out", "Ctrl+-", repeats=True),
        Spec("zoom-fit", "Fit the Pictures", "Ctrl+0"),
        Submenu(
            "overlays",
            "On the Pictures",
            (
                Spec("overlay", "Markers on the Pictures", "M", toggle=True),
                Spec("trails", "Trails", "Y", toggle=True),
                Spec("ghosts", "The Other Run's Trail", "Shift+Y", toggle=True),
                Spec("inputs", "Held Inputs", "Shift+I", toggle=True),
                Submenu("points", "Points with a Trail"),
                Spec("set-view", "Put Trails on the Pictures…"),
            ),
        ),
        LINE,
        Spec("timeline-in", "Zoom the Timeline In", "Z", repeats=True),
        Spec("timeline-out", "Zoom the Timeline Out", "Shift+Z", repeats=True),
        LINE,
        Submenu(
            "theme",
            "Theme",
            (
                Spec("theme-system", "As the System", group="theme"),
                Spec("theme-light", "Light", group="theme"),
                Spec("theme-dark", "Dark", group="theme"),
            ),
        ),
        Spec("tune", "The Tune Tab", "Ctrl+E"),
        Spec("roomy", "Give the Pictures All the Room", "V", toggle=True),
        Spec("reset-layout", "Reset the Layout"),
    ),
    "&Help": (
        Spec("manual", "Manual", "Shift+F1"),
        Spec("shortcuts", "Shortcuts", "? F1"),
        Spec("about", "About Runbox Desktop"),
    ),
}


def specs_in(items: Iterable[Spec | Submenu | None]) -> Iterator[Spec]:
    for item in items:
        if item:
            yield from specs_in(item.items) if isinstance(item, Submenu) else [item]


REVEALING = frozenset(
    {
        *("pin", "wall", "pick", "load-a", "load-b", "eject-a", "eject-b", "filter", "game", "kept"),
        *("history", "log", "check", "export-csv", "tune", "record", "sweep", "guide", "set-up", "next-scenario"),
        *("compare-commit", "gate", "scenario-again", "scenario-rename", "scenario-copy", "scenario-delete"),
        *("tape", "playtest", "approve", "inbox", "export-gallery", "export-ballot", "play-sliders"),
        *("rename-run", "delete-runs"),
    }
)
"""Those that could tell which run is which. They are off during a blind choice."""
