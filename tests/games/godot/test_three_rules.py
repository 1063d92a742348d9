"""The game is not touched, a value plays as it will once applied, and a run that can't be trusted says so."""

import sys
from pathlib import Path

import pytest
from pytest import approx  # noqa: PT013

from tests.games.godot.small_game import WALKER, own_files, record, scene, write

pytestmark = pytest.mark.usefixtures("headless")
only_on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can be without a display.")

SAVER = """extends Node2D
var loaded := ""
var own := ""
func _ready():
	if FileAccess.file_exists("user://save.txt"):
		loaded = FileAccess.get_file_as_string("user://save.txt")
	FileAccess.open("user://save.txt", FileAccess.WRITE).store_string("overwritten")
	var file := FileAccess.open("res://score.txt", FileAccess.READ_WRITE)
	file.seek_end()
	file.store_string("+")
	file.close()
	own = FileAccess.open("score.txt", FileAccess.READ).get_as_text()
	var config := ConfigFile.new()
	config.set_value("a", "b", 1)
	config.save("res://options.cfg")
	ResourceSaver.save(Resource.new(), "res://saved.tres")
	DirAccess.remove_absolute(ProjectSettings.globalize_path("res://score.txt"))
"""


def test_a_folder_that_a_call_gives_is_not_changed(runbox, project, tmp_path):
    real = tmp_path / "Documents"
    real.mkdir()
    for name in "abc":
        (real / name).write_text(name)
    script = f"""extends Node2D
const SAVES = "{real.as_posix()}"
class Bag:
	func remove(_name, _count) -> int:
		return 1
func saves() -> DirAccess:
	return DirAccess.open(SAVES)
func _ready():
	var error := DirAccess.open(SAVES).remove("a")
	DirAccess.open(SAVES).rename("b", "b.bak")
	if saves().remove("c") != OK:
		saves().make_dir("d")
	var taken := Bag.new().remove("sword", 1)
	position.x = taken + Bag.new().remove("sword", 1)
"""
    write(project, {"player.gd": script}, tuning={})
    assert record(runbox).last("hero.x") == 2
    assert sorted(each.name for each in real.iterdir()) == ["a", "b", "c"]


def test_a_paused_sound_does_not_finish(runbox, project):
    script = """extends Node2D
func _ready():
	var sound := AudioStreamPlayer.new()
	var bytes := PackedByteArray()
	bytes.resize(22050)
	sound.stream = AudioStreamWAV.new()
	sound.stream.data = bytes
	sound.finished.connect(func(): position.x = 1)
	add_child(sound)
	sound.play()
	sound.stream_paused = true
"""
    write(project, {"player.gd": script}, tuning={})
    assert record(runbox).last("hero.x") == 0


def test_a_replay_neither_reads_nor_writes_real_saves_or_the_project(runbox, project, real_saves):
    tracks = {"loaded": "Player:loaded", "own": "Player:own"}
    write(project, {"player.gd": SAVER, "score.txt": "high"}, tuning={}, tracks=tracks)
    (real_saves / "save.txt").write_text("real")
    before = own_files(project), own_files(real_saves)
    run = record(runbox)
    assert (run.last("loaded"), run.last("own"), run.warnings) == (None, "high+", {})
    assert (own_files(project), own_files(real_saves)) == before

    kept = project / "tapes" / "small" / "go.saves" / "save.txt"
    kept.parent.mkdir()
    kept.write_text("kept")
    assert (record(runbox).last("loaded"), kept.read_text()) == ("kept", "kept")


WRITER = """extends Node2D
class Slots:
	var kept := ""
	func save(text: String) -> int:
		kept = text
		return 1
	func randomize() -> int:
		return 4
var said := ""
func _ready():
	var config := ConfigFile.new()
	config.set_value("a", "b", 7)
	var error := config.save("options.cfg")
	config.clear()
	config.load("res://options.cfg")
	Image.create(1, 1, false, Image.FORMAT_L8).save_png("shot.png")
	FileAccess.open_encrypted_with_pass("secret.dat", FileAccess.WRITE, "x").store_8(1)
	ProjectSettings.set_setting("game/volume", 2)
	ProjectSettings.save()
	ProjectSettings.save_custom("res://override.cfg")
	var folder := DirAccess.open(ProjectSettings.globalize_path("res://"))
	folder.copy("res://score.txt", "copy.txt")
	folder.remove("score.txt")
	var progress := Resource.new()
	progress.resource_name = "three"
	progress.resource_path = "user://progress.tres"
	ResourceSaver.save(progress)
	ResourceSaver.save(progress, "progress.tres")
	var slots := Slots.new()
	var count := slots.save("see https://example.invalid")
	var four := slots.randomize()
	var is_saved := FileAccess.file_exists("user://progress.tres")
	said = " ".join([error, config.get_value("a", "b"), is_saved, load("res://progress.tres").resource_name])
	said += " %s %d" % [slots.kept, count + four]
"""
BUILT_IN = r"""[gd_scene format=3]

[ext_resource type="Script" path="res://player.gd" id="1"]

[sub_resource type="GDScript" id="own"]
script/source = "extends Node2D
var now := 0
func _ready():
	FileAccess.open(\"res://score.txt\", FileAccess.WRITE).store_string(\"a \\\"b\\\"\\n\")
func _physics_process(_delta):
	now = Time.get_ticks_msec()
"

[node name="Main" type="Node2D"]
script = SubResource("own")

[node name="Player" type="Node2D" parent="."]
script = ExtResource("1")
"""


