"""What a Godot run says about how far it can be trusted: the `runbox_notes` of its result.json."""

from typing import Any

from runbox_desktop.core.text import some_of
from runbox_desktop.games.godot.game_scripts import GameScripts
from runbox_desktop.games.godot.output import GodotOutput
from runbox_desktop.games.protocol import Summary

_CAUSES = {
    "clock": "The game reads the clock in {}, which now counts ticks.",
    "generator": "The game has an unseeded random generator in {}, which is now seeded.",
    "mouse mode": "The game asks for the mouse mode in {}, which no longer depends on a display.",
    "pointer": "The game reads the pointer in {}, which is now the tape's.",
}


def notes_on(summary: Summary, scripts: GameScripts, output: GodotOutput, *, is_drawn: bool) -> dict[str, Any]:
    warnings = []
    if error := output.pushed_error:
        place = f" in {error.place}" if error.place else ""
        warnings.append(("game-error", f"The game reported an error{place}: {error.message[:300].rstrip('.')}."))
    if summary.not_taped:
        warnings.append(
            ("input-not-taped", f"A tape does not hold this, which was used: {some_of(summary.not_taped)}.")
        )
    if summary.replaced:
        message = f"The node of {some_of(summary.replaced)} was replaced by one that could not be followed."
        warnings.append(("player-lost", message))
    return {
        "version": 1,
        "warnings": [{"code": code, "message": message} for code, message in warnings],
        "causes": _causes(summary, scripts),
        "uses_screen": summary.uses_screen,
        "drawn": is_drawn,
    }


def _causes(summary: Summary, scripts: GameScripts) -> list[str]:
    """Why a run that the earlier add-on recorded may have been wrong."""
    causes = []
    for kind in summary.stand_ins_used:
        if kind in _CAUSES and (place := scripts.place_of_cause(kind)):
            causes.append(_CAUSES[kind].format(place))
    if place := scripts.place_of(rb"user://"):
        causes.append(f"The game has saves in {place}, and a run no longer reads the real ones.")
    if summary.uses_screen:
        causes.append("The game asks what is on the screen, which a run without a display can't tell.")
    if summary.waits_for_sound:
        causes.append("The game waits for a sound, which now ends on the same tick with and without a display.")
    return causes
