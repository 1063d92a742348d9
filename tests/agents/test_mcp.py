"""The server, through the official client."""

import base64
import io
import json
import os
import random
import sys
import threading
from contextlib import closing

import anyio
import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.mcp.handles import Handles, ToolOutput
from runbox_desktop.mcp.paging import PAGE_CHARACTERS, pages_of
from runbox_desktop.services.projects.agreement import agree_by_typing
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.finishing import read_run
from runbox_desktop.services.verdicts.inbox import Inbox
from runbox_desktop.sources.runs.approved import write_approved
from runbox_desktop.verdicts.store import Store
from tests import kit

TOOLS = (
    "list_runs show_run compare_runs look check record preview fit leeway reach ask answer preferred gate playtest poll"
)


def converse(project, talk):
    async def run():
        arguments = ["-m", "runbox_desktop", "mcp", "--root", str(project)]
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:
            await talk(client)

    anyio.run(run)


@pytest.mark.slow
def test_an_agent_reads_looks_and_asks_and_records_only_what_was_agreed(project, clips):
    kit.write_game(project)
    kit.write_tracked(project, "hop/gap/a", clips("plain.mp4"))
    kit.write_tracked(project, "hop/gap/b", clips("plain.mp4"), air=40, minute=1)
    kit.write_run(project, "hop/gap/bare", events=kit.jump() * 400)

    async def talk(client):
        async def call(tool, **arguments):
            reply = await client.call_tool(tool, arguments)
            assert not reply.is_error, reply.content
            return json.loads(reply.content[0].text)

        async def refusal(tool, **arguments):
            reply = await client.call_tool(tool, arguments)
            assert reply.is_error
            return reply.content[0].text

        assert {each.name for each in (await client.list_tools()).tools} == set(TOOLS.split())
        assert (await call("compare_runs", a="a", b="b"))["delta"]["measured"] == 18
        first = await call("show_run", run="bare")
        rest = [await call("poll", handle=first["handle"], page=at) for at in range(2, first["pages"] + 1)]
        assert sum(len(page.get("events", ())) for page in (first, *rest)) == 1200
        for arguments in ({"tick": 30}, {}, {"tracks": ["hero.vy"]}, {"a": "bare", "b": "bare"}):
            _, picture = (await client.call_tool("look", {"a": "a", "b": "b", **arguments})).content
            assert max(Image.open(io.BytesIO(base64.b64decode(picture.data))).size) <= 1568
        assert "No run has" in await refusal("show_run", run="--root=/")
        asked = await call("ask", a="a", b="b", question="--help")
        assert (await call("answer", question_id=asked["question_id"]))["state"] == "waiting"
        assert "Nobody has agreed" in await refusal("record", game="hop")
        assert "Nobody has agreed" in await refusal("preview", game="hop", scenario="gap")
        assert "Nobody has agreed" in await refusal("fit", game="hop", scenario="gap", want={"a": 1}, over=["gravity"])
        agree_by_typing(Project.at(project), "hop", "record", ProjectFile(project).game("hop").record)
        assert (await call("record", game="hop", scenario="gap", set={"gravity": 1000}))["runs"][0]["measured"] == 120
        previews = (await call("preview", game="hop", scenario="gap", over={"gravity": "900,2400"}))["previews"]
        assert [each["passed"] for each in previews] == [True, False]
        assert "has no goal" in await refusal("leeway", game="hop", scenario="gap")
        assert "has no goal" in await refusal("reach", game="hop", scenario="gap", max_ticks=9)
        assert "outside the project" in await refusal("preview", game="hop", scenario="gap", over={"fate": "a,../b"})
        assert "no measure" in await refusal("fit", game="hop", scenario="gap", want={"a": 1}, over=["gravity"])
        assert "no scenario" in await refusal("record", game="hop", scenario="../../x")
        write_approved(project, read_run(project / ".harness-out/hop/gap/a"), None, ())
        kit.write_game(project, ["--other"])
        assert "Nobody has agreed" in (await call("gate"))["results"][0]["reason"]

    converse(project, talk)
    assert not Store().projects()


@pytest.mark.slow
def test_an_agent_asks_for_a_choice_by_hand_which_starts_no_game_and_gives_no_verdict(project):
    (project / "runbox.toml").write_text(
        'version = 1\n[games.hop]\nplay = ["no-such-game"]\n[games.hop.tuning]\ngravity = 900\n'
    )
    for name, gravity, seed in (("a", 900, 1), ("b", 1200, 1), ("reseeded", 1200, 2)):
        kit.write_run(project, f"hop/gap/{name}", tuning={"gravity": gravity}, seed=seed)

    async def talk(client):
        refused = await client.call_tool("ask", {"a": "a", "b": "reseeded", "by_hand": True})
        assert refused.is_error
        assert "their seed" in refused.content[0].text
        asked = await client.call_tool("ask", {"a": "a", "b": "b", "by_hand": True, "blind": True})
        question_id = json.loads(asked.content[0].text)["question_id"]
        question = Inbox(Project.at(project).id).get(question_id)
        assert (question.by_hand, question.blind) == (True, True)
        reply = json.loads((await client.call_tool("answer", {"question_id": question_id})).content[0].text)
        assert (reply["state"], reply["by_hand"]) == ("waiting", False)

    converse(project, talk)
    assert not Store().projects()


def test_long_work_gives_a_handle_and_then_its_reply():
    with closing(Handles()) as handles:
        go = threading.Event()
        running = handles.start(lambda: go.wait() and ToolOutput(pages_of({"done": True})), wait=0).structured_content
        go.set()
        assert running["state"] == "running"
        assert handles.poll(running["handle"], 1, 20).structured_content["done"]
        assert handles.poll(running["handle"], 2, 20).is_error


@pytest.mark.parametrize("seed", range(8))
def test_pages_are_bounded_and_lose_no_row(seed):
    chance = random.Random(seed)
    rows = [
        {"at": at, "text": "x" * chance.choice((1, 300, 90_000)), "inner": [[0] * 99] * chance.choice((0, 300))}
        for at in range(30)
    ]
    pages = pages_of({"rows": rows, "count": 30})
    assert max(len(json.dumps(page, ensure_ascii=False)) for page in pages) < PAGE_CHARACTERS + 100
    assert [row["at"] for page in pages for row in page.get("rows", ())] == list(range(30))
    assert pages[0]["count"] == 30