def test_no_way_of_writing_reaches_the_project_and_the_games_own_methods_get_what_they_are_given(runbox, project):
    files = {"player.gd": WRITER, "main.tscn": BUILT_IN, "score.txt": "high"}
    write(project, files, tuning={}, tracks={"said": "Player:said", "now": ".:now"})
    before = own_files(project)
    run = record(runbox)
    assert own_files(project) == before
    assert (run.last("said"), run.last("now")) == ("0 7 true three see https://example.invalid 5", 2000)
    assert run.warnings == {}


def test_names_and_strict_warnings_of_the_game_do_not_break_our_scripts(runbox, project):
    classes = {f"{name}.gd": f"class_name {name}\nextends Node\n" for name in ("Inputs", "Tracks", "Link", "Late")}
    cache = ", ".join(
        f'{{"base": &"Node", "class": &"{name[:-3]}", "icon": "", "is_abstract": false, "is_tool": false, '
        f'"language": &"GDScript", "path": "res://{name}"}}'
        for name in classes
    )
    kinds = ("untyped_declaration", "inferred_declaration", "unsafe_method_access", "return_value_discarded")
    strict = "[debug]\n" + "".join(f"gdscript/warnings/{kind}=2\n" for kind in kinds)
    earlier = {"addons/runbox/runbox.gd": "extends Node\nconst Inputs := preload('gone.gd')\n"}
    files = classes | earlier | {".godot/global_script_class_cache.cfg": f"list=[{cache}]\n"}
    write(project, files, settings=strict + '[autoload]\nRunbox="*res://addons/runbox/runbox.gd"\n')
    assert record(runbox).last("hero.x") == approx(30, abs=0.01)


VALUES = """extends Node2D
const PUSH = 6.0
@export var speed := 4.0
@export var base := 30.0
@export var stats: Resource = preload("res://stats.tres")
var top := base * 2
var gravity: float = ProjectSettings.get_setting("physics/2d/default_gravity")
var sum := 0.0
func _ready():
	speed *= 32
func _physics_process(delta):
	const DRAG := 3.0
	var pushed := PUSH * 2
	sum = top + pushed + DRAG + stats.jump + gravity
	position.x += Input.get_action_strength("ui_right") * speed * delta
"""
STATS = """[gd_resource type="Resource" format=3]
[ext_resource type="Script" path="res://stats.gd" id="1"]
[resource]
script = ExtResource("1")
"""


def test_every_kind_of_value_plays_as_it_does_once_applied(runbox, project):
    tuning = {
        "speed": "Player:speed",
        "base": "Player:base",
        "top": "Player:top",
        "push": "res://player.gd:PUSH",
        "drag": "res://player.gd:DRAG",
        "jump": "res://stats.tres:jump",
        "gravity": "setting:physics/2d/default_gravity",
        "turn": "Player:rotation",
    }
    files = {"player.gd": VALUES, "stats.gd": "extends Resource\n@export var jump := 100.0\n", "stats.tres": STATS}
    tracks = {"hero": "Player:global_position", "sum": "Player:sum", "turn": "Player:rotation"}
    write(project, files, tuning=tuning, tracks=tracks)
    before = own_files(project)
    runbox("tuning", record(runbox).run.key, "--apply")
    assert own_files(project) == before

    asked = ("speed=5", "base=40", "push=7", "drag=4", "jump=200", "gravity=1000", "turn=0.5")
    tuned = record(runbox, *(word for each in asked for word in ("--set", each)))
    assert (tuned.last("hero.x"), tuned.last("sum"), tuned.last("turn")) == approx(
        (80, 80 + 14 + 4 + 1200, 0.5), abs=0.01
    )
    assert (tuned.run.tuning["speed"], tuned.run.tuning["top"], tuned.warnings) == (5, 80, {})
    assert own_files(project) == before

    runbox("tuning", tuned.run.key, "--apply")
    plain = record(runbox)
    assert Path(plain.run.tracks.path).read_bytes() == Path(tuned.run.tracks.path).read_bytes()
    assert plain.run.tuning == tuned.run.tuning
    assert "var top := base * 2" in (project / "player.gd").read_text()


