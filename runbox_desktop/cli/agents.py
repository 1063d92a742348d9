"""The `mcp` command."""

from runbox_desktop.cli.command import Arguments, Commands, add_command
from runbox_desktop.services.projects.project import Project


def declare(commands: Commands) -> None:
    add_command(commands, "mcp", _serve, "serve a coding agent over MCP, on stdin and stdout", json=False)


def _serve(arguments: Arguments) -> None:
    arguments.serve_agent(Project.at(arguments.root, arguments.out, or_here=True))
