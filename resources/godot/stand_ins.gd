extends RefCounted
## What the game's scripts call in place of the clock, new generators, the pointer, the window and files of the project.
##
## Only a run's own copy of the scripts does so. games/godot/stand_ins.py makes that copy, and lists the calls.

const RunboxSelf := preload("res://addons/runbox_run/stand_ins.gd")
## A game takes about this long to start, and some count on the clock not being 0.
const START_USEC := 1000000
## Noon on 1 June 2024, in UTC.
const START_UNIX_TIME := 1717243200
## Where the game's writes to its own folder go.
const WRITTEN := "user://runbox_written/"

var mouse_mode: Input.MouseMode:
	get:
		return get_mouse_mode()
	set(mode):
		set_mouse_mode(mode)

## The node that is asked for the pointer's place.
var _node: Variant
## The folder that is asked to change.
var _folder: DirAccess


static func _run() -> Object:
	return Engine.get_main_loop().runbox


static func _note(stand_in: String) -> void:
	_run().stand_ins_used[stand_in] = true


static func get_ticks_usec() -> int:
	var run := _run()
	if run.has_real_clock:
		return Time.get_ticks_usec()
	_note("clock")
	# A loop that waits for the clock must still end.
	run.clock_reads += 1
	return START_USEC + int((run.tick + 1) * 1e6 / run.start.rate) + run.clock_reads / 10000 * 1000


static func get_ticks_msec() -> int:
	return get_ticks_usec() / 1000


static func get_unix_time_from_system() -> float:
	return START_UNIX_TIME + get_ticks_usec() / 1e6


static func get_datetime_dict_from_system(_utc := false) -> Dictionary:
	var date := Time.get_datetime_dict_from_unix_time(int(get_unix_time_from_system()))
	date["dst"] = false
	return date


static func get_date_dict_from_system(_utc := false) -> Dictionary:
	return Time.get_date_dict_from_unix_time(int(get_unix_time_from_system()))


static func get_time_dict_from_system(_utc := false) -> Dictionary:
	return Time.get_time_dict_from_unix_time(int(get_unix_time_from_system()))


static func get_datetime_string_from_system(_utc := false, use_space := false) -> String:
	return Time.get_datetime_string_from_unix_time(int(get_unix_time_from_system()), use_space)


static func get_date_string_from_system(_utc := false) -> String:
	return Time.get_date_string_from_unix_time(int(get_unix_time_from_system()))


static func get_time_string_from_system(_utc := false) -> String:
	return Time.get_time_string_from_unix_time(int(get_unix_time_from_system()))


static func new_generator() -> RandomNumberGenerator:
	var made := RandomNumberGenerator.new()
	_seed(made)
	return made


## For `randomize()`. The global generator is seeded already.
static func keep_seed() -> void:
	_note("generator")


## For `it.randomize()`. A generator is seeded from the run's seed, and a spare one takes the call.
static func seeded(it: Variant) -> Variant:
	if it is RandomNumberGenerator:
		_seed(it)
		return RandomNumberGenerator.new()
	return it


static func _seed(generator: RandomNumberGenerator) -> void:
	var run := _run()
	_note("generator")
	run.generators_made += 1
	generator.seed = ("%s/%d/%d" % [run.start.seed, run.tick, run.generators_made]).hash()


## For `Input.mouse_mode`.
static func input() -> RunboxSelf:
	return RunboxSelf.new()


static func get_mouse_mode() -> Input.MouseMode:
	_note("mouse mode")
	return _run().mouse_mode


static func set_mouse_mode(mode: int) -> void:
	_run().mouse_mode = mode
	if _run().start.by_person:
		Input.mouse_mode = mode as Input.MouseMode


static func warp_mouse(to: Vector2) -> void:
	if _run().start.by_person:
		Input.warp_mouse(to)


static func parse_input_event(event: InputEvent) -> void:
	Input.parse_input_event(_run().inputs.adopt(event))


## For a call that would change the window, such as to full screen.
static func leave_window(_value: Variant = null, _window: Variant = null, _more: Variant = null) -> void:
	pass


## For a call that would write the project's settings, or open a browser.
static func leave_undone(_what: Variant = null, _more: Variant = null) -> Error:
	return OK


## For the three methods below, and `warp_pointer`.
static func pointer_of(node: Variant) -> RunboxSelf:
	var stand_in := RunboxSelf.new()
	stand_in._node = node
	return stand_in


