extends Object
## One run of the game. It does what Runbox Desktop asks, and answers with what happened on each tick.
##
## Every name at the top level of these scripts starts with Runbox, so that none is a class of the game's.

const PROTOCOL := 2
## For the old scene to be freed, and for what it deferred to be over.
const FRAMES_BEFORE_RELOADING := 4
const RunboxBindings := preload("bindings.gd")
const RunboxBookmarks := preload("bookmarks.gd")
const RunboxDevices := preload("devices.gd")
const RunboxLeadIn := preload("lead_in.gd")
const RunboxLink := preload("link.gd")
const RunboxListener := preload("listener.gd")
const RunboxReloading := preload("reloading.gd")
const RunboxSounds := preload("sounds.gd")
const RunboxSurvey := preload("survey.gd")
const RunboxTicker := preload("ticker.gd")
const RunboxTracks := preload("tracks.gd")
const RunboxWindow := preload("window.gd")

## The `start` message.
var start: Dictionary
## The tick that is being played, counted from the start of the tape. It is -1 while the game loads.
var tick := -1
## The object of devices.gd, or that of listener.gd while a person plays.
var inputs: RefCounted
## What the game believes the mouse mode to be.
var mouse_mode := Input.MOUSE_MODE_VISIBLE
var has_real_clock := false
## For each stand-in that the game has called, such as "clock": true.
var stand_ins_used := {}
var generators_made := 0
var clock_reads := 0

var _tree: SceneTree
var _link := RunboxLink.new()
var _window: RunboxWindow
var _bindings: RunboxBindings
var _bookmarks: RunboxBookmarks
var _tracks: RunboxTracks
var _sounds: RunboxSounds
var _survey: RunboxSurvey
var _lead_in: RunboxLeadIn
var _reloading: RunboxReloading
var _ticker: RunboxTicker
var _events := []
var _frames := 0
var _stride := 1
## The tick before which the present `play` message ends.
var _until := 0
var _due_usec := 0
var _uses_screen := false
var _is_reloading := false
var _over := false


func _init(tree: SceneTree) -> void:
	_tree = tree
	# A project may switch them off, and a script error would then go unheard.
	Engine.print_error_messages = true
	_window = RunboxWindow.new(tree.root)
	if not OS.get_environment("RUNBOX_TAPING"):
		_window.keep_out_of_the_way()
	var hello := {"protocol": PROTOCOL, "token": OS.get_environment("RUNBOX_TOKEN"), "saves": OS.get_user_data_dir()}
	_link.send("hello", hello)
	start = _link.receive()
	_stride = int(start.stride)
	if start.copy and not ProjectSettings.load_resource_pack(start.copy):
		_refuse("Godot could not open %s, which holds this run's values. Check the free space." % start.copy)
		return
	for setting: String in start.settings:
		ProjectSettings.set_setting(setting, str_to_var(start.settings[setting]))
	# Or a picture would lie between two ticks.
	tree.set("physics_interpolation", false)
	if _stride > 1:
		# Or Godot would start with one tick to a frame, and ease into more.
		Engine.physics_jitter_fix = 0
	tree.root.tree_entered.connect(_window.begin.bind(start))
	_make_parts()
	_seed()


func _make_parts() -> void:
	_bindings = RunboxBindings.new(_tree, start)
	_bindings.failed.connect(_refuse)
	_bindings.signalled.connect(_on_signalled)
	_bookmarks = RunboxBookmarks.new(_tree)
	_tracks = RunboxTracks.new(_tree, _bindings, start.tracks)
	_sounds = RunboxSounds.new(_tree, start.rate / _stride)
	inputs = RunboxListener.new(_tree.root, self) if start.by_person else RunboxDevices.new(_tree.root)
	if start.survey:
		_survey = RunboxSurvey.new(_tree)
	if start.may_reload:
		_reloading = RunboxReloading.new(_tree)
	_tree.node_added.connect(_on_added)
	_ticker = RunboxTicker.new()
	_ticker.tick_began.connect(_begin_tick)
	_ticker.tick_ended.connect(_end_tick)
	_ticker.frame_ended.connect(_end_frame)
	_ticker.close_requested.connect(_on_close_requested)
	_ticker.focus_lost.connect(_on_focus_lost)
	_ticker.tree_exiting.connect(_end.bind("the game quit"))
	_tree.root.add_child(_ticker, false, Node.INTERNAL_MODE_FRONT)
	_tree.root.ready.connect(_on_loaded)


func _on_loaded() -> void:
	inputs.take_over()
	if start.hand_over_at:
		_lead_in = RunboxLeadIn.new(_tree.root, start)
	_await_play()
	if not start.by_person:
		# The window may have lost the keyboard as the game loaded. Later, that would let go of tick 0's inputs.
		DisplayServer.process_events()
	_prepare_tick(0)


func _on_added(node: Node) -> void:
	if node is VisibleOnScreenNotifier2D or node is VisibleOnScreenNotifier3D:
		_uses_screen = true


func _on_signalled(event: String) -> void:
	if maxi(tick, 0) >= start.first_tick:
		_events.append({"tick": maxi(tick, 0), "name": event})


## The generator is seeded anew on every tick, so that one more draw in another run does not shift all that follows.
func _seed() -> void:
	seed(("%s/%d" % [start.seed, tick]).hash())
	generators_made = 0
	clock_reads = 0


func _begin_tick() -> void:
	tick += 1
	_seed()


