extends RefCounted
## Plays a tape of input actions, or without one writes down what the player holds.

const OF_MENUS := ["ui_accept", "ui_select", "ui_cancel", "ui_left", "ui_right", "ui_up", "ui_down"]

## For each action: [first tick, tick of release, strength].
var holds := {}
var fault := ""
var _tree: SceneTree
var _taping: bool
var _shown := []
var _analog := {}
var _strengths := {}
var _changes := {}


func _init(tree: SceneTree, tape: Variant) -> void:
	_tree = tree
	_taping = tape == null
	var actions := InputMap.get_actions().map(str).filter(func(each: String) -> bool: return each in OF_MENUS or not each.begins_with("ui_"))
	if _taping:
		for action: String in actions:
			_strengths[action] = 0.0
		return
	_shown = tape.shown
	for action: String in tape.hold:
		_strengths[action] = 0.0
		for hold: Array in tape.hold[action]:
			_change(int(hold[0]), action, hold[2])
			_change(int(hold[1]), action, 0.0)
			_analog[action] = _analog.get(action, false) or hold[2] != 1
	# The game may add actions of its own as it starts.
	tree.root.ready.connect(_take_over.bind(actions))


func _change(tick: int, action: String, strength: float) -> void:
	if tick not in _changes:
		_changes[tick] = {}
	_changes[tick][action] = strength


## So that nothing that is typed meanwhile gets into the run.
func _take_over(actions: Array) -> void:
	for action in InputMap.get_actions():
		InputMap.action_erase_events(action)
	for action: String in _strengths:
		if not InputMap.has_action(action):
			fault = "The tape holds “%s”, which is not in the Input Map. It has: %s." % [action, ", ".join(actions)]


## Call this before that tick begins. Godot hands an event that comes during a tick to the next one.
func send(tick: int) -> void:
	for action: String in _changes.get(tick, {}):
		var event := InputEventAction.new()
		event.action = action
		event.strength = _changes[tick][action]
		event.pressed = event.strength > 0
		Input.use_accumulated_input = true
		Input.parse_input_event(event)
		if event.pressed and not _strengths[action]:
			_press_shortcuts(event)
		_strengths[action] = event.strength


## Only keys and buttons reach a shortcut by themselves.
func _press_shortcuts(event: InputEvent) -> void:
	for button: BaseButton in _tree.root.find_children("*", "BaseButton", true, false):
		if button.shortcut and button.shortcut.matches_event(event):
			var shortcut := InputEventShortcut.new()
			shortcut.shortcut = button.shortcut
			Input.parse_input_event(shortcut)


## Whether the game sees on this tick what the tape holds.
func observe(tick: int) -> bool:
	for action: String in _strengths:
		if _taping:
			_write_down(action, tick)
		elif _strengths[action] and not fault and not Input.is_action_pressed(action):
			return false
	return true


func _write_down(action: String, tick: int) -> void:
	var strength := Input.get_action_raw_strength(action) if Input.is_action_pressed(action) else 0.0
	if not strength and Input.is_action_just_pressed(action):
		strength = 1.0
	if strength and strength == _strengths[action]:
		holds[action][-1][1] = tick + 1
	elif strength:
		holds[action] = holds.get(action, [])
		holds[action].append([tick, tick + 1, strength])
	_strengths[action] = strength


func values() -> Dictionary:
	var found := {}
	for action: String in _shown:
		found["input." + action] = _strengths[action] if _analog.get(action) else _strengths[action] > 0
	return found
