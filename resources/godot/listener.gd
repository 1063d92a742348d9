extends RefCounted
## Writes down what a person does, tick by tick. The game hears it as a replay will give it.

const RunboxNames := preload("input_names.gd")
## Godot's own actions for text fields and editors, which a tape need not name.
const EDITING := [
	"ui_text_", "ui_graph_", "ui_filedialog_", "ui_colorpicker_", "ui_accessibility_", "ui_unicode_", "ui_swap_",
	"ui_copy", "ui_cut", "ui_paste", "ui_undo", "ui_redo", "ui_close_dialog", "ui_focus_mode",
]
const OF_THE_GAME := &"runbox_of_the_game"

## In the coordinates of the game's viewport.
var pointer := Vector2.ZERO
## What the person used that a tape does not hold.
var not_taped := []

var _root: Window
var _run: Object
var _heard := []
var _held := {}
var _pad := -1


func _init(root: Window, run: Object) -> void:
	_root = root
	_run = run


func take_over() -> void:
	DisplayServer.window_set_input_event_callback(_on_event)


func expect(_changes: Array) -> void:
	pass


func prepare(_tick: int) -> String:
	return ""


## An event that the game sends to itself is not taped, as a replay sends it again.
func adopt(event: InputEvent) -> InputEvent:
	var own := event.duplicate()
	own.set_meta(OF_THE_GAME, true)
	return own


func take_heard() -> Array:
	var heard := _heard
	_heard = []
	return heard


## Godot lets go of all keys when its window loses the keyboard, and sends no event for that.
func lose_focus() -> bool:
	for name: String in _held.keys():
		if not name.begins_with("mouse:"):
			_write_down(name, 0.0, [])
	return false


## Takes the place of the root window's own handler.
func _on_event(event: InputEvent) -> void:
	# A key's repeats depend on the computer, and a replay has none.
	if event.is_echo():
		return
	_root.window_input.emit(event)
	var local := event.xformed_by(_root.get_final_transform().affine_inverse())
	var is_made_up := event is InputEventAction or event is InputEventShortcut or event.has_meta(OF_THE_GAME)
	if not is_made_up and event.device != InputEvent.DEVICE_ID_EMULATION:
		_hear(local)
	_root.push_input(local, true)


func _hear(event: InputEvent) -> void:
	if event is InputEventMouse:
		_hear_pointer(event)
	if event is InputEventMouseMotion:
		return
	var name := RunboxNames.name_of(event)
	if not name:
		_note_not_taped(event.get_class().trim_prefix("InputEvent").capitalize().to_lower())
	elif name.begins_with("pad:") and _is_of_another_pad(event):
		return
	elif event is InputEventJoypadMotion:
		var other_side := name.left(-1) + ("+" if name.ends_with("-") else "-")
		_write_down(other_side, 0.0, [])
		_write_down(name, absf(event.axis_value), [])
	else:
		if event is InputEventMouseButton:
			# A replay has no clock to tell a double click by.
			event.double_click = false
		_write_down(name, float(event.is_pressed()), _actions_of(event))


## Rounds the event as the tape does, so that the play and its replay are the same.
func _hear_pointer(event: InputEventMouse) -> void:
	var from := pointer
	if Input.mouse_mode != Input.MOUSE_MODE_CAPTURED:
		pointer = event.position.snappedf(0.125)
		if pointer != from:
			_heard.append({"tick": _run.tick + 1, "name": "pointer:at", "x": pointer.x, "y": pointer.y})
		if event is InputEventMouseMotion:
			event.relative = pointer - from
	elif event is InputEventMouseMotion:
		event.relative = event.relative.snappedf(0.125)
		_heard.append({"tick": _run.tick + 1, "name": "pointer:by", "x": event.relative.x, "y": event.relative.y})
	if event is InputEventMouseMotion:
		event.screen_relative = _root.get_final_transform().basis_xform(event.relative)
	event.position = pointer
	event.global_position = pointer


## The first gamepad that is really used is the one that is taped. A resting stick is never quite still.
func _is_of_another_pad(event: InputEvent) -> bool:
	var is_used: bool = absf(event.axis_value) > 0.3 if event is InputEventJoypadMotion else event.is_pressed()
	if _pad < 0 and is_used:
		_pad = event.device
	if _pad < 0 or _pad == event.device:
		return false
	if is_used:
		_note_not_taped("a second gamepad")
	return true


func _actions_of(event: InputEvent) -> Array:
	var actions := []
	if event.is_pressed():
		for action: String in InputMap.get_actions():
			if event.is_action(action) and not EDITING.any(action.begins_with):
				actions.append(action)
	return actions


func _write_down(name: String, strength: float, actions: Array) -> void:
	if strength == _held.get(name, 0.0):
		return
	_held[name] = strength
	_heard.append({"tick": _run.tick + 1, "name": name, "strength": strength, "actions": actions})


func _note_not_taped(what: String) -> void:
	if what not in not_taped:
		not_taped.append(what)
