extends Node
## Lets Runbox Desktop record and tune this game. It does nothing unless runbox starts the game.

const PROTOCOL := 1
const Bindings := preload("bindings.gd")
const Inputs := preload("inputs.gd")
const Tracks := preload("tracks.gd")
const LAST := 1 << 30

var _request := {}
var _folder := ""
var _bindings: Bindings
var _inputs: Inputs
var _tracks: Tracks
var _events := []
var _tick := -1
var _frames := 0
var _stride := 1
var _due_usec := 0
var _over := false


## Runs after every other node.
class Late:
	extends Node
	signal ticked
	signal processed

	func _physics_process(_delta: float) -> void:
		ticked.emit.call_deferred()

	func _process(_delta: float) -> void:
		# Tweens move things after _process, and the newest tween is stepped last.
		create_tween().tween_callback(processed.emit)


func _init() -> void:
	var text := OS.get_environment("RUNBOX_REQUEST")
	if text and OS.has_feature("editor"):
		_request = JSON.parse_string(text)
		_folder = OS.get_environment("RUNBOX_RUN_DIR")
	if _folder:
		_seed()


func _enter_tree() -> void:
	if _request.is_empty():
		return
	if _request.protocol != PROTOCOL:
		_fail("The add-on is of another release. Run `runbox init --engine godot` to update it.")
		return
	_bindings = Bindings.new(get_tree(), _request)
	_bindings.failed.connect(_fail)
	if _folder:
		_begin()


func _ready() -> void:
	set_physics_process(_inputs != null)
	if _inputs:
		_inputs.send(0)


func _begin() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	process_physics_priority = -LAST
	# Or a picture would lie between two ticks.
	get_tree().set("physics_interpolation", false)
	if DisplayServer.get_name() == "headless":
		get_tree().root.size = Tracks.picture_size()
	elif not _request.taping and not OS.has_feature("macos"):
		# Out of the way of the pair that is being judged. On macOS a window that can't be seen stops drawing.
		var screen := DisplayServer.screen_get_position() + DisplayServer.screen_get_size()
		DisplayServer.window_set_position(screen - Vector2i(8, 8))
	_stride = int(_request.stride)
	_inputs = Inputs.new(get_tree(), null if _request.taping else _read(OS.get_environment("RUNBOX_TAPE")))
	_tracks = Tracks.new(get_tree(), _bindings, _request.tracks)
	_bindings.signalled.connect(func(event: String) -> void: _events.append({"frame": maxi(_tick, 0), "name": event}))
	var late := Late.new()
	late.process_priority = LAST
	late.process_physics_priority = LAST
	late.ticked.connect(_after_tick)
	late.processed.connect(_after_frame)
	add_child(late)


## Anew on every tick, so that neither randomize() nor one more draw in another run shifts all that follows.
func _seed() -> void:
	seed(("%s/%d" % [OS.get_environment("RUNBOX_SEED"), _tick]).hash())


func _physics_process(_delta: float) -> void:
	_tick += 1
	_seed()
	if _inputs.fault:
		_fail(_inputs.fault)
	elif not _over and not _inputs.observe(_tick):
		_fail("The held inputs were let go, as when the game's window loses the keyboard. Record it again.")


func _after_tick() -> void:
	if (_tick + 1) % _stride and not _over:
		_sample()
		_inputs.send(_tick + 1)
		Input.flush_buffered_events()


func _after_frame() -> void:
	if _over:
		return
	_frames += 1
	if _tick + 1 != _frames * _stride or Engine.physics_ticks_per_second != _request.rate:
		_fail("The game changes its physics rate. Set physics/common/physics_ticks_per_second in the project only.")
	elif OS.has_feature("movie") and Engine.get_frames_drawn() < _frames - 1:
		_fail("The game's window stopped drawing, so pictures would repeat. Record it again, and don't minimise it.")
	else:
		_sample()
		_inputs.send(_tick + 1)
		if _tick + 1 >= _request.ticks:
			_finish("the tape ended")
			get_tree().quit()
		elif _request.taping:
			_keep_time()


func _sample() -> void:
	if _tick < _request.ticks:
		_tracks.sample(_inputs.values())


## With a fixed frame rate, Godot runs as fast as it can.
func _keep_time() -> void:
	var now := Time.get_ticks_usec()
	OS.delay_usec(maxi(_due_usec - now, 0))
	_due_usec = maxi(_due_usec, now - 20000) + int(1e6 * _stride / _request.rate)


func _notification(what: int) -> void:
	if not _inputs:
		return
	if what == NOTIFICATION_WM_CLOSE_REQUEST and not _request.taping:
		_fail("The game's window was closed before the recording was over.")
	elif what == NOTIFICATION_WM_CLOSE_REQUEST or what == NOTIFICATION_EXIT_TREE:
		_finish("the game quit")


func _finish(reason: String) -> void:
	if _over:
		return
	var missing := _bindings.missing()
	if missing:
		_fail(missing)
		return
	_over = true
	var result := {
		"frames": _tracks.count(),
		"passed": true,
		"reason": reason,
		"tick_rate": Engine.physics_ticks_per_second,
		"capture_stride": _stride,
		"capture_start": _stride - 1,
		"tuning": _bindings.tuning,
		"view": _tracks.view(),
		"picture_size": [Tracks.picture_size().x, Tracks.picture_size().y],
		"events": _events.filter(func(each: Dictionary) -> bool: return each.frame < _tracks.count()),
	}
	_write("tracks.csv", _tracks.as_csv())
	if _request.taping:
		_write("played.json", JSON.stringify({"ticks": _tracks.count(), "hold": _inputs.holds}, "", false, true))
	_write("result.json", JSON.stringify(result, "", false, true))


func _fail(message: String) -> void:
	if not _over:
		_over = true
		printerr("RUNBOX: ", message)
		get_tree().quit(3)


func _read(path: String) -> Variant:
	return JSON.parse_string(FileAccess.get_file_as_string(path))


func _write(file: String, text: String) -> void:
	FileAccess.open(_folder.path_join(file), FileAccess.WRITE).store_string(text)
