"""Our end of the protocol, with a socket in place of a game."""

import json
import socket
import struct
from contextlib import closing

import pytest

from runbox_desktop.games.linked.link import Link, LinkClosed
from runbox_desktop.games.protocol import VERSION, Play, Played
from runbox_desktop.games.running_game import GameFault


@pytest.fixture
def link():
    with closing(Link()) as link:
        yield link


def framed(**fields):
    body = json.dumps(fields).encode()
    return struct.pack("<I", len(body)) + body


def connect(link, data):
    peer = socket.create_connection(("127.0.0.1", int(link.variables["RUNBOX_PORT"])), timeout=10)
    peer.sendall(data)
    return peer


def hello(link, protocol=VERSION):
    return framed(kind="hello", protocol=protocol, token=link.variables["RUNBOX_TOKEN"], saves="ours")


def patient():
    """Gives up after a while, so that a fault in the link fails the test."""
    glances = iter(range(200))
    return lambda: next(glances)


@pytest.mark.parametrize("stranger", [framed(kind="hello", protocol=VERSION, token="guess"), b"GET / HTTP/1.1\r\n"])
def test_only_the_process_with_the_token_is_linked(link, stranger):
    with connect(link, stranger), connect(link, hello(link)) as game:
        assert link.accept(patient()).saves == "ours"
        link.send(Play(ticks=3))
        assert json.loads(game.recv(1000)[4:]) == {"kind": "play", "ticks": 3, "inputs": []}


def test_a_message_may_come_in_pieces_and_have_fields_that_we_do_not_know(link):
    message = framed(kind="played", rows=[{"x": 1.5, "on": True, "n": 2}], later="field")
    pieces = [message[:2], message[2:9], message[9:]]
    with connect(link, hello(link)) as game:
        link.accept(patient())
        played = link.receive(lambda: game.sendall(pieces.pop(0)))
    assert isinstance(played, Played)
    assert [type(cell) for cell in played.rows[0].values()] == [float, bool, int]
    with pytest.raises(LinkClosed):
        link.receive(patient())


def test_another_version_and_a_wrong_message_are_named(link):
    with connect(link, hello(link, 99) + framed(kind="played", rows=5)):
        with pytest.raises(GameFault, match="version 99"):
            link.accept(patient())
        with pytest.raises(GameFault, match=r"played\.rows"):
            link.receive(patient())
