extends Node
## An autoload of the benchmark's copy of a game. It writes a line for each frame, and presses F6 while a file is there.

const FRAMES_BETWEEN_SWAPS := 20

var _log: FileAccess
var _path := OS.get_environment("BENCHMARK_PATH")


func _ready() -> void:
	if DisplayServer.get_name() == "headless":
		# This is a replay, beside the game that is measured.
		set_process(false)
	else:
		_log = FileAccess.open(OS.get_environment("BENCHMARK_LOG"), FileAccess.WRITE)


func _process(_delta: float) -> void:
	var runbox: Variant = get_tree().get("runbox")
	var value: Variant = runbox._bindings.read(_path) if runbox else null
	var is_due := Engine.get_process_frames() % FRAMES_BETWEEN_SWAPS == 0
	var swaps := is_due and FileAccess.file_exists(OS.get_environment("BENCHMARK_LOG") + ".swap")
	if swaps:
		var key := InputEventKey.new()
		key.keycode = KEY_F6
		key.pressed = true
		Input.parse_input_event(key)
	_log.store_line(JSON.stringify([Time.get_unix_time_from_system(), value, swaps], "", false, true))
	_log.flush()
