extends RefCounted
## Gives the game all that the person does, but for F5 to F8, and the same on a gamepad while Back is held.

signal pressed(button: String)

const KEYS := {KEY_F5: "again", KEY_F6: "swap", KEY_F7: "better", KEY_F8: "same"}
const PAD_BUTTONS := {JOY_BUTTON_X: "again", JOY_BUTTON_Y: "swap", JOY_BUTTON_A: "better", JOY_BUTTON_B: "same"}
const NO_DEVICE := 78
const SILENT := &"runbox_silent"

## In the coordinates of the game's viewport.
var pointer: Vector2:
	get:
		return _root.get_mouse_position()

var _root: Window
var _holds_back := false
## The Input Map's events that are switched off while Back is held, each with its own device.
var _switched_off := {}


func _init(root: Window) -> void:
	_root = root


## Called once the game has loaded, as it may add actions of its own.
func take_over() -> void:
	for action in InputMap.get_actions():
		for event in InputMap.action_get_events(action):
			if _is_our_key(event) or _is_back(event):
				InputMap.action_erase_event(action, event)
	DisplayServer.window_set_input_event_callback(_on_event)


func adopt(event: InputEvent) -> InputEvent:
	return event


## Takes the place of the root window's own handler.
func _on_event(event: InputEvent) -> void:
	if event.has_meta(SILENT):
		return
	if _is_our_key(event):
		_take(event, KEYS[_key_of(event)])
	elif _is_back(event):
		_hold_back(event.pressed)
	elif _holds_back and _is_our_pad_button(event) and event.pressed:
		_take(event, PAD_BUTTONS[event.button_index])
	else:
		_root.window_input.emit(event)
		_root.push_input(event)


func _take(event: InputEvent, button: String) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	pressed.emit(button)
	# Input has already noted it, for is_key_pressed and the like.
	var release := event.duplicate()
	release.pressed = false
	release.set_meta(SILENT, true)
	Input.parse_input_event(release)


func _hold_back(is_held: bool) -> void:
	_holds_back = is_held
	for event: InputEvent in _switched_off:
		event.device = _switched_off[event]
	_switched_off.clear()
	if not is_held:
		return
	for action in InputMap.get_actions():
		for event in InputMap.action_get_events(action):
			if _is_our_pad_button(event) and event not in _switched_off:
				if Input.is_joy_button_pressed(maxi(event.device, 0), event.button_index):
					Input.action_release(action)
				_switched_off[event] = event.device
				event.device = NO_DEVICE


func _is_our_key(event: InputEvent) -> bool:
	return event is InputEventKey and _key_of(event) in KEYS


func _key_of(event: InputEventKey) -> Key:
	return event.keycode if event.keycode else event.physical_keycode


func _is_back(event: InputEvent) -> bool:
	return event is InputEventJoypadButton and event.button_index == JOY_BUTTON_BACK


func _is_our_pad_button(event: InputEvent) -> bool:
	return event is InputEventJoypadButton and event.button_index in PAD_BUTTONS
