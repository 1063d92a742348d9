extends RefCounted
## Samples the tracks on every tick, and with them how the world lies on the picture.

var _tree: SceneTree
var _bindings: RefCounted
var _paths: Dictionary
## For each tick since the last `take_samples`: its values, and 3 by 4 numbers that take a place to the picture.
var _rows := []
var _projections := []
## Whether each track has always been where its node is.
var _is_place := {}
## The scale of a 2D picture that is never turned or zoomed. For any other it is NAN.
var _scale := 0.0
var _is_3d := false
## The name of the camera's track, which gives way to one of the game's.
var _camera := "camera"
## An object's id differs from run to run, and Godot writes no valid JSON of these control characters.
var _left_out := RegEx.create_from_string(r"#-?\d+(?=>)|[\x01-\x08\x0b\x0e-\x1f]")


func _init(tree: SceneTree, bindings: RefCounted, paths: Dictionary) -> void:
	_tree = tree
	_bindings = bindings
	_paths = paths
	while _camera in paths or _camera + ".x" in paths or _camera + ".y" in paths:
		_camera = "view_" + _camera


## The size of the movie.
static func picture_size() -> Vector2i:
	var size := Vector2i()
	for axis in 2:
		var side: String = ["width", "height"][axis]
		var wanted: int = ProjectSettings.get_setting_with_override("display/window/size/window_%s_override" % side)
		var is_fixed: bool = ProjectSettings.get_setting_with_override("display/window/stretch/mode") == "viewport"
		var usual: int = ProjectSettings.get_setting_with_override("display/window/size/viewport_" + side)
		size[axis] = usual if is_fixed or wanted <= 0 else wanted
	return size


func take_samples() -> Dictionary:
	var size := picture_size()
	var samples := {"rows": _rows, "projections": _projections, "picture_size": [size.x, size.y]}
	_rows = []
	_projections = []
	return samples


func sample() -> void:
	var row := {}
	var seen: Node
	for name: String in _paths:
		var value: Variant = _bindings.read(_paths[name])
		var node: Node = _bindings.node_of(_paths[name])
		_add_cells(row, name, value)
		if typeof(value) == TYPE_OBJECT:
			continue
		if (value is Vector2 and node is Node2D) or (value is Vector3 and node is Node3D):
			_is_place[name] = _is_place.get(name, true) and value.is_equal_approx(node.global_position)
			if _is_place[name] and not seen:
				seen = node
	var viewport := seen.get_viewport() if seen else _tree.root
	if viewport.get_camera_3d() and not seen is Node2D:
		_project_3d(row, viewport.get_camera_3d(), _to_picture(viewport))
	else:
		var to_viewport: Transform2D = seen.get_canvas_transform() if seen is Node2D else viewport.canvas_transform
		_project_2d(row, _to_picture(viewport) * to_viewport)
	_rows.append(row)


func sample_without_view() -> void:
	var row := {}
	for name: String in _paths:
		_add_cells(row, name, _bindings.read(_paths[name]))
	_rows.append(row)


func _add_cells(row: Dictionary, name: String, value: Variant) -> void:
	if typeof(value) == TYPE_OBJECT and not is_instance_valid(value):
		return
	if value is Vector2 or value is Vector2i:
		_add_cells(row, name + ".x", value.x)
		_add_cells(row, name + ".y", value.y)
	elif value is Vector3 or value is Vector3i:
		_add_cells(row, name, Vector2(value.x, value.y))
		_add_cells(row, name + ".z", value.z)
	elif value is Node:
		row[name] = value.name
	elif value is int or value is bool or (value is float and is_finite(value)):
		row[name] = value
	elif value != null:
		row[name] = _text_of(value)


## An object with nothing else to tell it by, as a state of a state machine, is called by its script.
func _text_of(value: Variant) -> String:
	var text := _left_out.sub(str(value), "", true)
	if value is Object and value.get_script() and text == "<%s>" % value.get_class():
		var script: Script = value.get_script()
		var called: String = script.get_global_name() if script.get_global_name() else script.resource_path.get_file()
		return called if called else text
	return text


## From a viewport's own coordinates to the pixels of the movie.
func _to_picture(viewport: Viewport) -> Transform2D:
	var root := _tree.root
	var seen := root.get_visible_rect().size
	var size := Vector2(picture_size())
	# Movie Maker scales the window to cover the movie, and cuts off what is over.
	var zoom := maxf(size.x / seen.x, size.y / seen.y)
	var to_root := root.get_screen_transform().affine_inverse() * viewport.get_screen_transform()
	return Transform2D(0, Vector2(zoom, zoom), 0, (size - seen * zoom) / 2) * to_root


func _project_2d(row: Dictionary, to: Transform2D) -> void:
	var plain := is_zero_approx(to.x.y) and to.x.x > 0 and absf(to.y.y / to.x.x - 1) < 0.002
	_scale = to.x.x if plain and (_scale == 0 or is_equal_approx(_scale, to.x.x)) else NAN
	_add_cells(row, _camera, to.affine_inverse().origin)
	_add_projection([to.x.x, to.y.x, 0, to.origin.x, to.x.y, to.y.y, 0, to.origin.y, 0, 0, 0, 1])


func _project_3d(row: Dictionary, camera: Camera3D, to: Transform2D) -> void:
	var clip := camera.get_camera_projection() * Projection(camera.get_camera_transform().affine_inverse())
	var half := camera.get_viewport().get_visible_rect().size / 2
	var numbers := []
	numbers.resize(12)
	for at in 4:
		var column: Vector4 = clip[at]
		var place := to.basis_xform(Vector2(column.w + column.x, column.w - column.y) * half) + to.origin * column.w
		numbers[at] = place.x
		numbers[at + 4] = place.y
		numbers[at + 8] = column.w
	_scale = NAN
	_is_3d = true
	_add_cells(row, _camera, camera.global_position)
	_add_projection(numbers)


## JSON has no NAN, which a camera that follows a lost player can have.
func _add_projection(numbers: Array) -> void:
	_projections.append(numbers if numbers.all(is_finite) else [])


func view() -> Dictionary:
	var points := _is_place.keys().filter(func(name: String) -> bool: return _is_place[name])
	var how := {"projection": "projection"} if is_nan(_scale) else {"scale": _scale if _scale else 1.0}
	how.merge({"camera": _camera, "points": points, "y_up": _is_3d})
	return how
