extends RefCounted
## The names that a tape gives to keys, buttons and sticks.

## By their number in Godot, from 1.
const MOUSE_BUTTONS := [
	"left", "right", "middle", "wheel_up", "wheel_down", "wheel_left", "wheel_right", "back", "forward",
]
## These two are by their number in Godot, from 0. One with no name here is called by its number.
const PAD_AXES := ["left_x", "left_y", "right_x", "right_y", "left_trigger", "right_trigger"]
const PAD_BUTTONS := [
	"a", "b", "x", "y", "back", "guide", "start", "left_stick", "right_stick", "left_shoulder", "right_shoulder",
	"up", "down", "left", "right",
]


static func is_raw(name: String) -> bool:
	return name.begins_with("key:") or name.begins_with("mouse:") or name.begins_with("pad:")


## Empty for an event that a tape can't hold. A stick's name ends in + or -, for the side that it is tilted to.
static func name_of(event: InputEvent) -> String:
	if event is InputEventKey and (event.physical_keycode or event.keycode):
		var place := OS.get_keycode_string(event.physical_keycode if event.physical_keycode else event.keycode)
		var label := OS.get_keycode_string(event.keycode)
		return "key:" + place if label in ["", place] else "key:%s/%s" % [place, label]
	if event is InputEventMouseButton and event.button_index <= MOUSE_BUTTONS.size():
		return "mouse:" + MOUSE_BUTTONS[event.button_index - 1]
	if event is InputEventJoypadButton:
		var index: int = event.button_index
		return "pad:" + (PAD_BUTTONS[index] if index < PAD_BUTTONS.size() else str(index))
	if event is InputEventJoypadMotion and event.axis < PAD_AXES.size():
		return "pad:" + PAD_AXES[event.axis] + ("-" if event.axis_value < 0 else "+")
	return ""


## Null for a name that is no key, button or stick.
static func event_of(name: String, strength: float) -> InputEvent:
	var part := name.substr(name.find(":") + 1)
	if name.begins_with("key:"):
		return _key(part, strength > 0)
	if name.begins_with("pad:"):
		return _pad(part, strength)
	if part not in MOUSE_BUTTONS:
		return null
	var click := InputEventMouseButton.new()
	click.button_index = (MOUSE_BUTTONS.find(part) + 1) as MouseButton
	click.pressed = strength > 0
	return click


static func _key(part: String, pressed: bool) -> InputEventKey:
	var key := InputEventKey.new()
	key.physical_keycode = OS.find_keycode_from_string(part.get_slice("/", 0))
	key.keycode = OS.find_keycode_from_string(part.get_slice("/", 1))
	key.key_label = key.keycode
	key.pressed = pressed
	return key if key.physical_keycode and key.keycode else null


static func _pad(part: String, strength: float) -> InputEvent:
	if part.left(-1) in PAD_AXES and part.right(1) in ["+", "-"]:
		var tilt := InputEventJoypadMotion.new()
		tilt.axis = PAD_AXES.find(part.left(-1)) as JoyAxis
		tilt.axis_value = -strength if part.ends_with("-") else strength
		return tilt
	if part not in PAD_BUTTONS and not part.is_valid_int():
		return null
	var press := InputEventJoypadButton.new()
	press.button_index = (PAD_BUTTONS.find(part) if part in PAD_BUTTONS else int(part)) as JoyButton
	press.pressed = strength > 0
	return press
