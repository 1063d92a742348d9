extends RefCounted
## Keeps the game's window at one size, and during a replay away from the person's keyboard and pointer.

## What the person did to the window that a tape does not hold.
var not_taped := []

var _root: Window
var _is_headless := DisplayServer.get_name() == "headless"
var _by_person := false
var _size := Vector2i.ZERO


func _init(root: Window) -> void:
	_root = root


static func usual_size() -> Vector2i:
	var size := Vector2i()
	for axis in 2:
		var side: String = ["width", "height"][axis]
		size[axis] = ProjectSettings.get_setting_with_override("display/window/size/window_%s_override" % side)
		if size[axis] <= 0:
			size[axis] = ProjectSettings.get_setting_with_override("display/window/size/viewport_" + side)
	return size


func keep_out_of_the_way() -> void:
	if _is_headless:
		return
	DisplayServer.window_set_flag(DisplayServer.WINDOW_FLAG_NO_FOCUS, true)
	DisplayServer.window_set_flag(DisplayServer.WINDOW_FLAG_MOUSE_PASSTHROUGH, true)
	_move_to_the_corner()


## Called as the root enters the tree, before which it has no size of its own.
func begin(start: Dictionary) -> void:
	_by_person = start.by_person or start.hand_over_at > 0
	if _by_person:
		if start.window:
			_root.size = Vector2i(start.window[0], start.window[1])
		return
	_size = Vector2i(start.window[0], start.window[1]) if start.window else usual_size()
	if not _is_headless and DisplayServer.window_get_size() != _size:
		# A window with no border may be larger than the screen.
		_root.borderless = true
		_root.size = _size
		_move_to_the_corner()
	_root.size = _size


## Called on every frame. It undoes what a script that we could not change, as one in C#, has done.
func hold() -> void:
	if _by_person:
		_notice_size()
	elif not _is_headless:
		if Input.mouse_mode != Input.MOUSE_MODE_VISIBLE:
			Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
		if Engine.get_process_frames() % 30 == 0 and _root.mode > Window.MODE_MINIMIZED:
			_root.mode = Window.MODE_WINDOWED
			_root.size = _size
			_move_to_the_corner()


func size_if_unusual() -> Variant:
	if _size == Vector2i.ZERO or _size == usual_size():
		return null
	return [_size.x, _size.y]


## The system may shrink a new window to fit the screen, so its size is taken once the game runs.
func _notice_size() -> void:
	if _size == Vector2i.ZERO:
		_size = _root.size
		_root.unresizable = true
	elif _root.size != _size and not not_taped:
		not_taped.append("a change of the window's size")


func _move_to_the_corner() -> void:
	# On macOS a window that can't be seen stops drawing.
	if not OS.has_feature("macos"):
		var screen := DisplayServer.screen_get_position() + DisplayServer.screen_get_size()
		DisplayServer.window_set_position(screen - Vector2i(8, 8))