func get_mouse_position() -> Vector2:
	if _node is not Viewport:
		return _node.get_mouse_position()
	_note("pointer")
	var root: Window = Engine.get_main_loop().root
	if _node == root:
		return _run().inputs.pointer
	return _node.get_screen_transform().affine_inverse() * (root.get_screen_transform() * _run().inputs.pointer)


func get_global_mouse_position() -> Vector2:
	if _node is not CanvasItem:
		return _node.get_global_mouse_position()
	return _node.get_canvas_transform().affine_inverse() * pointer_of(_node.get_viewport()).get_mouse_position()


func get_local_mouse_position() -> Vector2:
	if _node is not CanvasItem:
		return _node.get_local_mouse_position()
	return _node.get_global_transform().affine_inverse() * get_global_mouse_position()


func warp_pointer(to: Vector2) -> void:
	if _run().start.by_person or not (_node is Viewport or _node is Control):
		_node.warp_mouse(to)


static func open_file(path: String, flags: FileAccess.ModeFlags) -> FileAccess:
	if flags == FileAccess.READ:
		return FileAccess.open(to_read(path), flags)
	var source: String = to_read(path)
	var target: String = to_write(path)
	if flags == FileAccess.READ_WRITE and source != target and FileAccess.file_exists(source):
		FileAccess.open(target, FileAccess.WRITE).store_buffer(FileAccess.get_file_as_bytes(source))
	return FileAccess.open(target, flags)


## A path outside user:// becomes one inside the run's own saves. What is not such a path is given back as it is.
static func to_write(path: Variant) -> Variant:
	if not _is_outside_saves(path):
		return path
	var own := _own_path(path)
	DirAccess.make_dir_recursive_absolute(own.get_base_dir())
	return own


## The run's own version of a file, if it has written one.
static func to_read(path: Variant) -> Variant:
	if _is_outside_saves(path) and FileAccess.file_exists(_own_path(path)):
		return _own_path(path)
	return path


## For a method of this object, which may be one of the game's own that takes any text. It is null if it is not known.
static func to_write_by(object: Variant, path: Variant) -> Variant:
	if object is DirAccess and _is_text(path):
		var whole: String = path if str(path).is_absolute_path() else object.get_current_dir().path_join(path)
		return ProjectSettings.globalize_path(to_write(whole)) if _is_outside_saves(whole) else path
	return to_write(path) if _takes_as_path(object, path) else path


static func to_read_by(object: Variant, path: Variant) -> Variant:
	return to_read(path) if _takes_as_path(object, path) else path


## For the five methods below, where the folder is what a call gives.
static func folder_of(folder: DirAccess) -> RunboxSelf:
	var stand_in := RunboxSelf.new()
	stand_in._folder = folder
	return stand_in


## The game's own objects may have methods of these names too.
static func maybe_folder(it: Variant) -> Variant:
	return folder_of(it) if it is DirAccess else it


func remove(path: String) -> Error:
	return _folder.remove(to_write_by(_folder, path))


func rename(from: String, to: String) -> Error:
	return _folder.rename(to_write_by(_folder, from), to_write_by(_folder, to))


func copy(from: String, to: String, flags := -1) -> Error:
	return _folder.copy(from, to_write_by(_folder, to), flags)


func make_dir(path: String) -> Error:
	return _folder.make_dir(to_write_by(_folder, path))


func make_dir_recursive(path: String) -> Error:
	return _folder.make_dir_recursive(to_write_by(_folder, path))


## With no path, a resource is saved over its own file.
static func save_resource(resource: Resource, path := "", flags := 0) -> Error:
	if resource and not path:
		path = resource.resource_path
	return ResourceSaver.save(resource, to_write(path), flags)


static func _takes_as_path(object: Variant, path: Variant) -> bool:
	if object == null and _is_text(path):
		return path.begins_with("res://") or path.begins_with("/") or path.substr(1, 2) in [":/", ":\\"]
	return object is ConfigFile or object is Image or object is AudioStreamWAV


static func _is_text(value: Variant) -> bool:
	return value is String or value is StringName


## A relative path is one in the game's folder.
static func _is_outside_saves(path: Variant) -> bool:
	if not _is_text(path) or path.is_empty():
		return false
	return not (path.begins_with("user://") or path.begins_with(OS.get_user_data_dir()))


static func _own_path(path: String) -> String:
	var local := path.trim_prefix(ProjectSettings.globalize_path("res://")).trim_prefix("res://")
	return WRITTEN + local.replace(":", "").replace("..", "_").simplify_path().trim_prefix("/")
