extends Object
## The real game in a person's hands, linked to Runbox Desktop. It samples nothing, and never waits once it is played.
##
## A scenario with a `from` is first led there by its tape, unseen and unheard. It then keeps the tape's fixed step.

const PROTOCOL := 2
const FRAMES_BETWEEN_LOOKS := 30
## The time that is made up for after a stall, at most.
const MOST_LATE_USEC := 100000
const MOST_UNDRAWN_FRAMES := 7
const RunboxBindings := preload("bindings.gd")
const RunboxDevices := preload("devices.gd")
const RunboxHands := preload("hands.gd")
const RunboxLabel := preload("label.gd")
const RunboxLink := preload("link.gd")
const RunboxSounds := preload("sounds.gd")
const RunboxTicker := preload("ticker.gd")

# The stand-ins use these, as they do those of run.gd.
var start: Dictionary
var tick := -1
var inputs: RefCounted
var mouse_mode := Input.MOUSE_MODE_VISIBLE
var has_real_clock := false
var stand_ins_used := {}
var generators_made := 0
var clock_reads := 0

var _tree: SceneTree
var _link := RunboxLink.new()
var _bindings: RunboxBindings
var _hands: RunboxHands
var _label: RunboxLabel
var _sounds: RunboxSounds
## The number of the values that the game has.
var _turn := -1
var _position := Vector2i.ZERO
var _frames := 0
## When the next frame should begin.
var _due_usec := 0
var _frame_began_usec := 0
var _undrawn_frames := 0
var _uses_screen := false
var _own_vsync := DisplayServer.VSYNC_ENABLED
var _was_muted := false


func _init(tree: SceneTree) -> void:
	_tree = tree
	if OS.get_environment("RUNBOX_BY_HAND") == "ahead":
		DisplayServer.window_set_mode(DisplayServer.WINDOW_MODE_MINIMIZED)
	var hello := {"protocol": PROTOCOL, "token": OS.get_environment("RUNBOX_TOKEN"), "saves": OS.get_user_data_dir()}
	_link.send("hello", hello)
	while not _link.has_message():
		# Or the system would report that the window has hung.
		DisplayServer.process_events()
		OS.delay_msec(20)
	start = _link.receive()
	if start.copy and not ProjectSettings.load_resource_pack(start.copy):
		_refuse("Godot could not open %s, which holds these values. Check the free space." % start.copy)
		return
	for setting: String in start.settings:
		ProjectSettings.set_setting(setting, str_to_var(start.settings[setting]))
	for variable: String in start.environment:
		OS.set_environment(variable, start.environment[variable])
	_bindings = RunboxBindings.new(tree, start)
	_bindings.failed.connect(func(_message: String) -> void: _refuse("The game did not take one of the values."))
	_hands = RunboxHands.new(tree.root)
	_hands.pressed.connect(_on_pressed)
	if start.first_tick:
		_prepare_replay()
	else:
		has_real_clock = true
		start.by_person = true
		inputs = _hands
	tree.root.tree_entered.connect(_size_window)
	tree.root.ready.connect(_on_loaded)
	_seed()


func _size_window() -> void:
	if start.window:
		_tree.root.size = Vector2i(start.window[0], start.window[1])


func _on_loaded() -> void:
	_label = RunboxLabel.new()
	_tree.root.add_child.call_deferred(_label, false, Node.INTERNAL_MODE_BACK)
	var first := _link.receive()
	_turn = int(first.turn)
	_label.show_text(first.label)
	if DisplayServer.window_get_mode() == DisplayServer.WINDOW_MODE_MINIMIZED:
		DisplayServer.window_set_mode(DisplayServer.WINDOW_MODE_WINDOWED)
	if start.position:
		DisplayServer.window_set_position(Vector2i(start.position[0], start.position[1]))
	DisplayServer.window_move_to_foreground()
	if start.first_tick:
		_begin_replay()
	else:
		_hand_over()


func _hand_over() -> void:
	inputs = _hands
	_hands.take_over()
	_position = DisplayServer.window_get_position()
	_tree.process_frame.connect(_on_first_frame, CONNECT_ONE_SHOT)


func _on_first_frame() -> void:
	_link.send("in_hand", {"turn": _turn})
	_tree.physics_frame.connect(_take_messages)
	_tree.process_frame.connect(_on_frame)


func _on_frame() -> void:
	_take_messages()
	if Engine.get_process_frames() % FRAMES_BETWEEN_LOOKS == 0:
		_report_position()


func _take_messages() -> void:
	while _link.has_message():
		var message := _link.receive()
		if message.kind == "put":
			_put_in_hand(message)
		elif message.kind == "label":
			_label.show_text(message.label)


