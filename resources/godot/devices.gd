extends RefCounted
## Plays the inputs of a tape, and keeps the person's own keyboard, mouse and gamepad from the game.
##
## The Input Map keeps its events, as a game may show their names. But they are all moved to a device that does not
## exist, and only the tape's events come from that one.

const RunboxNames := preload("input_names.gd")
const TAPE_DEVICE := 77
const NO_DEVICE := 78
## The names of metadata on an event. One with LOCAL has been made by us, and this is it in the viewport's coordinates.
const LOCAL := &"runbox_local"
const SILENT := &"runbox_silent"

## In the coordinates of the game's viewport.
var pointer := Vector2.ZERO
var not_taped := []
## By name, the press of each key and button that the person holds down, and the game has not heard.
var held_by_person := {}

var _root: Window
var _strengths := {}
## For each tick to come, its changes.
var _changes := {}
## For each event of the Input Map that has been moved, the device that it had.
var _own_devices := {}


func _init(root: Window) -> void:
	_root = root


## Called once the game has loaded, as it may add actions of its own.
func take_over() -> void:
	_move_input_map()
	DisplayServer.window_set_input_event_callback(_on_event)


## Lets go of all that the tape holds, and makes the Input Map hear the person again.
func give_back() -> void:
	_let_go()
	for event: InputEvent in _own_devices:
		event.device = _own_devices[event]


## For a scene that is loaded again.
func start_over() -> void:
	_let_go()
	_changes.clear()
	pointer = Vector2.ZERO


func _let_go() -> void:
	for name: String in _strengths.keys().filter(_is_held):
		if RunboxNames.is_raw(name):
			_send_raw(name, 0.0)
		else:
			_send_action(name, 0.0)
	Input.flush_buffered_events()


func expect(changes: Array) -> void:
	for change: Dictionary in changes:
		_changes.get_or_add(int(change.tick), []).append(change)


func take_heard() -> Array:
	return []


## Godot lets go of all inputs when its window loses the keyboard. Returns whether that spoils the run.
func lose_focus() -> bool:
	held_by_person.clear()
	return _strengths.values().any(func(strength: float) -> bool: return strength > 0)


## Sends a tick's inputs, before it begins. Returns what is wrong with them, if anything.
func prepare(tick: int) -> String:
	for change: Dictionary in _changes.get(tick, []):
		# Buffered events reach the game as the next frame begins, as a person's do.
		Input.use_accumulated_input = true
		var fault := ""
		if change.name == "pointer:at":
			_move(Vector2(change.x, change.y), Vector2(change.x, change.y) - pointer)
		elif change.name == "pointer:by":
			_move(pointer, Vector2(change.x, change.y))
		elif RunboxNames.is_raw(change.name):
			fault = _send_raw(change.name, change.strength)
		else:
			fault = _send_action(change.name, change.strength)
		if fault:
			return fault
	_changes.erase(tick)
	return ""


## An event that the game sends to itself is heard like one of the tape's.
func adopt(event: InputEvent) -> InputEvent:
	var own := event.duplicate()
	own.set_meta(LOCAL, own.xformed_by(_root.get_final_transform().affine_inverse()).duplicate())
	if RunboxNames.name_of(own):
		own.device = TAPE_DEVICE
		own.get_meta(LOCAL).device = TAPE_DEVICE
	return own


func _send_action(action: String, strength: float) -> String:
	if not InputMap.has_action(action):
		var own := InputMap.get_actions().filter(func(each: StringName) -> bool: return not each.begins_with("ui_"))
		var known := " It has: %s." % ", ".join(own) if own else ""
		return "The tape holds “%s”, which is not in the Input Map.%s" % [action, known]
	var event := InputEventAction.new()
	event.action = action
	event.strength = strength
	event.pressed = strength > 0
	Input.parse_input_event(event)
	if event.pressed and not _strengths.get(action):
		_press_shortcuts(event)
	_strengths[action] = strength
	return ""


