extends RefCounted
## Leads a person into a tape that they are to play on: quickly at first, and then at the game's own speed.

const RunboxLabel := preload("label.gd")
const COUNTDOWN_SECONDS := 2

var _label := RunboxLabel.new()
var _turn: int
var _rate: int
var _own_vsync := DisplayServer.window_get_vsync_mode()
var _was_muted := AudioServer.is_bus_mute(0)
var _is_hurrying := false


func _init(root: Window, start: Dictionary) -> void:
	_turn = int(start.hand_over_at)
	_rate = int(start.rate)
	root.add_child.call_deferred(_label, false, Node.INTERNAL_MODE_BACK)


## Called before each frame, with its first tick. Returns whether that frame is played as fast as can be.
func hurries(tick: int) -> bool:
	var seconds := float(_turn - tick) / _rate
	if (seconds > COUNTDOWN_SECONDS) != _is_hurrying:
		_is_hurrying = not _is_hurrying
		DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED if _is_hurrying else _own_vsync)
		AudioServer.set_bus_mute(0, _is_hurrying or _was_muted)
	_label.visible = seconds > -COUNTDOWN_SECONDS
	if seconds > 0:
		_label.show_text("Replaying…" if _is_hurrying else "Your turn in %.1f" % seconds)
	elif _label.visible:
		_label.show_text("Your turn. Close the window to finish.")
	return _is_hurrying
