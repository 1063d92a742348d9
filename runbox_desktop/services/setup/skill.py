"""The skill that teaches a coding agent the method, and how each agent is given the MCP server."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.edits import Edits
from runbox_desktop.games.shipped import shipped
from runbox_desktop.system.folders import resource


class Agent(NamedTuple):
    skills: str
    global_skills: str
    """Under the home folder."""
    signs: tuple[str, ...]
    mcp: str


AGENTS = {
    "claude": Agent(
        ".claude/skills", ".claude/skills", (".claude", "CLAUDE.md"), "run: claude mcp add runbox -- runbox mcp"
    ),
    "cursor": Agent(
        ".cursor/skills",
        ".cursor/skills",
        (".cursor", ".cursorrules"),
        'put this in .cursor/mcp.json: {"mcpServers": {"runbox": '
        '{"command": "runbox", "args": ["mcp", "--root", "${workspaceFolder}"]}}}',
    ),
    "copilot": Agent(
        ".github/skills",
        ".copilot/skills",
        (".github/copilot-instructions.md", ".github/instructions", ".github/skills"),
        'put this in .vscode/mcp.json: {"servers": {"runbox": '
        '{"type": "stdio", "command": "runbox", "args": ["mcp"]}}}',
    ),
    "opencode": Agent(
        ".opencode/skills",
        ".config/opencode/skills",
        (".opencode", "opencode.json", "opencode.jsonc"),
        'put this in opencode.json: {"mcp": {"runbox": {"type": "local", "command": ["runbox", "mcp"]}}}',
    ),
}


def skill_edits(project: Path, names: Sequence[str], *, everywhere: bool) -> list[Edits]:
    """With no names, for the agents that the project shows signs of."""
    seen = (name for name, agent in AGENTS.items() if any(os.path.exists(project / each) for each in agent.signs))
    agents = {name: AGENTS[name] for name in names or seen}
    if everywhere and not agents:
        raise Refusal(f"--global needs to know for which agent. Add --agent with {', '.join(AGENTS)}.")
    text = resource("SKILL.md").read_text("utf-8")
    found = []
    for name, agent in agents.items():
        folder = Path.home() / agent.global_skills if everywhere else project / agent.skills
        found += [
            shipped(folder / "runbox-desktop" / "SKILL.md", text),
            Edits([], [f"To give {name} the MCP server, {agent.mcp}"]),
        ]
    return found
