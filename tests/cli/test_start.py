"""A command loads only what it uses."""

import argparse
import importlib
import pkgutil
import subprocess
import sys

import pytest

from runbox_desktop import cli
from runbox_desktop.__main__ import main
from runbox_desktop.cli.table import COMMANDS
from tests.kit import write_run

LIST = "import sys; from runbox_desktop.__main__ import main; main(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
LIBRARIES = {"PySide6", "av", "numpy", "PIL", "bs4", "mcp", "watchdog", "filelock", "tomlkit", "tree_sitter", "regex"}
OWN = (
    *("ui", "media", "tracks", "export", "demo", "games.godot", "games.adapter", "services.recording"),
    *("sources.ledger", "sources.playtest", "sources.simulation.source", "cli.record", "cli.verdicts"),
)


def test_list_loads_nothing_that_is_heavy_or_for_another_command(project):
    write_run(project, "game/gap/1")
    command = [sys.executable, "-c", LIST, "list", "--root", project]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True)
    assert "game/gap/1" in done.stdout
    assert not set(done.stderr.split()) & (LIBRARIES | {f"runbox_desktop.{name}" for name in OWN})


def test_the_table_has_every_command_with_the_module_that_declares_it():
    declared = {}
    for found in pkgutil.iter_modules(cli.__path__):
        module = importlib.import_module(f"runbox_desktop.cli.{found.name}")
        if hasattr(module, "declare"):
            commands = argparse.ArgumentParser().add_subparsers()
            module.declare(commands)
            declared |= dict.fromkeys(commands.choices, found.name)
    assert declared == COMMANDS


def test_help_lists_every_command(capsys):
    with pytest.raises(SystemExit):
        main(["--help"])
    first_words = {line.split()[0] for line in capsys.readouterr().out.splitlines() if line.strip()}
    assert first_words >= COMMANDS.keys()
