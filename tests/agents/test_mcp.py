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

from runbox_desktop.mcp.handles import Handles, Result
from runbox_desktop.mcp.paging import PAGE_CHARACTERS, pages_of
from runbox_desktop.recording.project_file import ProjectFile
from runbox_desktop.services.agreement import agree_by_typing
from runbox_desktop.services.finishing import read_run
from runbox_desktop.services.project import Project
from runbox_desktop.sources.recordings.approved import write_approved
from runbox_desktop.verdicts.store import Store
from tests import kit

TOOLS = "list_runs show_run compare_runs look check record ask answer preferred gate playtest poll"


def converse(project, talk):
    async def run():
        arguments = ["-m", "runbox_desktop", "mcp", "--root", str(project)]
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:
            await talk(client)

    anyio.run(run)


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
        agree_by_typing(Project.at(project), "hop", "record", ProjectFile(project).game("hop").record)
        assert (await call("record", game="hop", scenario="gap", set={"gravity": 1000}))["runs"][0]["measured"] == 120
        assert "no scenario" in await refusal("record", game="hop", scenario="../../x")
        write_approved(project, read_run(project / ".harness-out/hop/gap/a"), None, ())
        kit.write_game(project, ["--other"])
        assert "Nobody has agreed" in (await call("gate"))["results"][0]["reason"]

    converse(project, talk)
    assert not Store().projects()


def test_long_work_gives_a_handle_and_then_its_reply():
    with closing(Handles()) as handles:
        go = threading.Event()
        running = handles.start(lambda: go.wait() and Result(pages_of({"done": True})), wait=0).structured_content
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
