"""Running runbox's own commands for an agent. Each is a process, so a tool gives just what its command gives."""

import json
import os
import subprocess

from runbox_desktop.core.errors import Refusal
from runbox_desktop.mcp.paging import Json
from runbox_desktop.services.projects.agreement import ON_BEHALF
from runbox_desktop.services.projects.project import Project
from runbox_desktop.system.child import how_it_exited
from runbox_desktop.system.programs import own_command

_ENDING_SECONDS = 5


def _flags(options: dict[str, object]) -> list[str]:
    """True gives the bare flag, None and False give nothing, and a list repeats its flag."""
    flags = []
    for name, value in options.items():
        flag = f"--{name.replace('_', '-')}"
        values = value if isinstance(value, list) else [value]
        for each in values:
            if each is True:
                flags.append(flag)
            elif each is not None and each is not False:
                flags.append(f"{flag}={each}")
    return flags


class CommandRunner:
    def __init__(self, project: Project) -> None:
        self._place = [f"--root={project.folder}", *([f"--out={project.out}"] if project.out else [])]
        self._running: set[subprocess.Popen[bytes]] = set()

    def run(self, command: str, *words: str | None, **options: object) -> Json:
        """Run a command, and return its JSON. No word or value of an agent's can become an option."""
        arguments = [*own_command(), command, "--json", *self._place, *_flags(options)]
        given = [each for each in words if each is not None]
        if given:
            arguments += ["--", *given]
        try:
            process = subprocess.Popen(
                arguments,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env={**os.environ, ON_BEHALF: "1"},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except (OSError, ValueError) as error:
            raise Refusal(f"`runbox {command}` can't be started with these arguments: {error}.") from error
        self._running.add(process)
        output, errors = process.communicate()
        self._running.discard(process)
        messages = [line.removeprefix("runbox: ") for line in errors.decode(errors="replace").splitlines()]
        if process.returncode not in (0, 1) or not output:
            raise Refusal("\n".join(messages) or f"`runbox {command}` {how_it_exited(process.returncode)}.")
        report: Json = {**json.loads(output), "exit_code": process.returncode}
        if messages:
            report["messages"] = messages
        return report

    def close(self) -> None:
        """End the commands that are running. Each ends its own harness."""
        running = list(self._running)
        for process in running:
            process.terminate()
        for process in running:
            try:
                process.wait(_ENDING_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