func _put_in_hand(message: Dictionary) -> void:
	if message.values.keys().any(_bindings.is_one_of_several):
		_link.send("needs_restart", {"turn": int(message.turn)})
		return
	_bindings.set_values(message.values)
	_turn = int(message.turn)
	_label.show_text(message.label)
	_link.send("in_hand", {"turn": _turn})


func _on_pressed(button: String) -> void:
	# Windows lets the next process take the keyboard only if the one that has it says so. -1 is any process.
	if OS.has_feature("windows"):
		DisplayServer.enable_for_stealing_focus(-1)
	_link.send("pressed", {"button": button, "turn": _turn})


func _report_position() -> void:
	var position := DisplayServer.window_get_position()
	if position != _position and DisplayServer.window_get_mode() == DisplayServer.WINDOW_MODE_WINDOWED:
		_position = position
		_link.send("moved", {"position": [position.x, position.y]})


func _refuse(message: String) -> void:
	_link.send("refused", {"message": message})
	_tree.quit(3)


func _seed() -> void:
	seed(("%s/%d" % [start.seed, tick]).hash())
	generators_made = 0
	clock_reads = 0


func _prepare_replay() -> void:
	_tree.set("physics_interpolation", false)
	if start.stride > 1:
		Engine.physics_jitter_fix = 0
	_sounds = RunboxSounds.new(_tree, start.rate / start.stride)
	inputs = RunboxDevices.new(_tree.root)
	_tree.node_added.connect(_on_added)
	var ticker := RunboxTicker.new()
	ticker.tick_began.connect(_begin_tick)
	ticker.tick_ended.connect(_end_tick)
	ticker.frame_ended.connect(_end_frame)
	_tree.root.add_child(ticker, false, Node.INTERNAL_MODE_FRONT)


## Only drawing tells such a node whether it is on the screen.
func _on_added(node: Node) -> void:
	if node is VisibleOnScreenNotifier2D or node is VisibleOnScreenNotifier3D:
		_uses_screen = true
		RenderingServer.render_loop_enabled = true


func _begin_replay() -> void:
	_own_vsync = DisplayServer.window_get_vsync_mode()
	DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)
	RenderingServer.render_loop_enabled = _uses_screen
	_was_muted = AudioServer.is_bus_mute(0)
	AudioServer.set_bus_mute(0, true)
	inputs.take_over()
	inputs.expect(start.inputs)
	_prepare_tick(0)


func _end_replay() -> void:
	_tree.node_added.disconnect(_on_added)
	DisplayServer.window_set_vsync_mode(_own_vsync)
	RenderingServer.render_loop_enabled = true
	AudioServer.set_bus_mute(0, _was_muted)
	inputs.give_back()
	start.by_person = true
	_due_usec = Time.get_ticks_usec()
	# To wait after the picture, and not before it, shows a key's effect a frame sooner.
	RenderingServer.frame_post_draw.connect(_wait_until_due)
	if mouse_mode != Input.MOUSE_MODE_VISIBLE:
		Input.mouse_mode = mouse_mode
	_hand_over()


func _begin_tick() -> void:
	tick += 1
	_seed()


func _end_tick() -> void:
	_sounds.notice_new()
	if not start.by_person and (tick + 1) % int(start.stride):
		_prepare_tick(tick + 1)
		Input.flush_buffered_events()


func _end_frame() -> void:
	_sounds.end_frame(_frames)
	_frames += 1
	if start.by_person:
		_keep_time()
	elif tick + 1 >= start.first_tick:
		_end_replay()
	else:
		_prepare_tick(tick + 1)


func _prepare_tick(next: int) -> void:
	var fault: String = inputs.prepare(next)
	if fault:
		_refuse(fault)


## With a fixed step, Godot plays one frame for each picture, however often the display takes one.
## So an early frame waits, and a late one is not drawn.
func _keep_time() -> void:
	var step_usec := int(1e6 * start.stride / start.rate)
	# A game whose scripts take most of a step would lose most of its pictures, and gain little time.
	var can_catch_up := 2 * (Time.get_ticks_usec() - _frame_began_usec) < step_usec
	_wait_until_due()
	var now := Time.get_ticks_usec()
	_due_usec = maxi(_due_usec, now - MOST_LATE_USEC) + step_usec
	if now > _due_usec and can_catch_up and _undrawn_frames < MOST_UNDRAWN_FRAMES:
		_undrawn_frames += 1
	else:
		_undrawn_frames = 0
	RenderingServer.render_loop_enabled = _undrawn_frames == 0


func _wait_until_due() -> void:
	OS.delay_usec(maxi(_due_usec - Time.get_ticks_usec(), 0))
	_frame_began_usec = Time.get_ticks_usec()
