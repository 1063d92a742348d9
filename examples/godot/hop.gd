# A box hops a gap. Records one run of hop-godot/gap and prints its folder. Needs --fixed-fps 60.
extends Node2D

const Recorder: GDScript = preload("res://recorder.gd")
const TICKS: int = 120
const JUMP_TICK: int = 30
const GROUND: float = 230.0
const GAP_LEFT: float = 125.0
const GAP_RIGHT: float = 155.0
const RUN_SPEED: float = 150.0
const JUMP_SPEED: float = 420.0

var run: Recorder = Recorder.new()
var gravity: float = float(option("gravity", "1200"))
var tick: int = -1
var pictured: int = -1
var hero: Vector2 = Vector2(40, GROUND)
var fall_speed: float = 0.0
var airborne: bool = false
var alive: bool = true


func option(name: String, default: String) -> String:
	for argument in OS.get_cmdline_args():
		if argument.begins_with("--%s=" % name):
			return argument.trim_prefix("--%s=" % name)
	return default


func _ready() -> void:
	# Godot moves to the game's folder, so a relative path would not mean what the shell meant.
	var root: String = option("root", "")
	if not root.is_abs_path() or gravity <= 0:
		stop("Give --root=ABSOLUTE_PATH, and a --gravity=N above 0.")
	elif not run.begin(root, "hop-godot", "gap"):
		stop("%s can't be made." % run.folder)
	elif VisualServer.connect("frame_post_draw", self, "capture") != OK:
		stop("Pictures can't be captured.")


func _physics_process(delta: float) -> void:
	tick += 1
	update()
	if not alive:
		return
	hero.x += RUN_SPEED * delta
	if tick == JUMP_TICK:
		airborne = true
		fall_speed = -JUMP_SPEED
		run.event(tick, "jump", hero)
	elif airborne:
		fall_speed += gravity * delta
		hero.y = min(hero.y + fall_speed * delta, GROUND)
		if hero.y == GROUND:
			airborne = false
			alive = hero.x >= GAP_RIGHT
			run.event(tick, "land" if alive else "death", hero)


func _draw() -> void:
	draw_rect(Rect2(0, 0, 480, 270), Color8(24, 30, 52))
	draw_rect(Rect2(0, GROUND, GAP_LEFT, 40), Color8(70, 110, 90))
	draw_rect(Rect2(GAP_RIGHT, GROUND, 480, 40), Color8(70, 110, 90))
	draw_rect(Rect2(hero.round() - Vector2(8, 16), Vector2(16, 16)), Color8(255, 200 if alive else 60, 60))


# Only after the draw does the viewport hold this tick. In _physics_process it holds the one before.
func capture() -> void:
	if tick == pictured or not is_physics_processing():
		return
	if tick != pictured + 1:
		stop("Tick %d was never drawn. Start Godot with --fixed-fps 60." % (pictured + 1))
	elif not run.picture(tick, get_viewport()):
		stop("A picture can't be saved in %s." % run.folder)
	elif tick == TICKS - 1:
		finish()
	pictured = tick


func finish() -> void:
	var cleared: bool = alive and not airborne
	var result: Dictionary = {
		"label": option("label", "gravity %s" % gravity),
		"frames": TICKS,
		"passed": cleared,
		"checks": [{"name": "cleared_the_gap", "ok": cleared}],
		"tuning": {"gravity": gravity, "jump_speed": JUMP_SPEED, "run_speed": RUN_SPEED},
		"claims": {"reach": RUN_SPEED * 2 * JUMP_SPEED / gravity},
	}
	if run.finish(result):
		print(run.folder)
		# Godot plays one more frame after quit().
		set_physics_process(false)
		get_tree().quit()
	else:
		stop("result.json can't be written in %s." % run.folder)


func stop(cause: String) -> void:
	printerr(cause)
	set_physics_process(false)
	get_tree().quit(1)
