"""Small Godot projects, written from a few lines each."""

from runbox_desktop.games.edits import Edits
from runbox_desktop.games.godot.files.project import GodotProject
from runbox_desktop.games.godot.files.values import changes_for, value_at

TYPES = {"gd": "Script", "cs": "Script", "tscn": "PackedScene", "tres": "Resource"}
PROJECT = 'config_version=5\n\n[application]\n\nrun/main_scene="res://main.tscn"\n'


def scene(*nodes, uses=()):
    """A file that is used has its name as its id."""
    heads = [f'[ext_resource type="{TYPES[each.rpartition(".")[2]]}" path="res://{each}" id="{each}"]' for each in uses]
    return "\n\n".join(["[gd_scene format=3]", *heads, *nodes]) + "\n"


def node(name, *lines, parent=".", type="Node2D", script=None, instance=None):
    head = f'[node name="{name}"'
    if type and not instance:
        head += f' type="{type}"'
    if parent is not None:
        head += f' parent="{parent}"'
    if instance:
        head += f' instance=ExtResource("{instance}")'
    if script:
        lines = (f'script = ExtResource("{script}")', *lines)
    return "\n".join([head + "]", *lines])


def root(name, *lines, **others):
    return node(name, *lines, parent=None, **others)


class Game:
    def __init__(self, folder):
        self.folder = folder
        self.write({"project.godot": PROJECT})

    @property
    def project(self):
        return GodotProject(self.folder)

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).write_bytes(text.encode())

    def with_player(self, code, *lines, script="player.gd", type="Node2D"):
        player = node("Player", *lines, script=script, type=type)
        self.write({script: code, "main.tscn": scene(root("Main"), player, uses=[script])})

    def text(self, name):
        return (self.folder / name).read_bytes().decode()

    def value(self, path, origin=None):
        return value_at(self.project, path, origin)

    def apply(self, values, origins=None):
        """Returns the names of the files that changed. The values must then be the game's."""
        origins = origins or {}
        changes = changes_for(self.project, values, origins)
        assert changes.unplaced == {}
        Edits(changes.edits, []).make()
        assert {path: self.value(path, origins.get(path)) for path in values} == values
        assert changes_for(self.project, values, origins).edits == []
        return sorted(each.path.name for each in changes.edits)

    def refusal(self, path, value):
        changes = changes_for(self.project, {path: value}, {})
        assert changes.edits == []
        return changes.unplaced[path]
