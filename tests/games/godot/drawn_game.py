"""A small Godot game that draws its tick as bars, and its hero in magenta."""

PROJECT = """config_version=5

[application]

config/description="Two lines,
[and a bracket]"
run/main_scene="uid://bmain"

[display]

window/size/viewport_width=336
window/size/viewport_height=180
window/size/window_width_override=504
window/size/window_height_override=270
window/stretch/mode="canvas_items"

[input]

jump={{
"deadzone": 0.5,
"events": [Object(InputEventKey,"keycode":32)
]
}}
right={{
"deadzone": 0.2,
"events": []
}}

[physics]

common/physics_ticks_per_second={rate}
common/physics_interpolation=true

[rendering]

renderer/rendering_method="gl_compatibility"
"""
MAIN = """[gd_scene format=3 uid="uid://bmain"]

[ext_resource type="PackedScene" path="res://hero.tscn" id="1"]
[ext_resource type="Script" path="res://bars.gd" id="2"]

[node name="Main" type="Node"]

[node name="Level" type="Node" parent="."]

[node name="Hero" parent="Level" instance=ExtResource("1")]
speed = 120.0
push = Vector2(1, 2.5)

[node name="Top" type="CanvasLayer" parent="."]

[node name="Bars" type="Node2D" parent="Top"]
script = ExtResource("2")
"""
HERO = """[gd_scene format=3]

[ext_resource type="Script" path="res://hero.gd" id="1"]

[node name="Hero" type="Node{d}D"]
script = ExtResource("1")
speed = 90.0
"""
BARS = """extends Node2D
var tick := -1

func _physics_process(_delta):
	tick += 1
	queue_redraw()

func _draw():
	for bit in 14:
		draw_rect(Rect2(bit * 24, 0, 24, 45), Color.WHITE if tick >> bit & 1 else Color.BLACK)
"""
SCRIPT = """extends Node{d}D
signal bounced(height)

const LIMIT = 500
@export var speed := 60.0
@export_range(100, 400) var jump := 200.0  # px/s
@export var push := Vector2.ZERO
@export var fate := ""
var fall := 0.0
var height := 0.0
var by_event := 0
var by_polling := 0
var luck := 0.0

func _ready():
	randomize()
	{ready}

func _input(event):
	by_event += int(event.is_action_pressed("jump"))

func _physics_process(delta):
	luck = Time.get_ticks_usec() if fate == "clock" else randf()
	if fate == "error":
		get_node_or_null("Nothing").free()
	if Input.is_action_just_pressed("jump"):
		by_polling += 1
		fall = -jump
		bounced.emit(height)
	fall += 800 * delta
	height = maxf(height - fall * delta, 0)
	position.x += Input.get_action_strength("right") * speed * delta * {unit}
	position.y = height * {up}

func on_floor():
	return height == 0
"""
READY = {
    2: """var box := ColorRect.new()
	box.color = Color.MAGENTA
	box.size = Vector2(12, 12)
	box.position = -box.size / 2
	add_child(box)
	var camera := Camera2D.new()
	camera.zoom = Vector2(1.25, 1.25)
	camera.offset = Vector2(20, -30)
	camera.process_callback = Camera2D.CAMERA2D_PROCESS_PHYSICS
	camera.position_smoothing_enabled = true
	add_child(camera)""",
    3: """var ball := MeshInstance3D.new()
	ball.mesh = SphereMesh.new()
	ball.scale *= 0.3
	ball.material_override = StandardMaterial3D.new()
	ball.material_override.shading_mode = 0
	ball.material_override.albedo_color = Color.MAGENTA
	add_child(ball)
	position.z = -1
	var camera := Camera3D.new()
	camera.top_level = true
	add_child(camera)
	camera.look_at_from_position(Vector3(2, 1, 4), Vector3(1, 1, 0))""",
}
GAME = """version = 1
[games.hop]
engine = "godot"
seed = 4
[games.hop.tuning]
jump = { property = "Level/Hero:jump", default = 1, min = 100, max = 400 }
speed = { property = "Level/Hero:speed", default = 1 }
fate = { property = "Level/Hero:fate", default = "" }
[games.hop.tracks]
hero = "Level/Hero:global_position"
on_floor = "Level/Hero:on_floor()"
luck = "Level/Hero:luck"
by_event = "Level/Hero:by_event"
by_polling = "Level/Hero:by_polling"
[games.hop.events]
bounce = "Level/Hero:bounced"
jump = "on_floor:off"
land = "on_floor:on"
"""


def write(folder, rate=60, d=2, game=True):
    script = SCRIPT.format(d=d, ready=READY[d], unit=1 if d == 2 else 0.02, up=-1 if d == 2 else 0.02)
    files = {"project.godot": PROJECT.format(rate=rate), "main.tscn": MAIN, "hero.tscn": HERO.format(d=d)}
    files |= {"hero.gd": script, "bars.gd": BARS}
    if game:
        files["runbox.toml"] = GAME
        files["tapes/hop/gap.toml"] = "ticks = 91\n[hold]\nright = [[4, 60, 0.5]]\njump = [[11, 12], [80, 85]]\n"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