## The last tick of a frame is ended by `_end_frame`, as its picture also shows what _process did.
func _end_tick() -> void:
	if _over or _is_reloading:
		return
	_sounds.notice_new()
	if (tick + 1) % _stride:
		_between_ticks()
		Input.flush_buffered_events()


func _end_frame() -> void:
	if _over or _is_reloading:
		return
	_frames += 1
	if tick + 1 != _frames * _stride or Engine.physics_ticks_per_second != start.rate:
		_refuse("The game changes its physics rate. Set physics/common/physics_ticks_per_second in the project only.")
		return
	if OS.has_feature("movie") and Engine.get_frames_drawn() < _frames - 1:
		_refuse("The game's window stopped drawing, so pictures would repeat. Don't minimise it.", true)
		return
	_sounds.end_frame(_frames - 1)
	_window.hold()
	_between_ticks()
	if _lead_in and not start.by_person and tick + 1 >= start.hand_over_at:
		_hand_over()
	var is_watched: bool = not _lead_in.hurries(tick + 1) if _lead_in else start.by_person
	if is_watched:
		_keep_time()


## What the person already holds counts as pressed now.
func _hand_over() -> void:
	var devices := inputs
	devices.give_back()
	start.by_person = true
	inputs = RunboxListener.new(_tree.root, self)
	inputs.pointer = devices.pointer
	inputs.take_over()
	if mouse_mode != Input.MOUSE_MODE_VISIBLE:
		Input.mouse_mode = mouse_mode
	for event: InputEvent in devices.held_by_person.values():
		Input.parse_input_event(event)


func _between_ticks() -> void:
	if _survey:
		_survey.sample(tick)
	if tick >= start.first_tick and start.with_view:
		_tracks.sample()
	elif tick >= start.first_tick:
		_tracks.sample_without_view()
	if tick + 1 >= _until:
		_report("")
		_await_play()
	_prepare_tick(tick + 1)


func _prepare_tick(next: int) -> void:
	if _over or _is_reloading:
		return
	var fault: String = inputs.prepare(next)
	if fault:
		_refuse(fault)


## Answers messages until one asks for more ticks, or ends the run.
func _await_play() -> void:
	while not _over:
		var message := _link.receive()
		match message.kind:
			"play":
				_until = tick + 1 + int(message.ticks)
				inputs.expect(message.inputs)
				return
			"set":
				_bindings.set_values(message.values)
			"remember":
				_bookmarks.remember(start.tracks.values().map(_bindings.node_of))
			"go_back":
				_bookmarks.go_back(int(message.bookmark))
			"reload":
				_reload(int(message.first_tick))
				return
			"mark":
				_print_mark("mark")
			"finish":
				_summarise()
				_tree.quit()


func _reload(first_tick: int) -> void:
	_is_reloading = true
	inputs.start_over()
	for _frame in FRAMES_BEFORE_RELOADING:
		# A change of scene that the game has asked for may only come about now.
		_reloading.clear()
		await _ticker.last_step_taken
	start.first_tick = first_tick
	tick = -1
	mouse_mode = Input.MOUSE_MODE_VISIBLE
	_frames = 0
	_events = []
	_bookmarks = RunboxBookmarks.new(_tree)
	_bindings.start_over()
	_sounds.start_over()
	_seed()
	_reloading.load_scene()
	_is_reloading = false
	_on_loaded()


func _report(ended: String) -> void:
	var played := _tracks.take_samples()
	played.merge({"events": _events, "inputs": inputs.take_heard(), "ended": ended})
	_link.send("played", played)
	_events = []


## The game ends by itself, before the ticks that were asked for are over.
func _end(reason: String) -> void:
	if not _over:
		_report(reason)
		_summarise()


func _summarise() -> void:
	var missing := _bindings.missing()
	if missing:
		_refuse(missing)
		return
	_over = true
	var summary := {
		"values": _bindings.values,
		"origins": _bindings.origins,
		"replaced": _bindings.replaced(),
		"view": _tracks.view(),
		"window": _window.size_if_unusual(),
		"not_taped": inputs.not_taped + _window.not_taped,
		"stand_ins_used": stand_ins_used.keys(),
		"uses_screen": _uses_screen,
		"waits_for_sound": _sounds.was_waited_for,
	}
	if _survey:
		summary.survey = _survey.report()
	_link.send("summary", summary)
	_print_mark("end")


## Errors go to stderr. Once Runbox Desktop has read a mark there, it has heard of all errors before it.
func _print_mark(mark: String) -> void:
	Engine.print_error_messages = true
	printerr("RUNBOX: " + mark)


## With a fixed frame rate, Godot runs as fast as it can.
func _keep_time() -> void:
	var now := Time.get_ticks_usec()
	OS.delay_usec(maxi(_due_usec - now, 0))
	_due_usec = maxi(_due_usec, now - 20000) + int(1e6 * _stride / start.rate)


func _on_close_requested() -> void:
	if start.by_person:
		_end("the game quit")
		_tree.quit()
	else:
		_refuse("The game's window was closed before the recording was over.")


func _on_focus_lost() -> void:
	if inputs.lose_focus():
		_refuse("The held inputs were let go, as the game's window lost the keyboard. Record it again.", true)


func _refuse(message: String, try_again := false) -> void:
	if not _over:
		_over = true
		_link.send("refused", {"message": message, "try_again": try_again})
		_print_mark("end")
		_tree.quit(3)