## Only keys and buttons reach a shortcut by themselves.
func _press_shortcuts(event: InputEvent) -> void:
	for button: BaseButton in _root.find_children("*", "BaseButton", true, false):
		if button.shortcut and button.shortcut.matches_event(event):
			var shortcut := InputEventShortcut.new()
			shortcut.shortcut = button.shortcut
			Input.parse_input_event(shortcut)


func _send_raw(name: String, strength: float) -> String:
	var event := RunboxNames.event_of(name, strength)
	if not event:
		return "The tape holds “%s”, which is no key or button. Write it as in key:Shift, mouse:left or pad:a." % name
	if not _strengths.get(name):
		_move_input_map()
	_strengths[name] = strength
	if name.begins_with("pad:"):
		# This one is for Input.get_joy_axis(0, …) and the like.
		_send_silently(event.duplicate())
	if event is InputEventKey and event.pressed and event.keycode < KEY_SPECIAL:
		var letter := char(event.keycode)
		event.unicode = (letter if _is_held("key:Shift") else letter.to_lower()).unicode_at(0)
	_send(event)
	return ""


func _move(to: Vector2, by: Vector2) -> void:
	pointer = to
	var motion := InputEventMouseMotion.new()
	motion.relative = by
	motion.screen_relative = _root.get_final_transform().basis_xform(by)
	_send(motion)


func _send(event: InputEvent) -> void:
	event.device = TAPE_DEVICE
	if event is InputEventWithModifiers:
		var key: int = event.keycode if event is InputEventKey else KEY_NONE
		event.shift_pressed = _is_held("key:Shift") and key != KEY_SHIFT
		event.ctrl_pressed = _is_held("key:Ctrl") and key != KEY_CTRL
		event.alt_pressed = _is_held("key:Alt") and key != KEY_ALT
	if event is InputEventMouse:
		event.position = pointer
		event.global_position = pointer
		for at in 3:
			if _is_held("mouse:" + RunboxNames.MOUSE_BUTTONS[at]):
				event.button_mask |= 1 << at
	var in_window := event.xformed_by(_root.get_final_transform())
	in_window.set_meta(LOCAL, event if event is InputEventMouse else true)
	if event is InputEventMouseMotion:
		# Godot merges two motions that follow each other, and would lose the metadata of the second.
		Input.parse_input_event(InputEventAction.new())
	Input.parse_input_event(in_window)


func _send_silently(event: InputEvent) -> void:
	event.set_meta(SILENT, true)
	Input.parse_input_event(event)


func _is_held(name: String) -> bool:
	return _strengths.get(name, 0.0) > 0


func _move_input_map() -> void:
	for action in InputMap.get_actions():
		for event in InputMap.action_get_events(action):
			var is_pad := event is InputEventJoypadButton or event is InputEventJoypadMotion
			if event.device < TAPE_DEVICE:
				_own_devices[event] = event.device
				event.device = NO_DEVICE if is_pad and event.device > 0 else TAPE_DEVICE


## Takes the place of the root window's own handler.
func _on_event(event: InputEvent) -> void:
	if event.has_meta(SILENT) or (event is InputEventAction and not event.action):
		return
	var is_made_up := event is InputEventAction or event is InputEventShortcut
	if event.has_meta(LOCAL) or is_made_up or event.device == InputEvent.DEVICE_ID_EMULATION:
		var local: Variant = event.get_meta(LOCAL, false)
		_root.window_input.emit(event)
		_root.push_input(local if local is InputEvent else event, local is InputEvent)
	else:
		_undo(event)


## Input has already noted the person's event, for is_key_pressed and the like. This puts back what the tape holds.
func _undo(event: InputEvent) -> void:
	var name := RunboxNames.name_of(event)
	if not name:
		return
	if not event.is_pressed():
		held_by_person.erase(name)
	elif not (event.is_echo() or event is InputEventJoypadMotion):
		held_by_person[name] = event.duplicate()
	_move_input_map()
	var restored := event.duplicate()
	if event is InputEventJoypadMotion:
		restored.axis_value = _strengths.get(name.left(-1) + "+", 0.0) - _strengths.get(name.left(-1) + "-", 0.0)
	else:
		restored.pressed = _is_held(name)
	_send_silently(restored)
