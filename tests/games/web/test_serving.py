import http.client
import sys
from contextlib import closing

from runbox_desktop.games.web.files import WebFiles
from runbox_desktop.games.web.run_files import RunFiles
from runbox_desktop.games.web.serving import GameServer
from tests.games.web.small_page import WALKER, write


def test_only_its_own_tab_gets_files_and_only_those_inside_the_folder(tmp_path):
    folder = tmp_path / "game"
    write(folder, {".env": "hidden", "../beside.txt": "beside"})
    if sys.platform != "win32":
        (folder / "link.txt").symlink_to(tmp_path / "beside.txt")
    with closing(GameServer()) as server:
        server.run = RunFiles(WebFiles(folder), {"game.js:SPEED": 90}, [], survey=False)

        def get(address, key=server.key):
            with closing(http.client.HTTPConnection(*server.server_address, timeout=60)) as connection:
                connection.request("GET", address, headers={"Cookie": f"runbox={key}"})
                response = connection.getresponse()
                return response.status, response.read().decode()

        assert server.server_address[0] == "127.0.0.1"
        assert get("/game.js") == (200, WALKER.replace("SPEED = 60", "SPEED = 90"))
        assert get("/game.js", key="other") == (403, "")
        for address in ("/../beside.txt", "/%2e%2e/beside.txt", "/..%5cbeside.txt", "/.env", "/link.txt", "/a%00"):
            assert get(address) == (404, "")
    assert (folder / "game.js").read_text() == WALKER