MENU = """extends Node
func _process(_delta):
	if Input.is_action_just_pressed("ui_accept"):
		get_tree().change_scene_to_file("res://level.tscn")
"""
LEVEL = """extends Node2D
var score := 7
var player: Node2D
func _ready():
	spawn()
	get_tree().create_timer(0.25).timeout.connect(spawn)
func spawn():
	if player:
		player.queue_free()
	player = preload("res://player.tscn").instantiate()
	add_child(player)
"""


def test_a_player_behind_a_menu_is_tuned_and_followed_through_a_respawn(runbox, project):
    files = {
        "main.tscn": scene(("Menu", "Node", "menu.gd")),
        "menu.gd": MENU,
        "level.tscn": scene(("Level", "Node2D", "level.gd")),
        "level.gd": LEVEL,
        "player.tscn": scene(("Player", "Node2D", "player.gd", "speed = 90.0"), ("Hat", "Node2D", "rotation = 1.0")),
        "unused.tscn": scene(("Player", "Node2D", "player.gd", "speed = 10.0")),
    }
    tracks = {"hero": "Player:global_position", "score": ".:score", "hat": "res://player.tscn:Hat:rotation"}
    tape = "ticks = 90\nfrom = 9\n[hold]\nui_accept = [[2, 4]]\nui_right = [[10, 15], [40, 70]]\n"
    write(project, files, tracks=tracks, tape=tape)
    run = record(runbox, "--set", "speed=120")
    assert (run.run.frames, run.at("hero.x", 0), run.at("hero.x", 1), run.at("input.ui_right", 1)) == (81, 0, 2, True)
    assert (run.last("hero.x"), run.last("score"), run.last("hat"), run.warnings) == (approx(60), 7, 1, {})
    runbox("tuning", run.run.key, "--apply")
    assert "speed = 120.0" in (project / "player.tscn").read_text()
    assert "speed = 10.0" in (project / "unused.tscn").read_text()


def test_a_tape_starts_in_its_own_scene_and_place(runbox, project):
    tape = 'ticks = 60\n[start]\nscene = "res://cave.tscn"\nset = { "Player:position" = [800, 200] }\n'
    cave = scene(("Cave", "Node2D"), ("Player", "Node2D", "player.gd", "speed = 120.0"))
    write(project, {"cave.tscn": cave}, tape=tape + "[hold]\nui_right = [[10, 40]]\n")
    run = record(runbox)
    assert (run.at("hero.x", 0), run.last("hero.x"), run.last("hero.y"), run.run.tuning) == (
        800,
        860,
        200,
        {"speed": 120},
    )


UNSTEADY = """extends Node2D
var rng := RandomNumberGenerator.new()
var luck := 0.0
var dash_began := -1000
var after_sound := 0
var captured := false
func _ready():
	randomize()
	position.y = randf()
	rng.randomize()
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	var wave := AudioStreamWAV.new()
	var bytes := PackedByteArray()
	bytes.resize(22050)
	wave.data = bytes
	for sound in [AudioStreamPlayer.new(), AudioStreamPlayer2D.new(), AudioStreamPlayer.new()]:
		sound.stream = wave
		sound.finished.connect(func(): after_sound += 1)
		add_child(sound)
		sound.play()
	create_tween().tween_callback(get_child(2).stop).set_delay(0.1)
func _physics_process(delta):
	luck = rng.randf() + get_global_mouse_position().x
	captured = Input.get_mouse_mode() == Input.MOUSE_MODE_CAPTURED
	if Input.is_action_just_pressed("ui_right"):
		dash_began = Time.get_ticks_msec()
	if Time.get_ticks_msec() - dash_began < 150:
		position.x += 100 * delta
"""


@only_on_linux
def test_the_clock_generators_sounds_and_the_mouse_are_the_same_with_and_without_a_display(
    display, runbox, project, monkeypatch
):
    tracks = {name: f"Player:{name}" for name in ("luck", "after_sound", "captured")}
    write(project, {"player.gd": UNSTEADY}, tuning={}, tracks=tracks | {"hero": "Player:global_position"})
    drawn = record(runbox)
    monkeypatch.delenv("DISPLAY")
    again = record(runbox)
    assert (bool(drawn.run.clip), bool(again.run.clip), drawn.warnings, again.warnings) == (True, False, {}, {})
    assert Path(drawn.run.tracks.path).read_bytes() == Path(again.run.tracks.path).read_bytes()
    assert (again.last("hero.x"), again.last("captured")) == (approx(15), True)
    assert [again.at("after_sound", tick) for tick in (29, 30, 59)] == [0, 2, 2]
    assert "res://player.gd, line 26" in " ".join(again.run.unknown["runbox_notes"]["causes"])


