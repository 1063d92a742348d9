"""Godot games of a few lines, and what a test needs to record one and read the run."""

from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.services.comparing.measuring import Measurer
from runbox_desktop.services.recording.finishing import read_run

PROJECT = """config_version=5
[application]
config/name="Small"
run/main_scene="res://{main}"
[display]
window/size/viewport_width=320
window/size/viewport_height=240
[rendering]
renderer/rendering_method="gl_compatibility"
"""
WALKER = """extends Node2D
@export var speed := 60.0
func _physics_process(delta):
	position.x += Input.get_action_strength("ui_right") * speed * delta
"""
WALK = "ticks = 60\n[hold]\nui_right = [[10, 40]]\n"
"""The walker ends at half its speed."""


def scene(*nodes):
    """Each node is its path, its type or a scene's file, and then its script's file or lines such as "speed = 2.0"."""
    resources, sections = [], []
    for at, (path, kind, *more) in enumerate(nodes):
        parent, _, name = path.rpartition("/")
        head = f'[node name="{name}"' + (f' parent="{parent or "."}"' if at else "")
        if kind.endswith(".tscn"):
            resources.append(f'[ext_resource type="PackedScene" path="res://{kind}" id="{len(resources)}"]')
            lines = [f'{head} instance=ExtResource("{len(resources) - 1}")]']
        else:
            lines = [f'{head} type="{kind}"]']
        for each in more:
            if each.endswith(".gd"):
                resources.append(f'[ext_resource type="Script" path="res://{each}" id="{len(resources)}"]')
                each = f'script = ExtResource("{len(resources) - 1}")'
            lines.append(each)
        sections.append("\n".join(lines))
    return "\n\n".join(["[gd_scene format=3]", *resources, *sections]) + "\n"


def write(folder, files=None, *, tuning=None, tracks=None, tape=WALK, main="main.tscn", settings=""):
    """A game called `small` with the scenario `go`. Without files, it is the walker below a root."""
    tuning = {"speed": "Player:speed"} if tuning is None else tuning
    tracks = {"hero": "Player:global_position"} if tracks is None else tracks
    lines = ["version = 1", "[games.small]", 'engine = "godot"', "seed = 1", "[games.small.tuning]"]
    lines += [f'{name} = {{ property = "{path}", default = 1.0 }}' for name, path in tuning.items()]
    lines += ["[games.small.tracks]", *(f'{name} = "{path}"' for name, path in tracks.items())]
    usual = {
        "project.godot": PROJECT.format(main=main) + settings,
        "main.tscn": scene(("Main", "Node2D"), ("Player", "Node2D", "player.gd")),
        "player.gd": WALKER,
        "runbox.toml": "\n".join(lines) + "\n",
        "tapes/small/go.toml": tape,
    }
    for name, text in (usual | (files or {})).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    # It has nothing to import, and that takes seconds.
    (folder / ".godot" / "imported").mkdir(parents=True, exist_ok=True)


def own_files(folder):
    """All that is the game's, with its bytes."""
    files = (each for each in folder.rglob("*") if each.is_file())
    return {each: each.read_bytes() for each in files if not each.relative_to(folder).parts[0].startswith(".")}


class SmallRun:
    def __init__(self, folder):
        self.run = read_run(folder)
        self.tracks = Measurer(ProjectFile()).tracks(self.run)
        self.warnings = {each.code: each.message for each in self.run.warnings}

    def at(self, name, tick):
        return self.tracks.by_name[name].at(tick)

    def last(self, name):
        return self.at(name, self.run.frames - 1)


def record(runbox, *arguments):
    report = runbox("record", "small", *arguments)
    return SmallRun(runbox.project / ".harness-out" / report["runs"][0]["key"])
