"""Browser games of a few lines."""

import json

from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.table import harness_for

PAGE = '<!doctype html><body style="margin:0"><canvas width="160" height="120"></canvas><script src="game.js"></script>'
WALKER = """(() => {
  const SPEED = 60;
  const player = { x: 0, y: 50 };
  const context = document.querySelector("canvas").getContext("2d");
  let isHeld = false;
  onkeydown = onkeyup = (event) => event.keyCode === 39 && (isHeld = event.type === "keydown");
  function frame() {
    player.x += isHeld ? SPEED / 60 : 0;
    context.clearRect(0, 0, 160, 120);
    context.fillRect(player.x, player.y, 10, 10);
    requestAnimationFrame(frame);
  }
  requestAnimationFrame(frame);
})();
"""
WALK = "ticks = 60\n[hold]\nArrowRight = [[10, 40]]\n"
"""The walker ends at half its speed."""


def write(folder, files=None, *, tuning=None, tracks=None, tape=WALK, more=""):
    """A game called `small` with the scenario `go`. Without files, it is the walker."""
    tuning = {"speed": "game.js:SPEED"} if tuning is None else tuning
    tracks = {"hero": "game.js:player"} if tracks is None else tracks
    lines = ["version = 1", "[games.small]", 'engine = "web"', "seed = 1", more, "[games.small.tuning]"]
    lines += [f'{name} = {{ property = "{path}", default = 1.0 }}' for name, path in tuning.items()]
    lines += ["[games.small.tracks]", *(f"{name} = {json.dumps(path)}" for name, path in tracks.items())]
    usual = {"index.html": PAGE, "game.js": WALKER, "runbox.toml": "\n".join(lines) + "\n", "tapes/small/go.toml": tape}
    for name, text in (usual | (files or {})).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def harness_in(folder):
    return harness_for("small", ProjectFile(folder).game("small"), folder, lambda _: None)