@pytest.mark.parametrize(
    ("lines", "end"),
    [
        ("if ticks in [20, 25]:\n\t\tEngine.time_scale = float(ticks == 25)", 25),
        ("if ticks == 25:\n\t\tInput.action_release('ui_right')", 15),
        ("assert(InputMap.action_get_events('ui_right')[0].as_text() == 'Right')", 30),
        ("for tween in get_tree().get_processed_tweens():\n\t\ttween.kill()", 30),
    ],
)
def test_a_game_may_stop_time_and_use_its_inputs_as_it_likes(runbox, project, lines, end):
    write(project, {"player.gd": f"{WALKER}\tticks += 1\n\t{lines}\nvar ticks := 0\n"})
    run = record(runbox)
    assert (run.run.frames, run.last("hero.x")) == (60, approx(end, abs=0.01))


def test_a_value_that_does_nothing_is_named_with_the_line_that_sets_it_again(runbox, project):
    files = {
        "main.tscn": scene(("Main", "Node2D", "main.gd"), ("Player", "Node2D", "player.gd")),
        "main.gd": "extends Node2D\nfunc _ready():\n\t$Player.reset = 1.0\n",
        "player.gd": WALKER + "\tposition.y = reset\n@export var reset := 2.0\n@export var unused := 3.0\n",
    }
    write(project, files, tuning={name: f"Player:{name}" for name in ("speed", "reset", "unused")})
    message = record(runbox, "--set", "reset=5").warnings["no-effect"]
    assert message.startswith("reset = 5 gives the same")
    assert "res://main.gd, line 3" in message
    mixed = record(runbox, "--set", "speed=90", "--set", "unused=5").run.warnings
    assert [each.message.split()[0] for each in mixed] == ["unused"]
    assert record(runbox, "--set", "speed=100").warnings == {}
    assert "no-effect" in runbox.text("check")


def test_a_run_that_does_not_repeat_says_where_and_why(runbox, project):
    unsteady = "\tif position.x > 5:\n\t\tposition.y = Crypto.new().generate_random_bytes(2).decode_u16(0)\n"
    write(project, {"player.gd": WALKER + unsteady})
    for _ in range(2):
        message = record(runbox).warnings["not-deterministic"]
        assert "tick 15, in hero.y" in message
        assert "a random generator, in res://player.gd, line 6" in message
    (project / "player.gd").write_text(WALKER)
    assert record(runbox).warnings == {}


def test_a_player_who_never_moves_and_an_error_that_the_game_pushes_are_named(runbox, project):
    script = "extends Node2D\nfunc _ready():\n\tpush_error('no such sword')\n"
    write(project, {"player.gd": script}, tuning={})
    warnings = record(runbox).warnings
    assert sorted(warnings) == ["game-error", "player-lost"]
    assert "no such sword" in warnings["game-error"]


def test_a_value_that_breaks_the_players_place_is_named_on_the_run_and_not_ranked(runbox, project):
    script = WALKER + "\tposition.y += 0 * sqrt(1.0 - grip)\n@export var grip := 0.85\n"
    write(project, {"player.gd": script}, tuning={"speed": "Player:speed", "grip": "Player:grip"})
    assert "hero is not a number from tick 0" in record(runbox, "--set", "grip=1.27").warnings["player-lost"]
    effects = {each["name"]: each["effect"] for each in runbox("discover", "small", "go")["numbers"]}
    assert effects["grip"] == 0 < effects["speed"]


@only_on_linux
def test_a_scenario_that_asks_what_is_on_the_screen_is_gated_on_a_display(display, runbox, project, monkeypatch):
    main = scene(("Main", "Node2D"), ("Player", "Node2D", "player.gd"), ("Player/Seen", "VisibleOnScreenNotifier2D"))
    write(project, {"main.tscn": main, "player.gd": WALKER + "\tposition.y += int($Seen.is_on_screen())\n"})
    drawn = record(runbox)
    assert (drawn.last("hero.y") > 50, drawn.warnings) == (True, {})
    runbox("approve", drawn.run.key)
    assert "same" in runbox.text("gate")
    monkeypatch.delenv("DISPLAY")
    assert list(record(runbox).warnings) == ["needs-display"]
    code, out, err = runbox.bare("gate", "--root", project)
    assert code
    assert "failed" in out
    assert "display" in out + err
