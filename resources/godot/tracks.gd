extends RefCounted
## Samples the tracks on every tick, and with them how the world lies on the picture.

var _tree: SceneTree
var _bindings: RefCounted
var _paths: Dictionary
var _rows: Array[Dictionary] = []
## Whether each track has always been where its node is.
var _is_place := {}
## For each row, 3 by 4 numbers that take a place in the world to the picture.
var _projections := []
## Of a 2D picture that is never turned or zoomed. Otherwise it is NAN.
var _scale := 0.0
var _is_3d := false


func _init(tree: SceneTree, bindings: RefCounted, paths: Dictionary) -> void:
	_tree = tree
	_bindings = bindings
	_paths = paths


## That of the movie.
static func picture_size() -> Vector2i:
	var size := Vector2i()
	for axis in 2:
		var side: String = ["width", "height"][axis]
		var wanted: int = ProjectSettings.get_setting_with_override("display/window/size/window_%s_override" % side)
		var is_fixed: bool = ProjectSettings.get_setting_with_override("display/window/stretch/mode") == "viewport"
		var usual: int = ProjectSettings.get_setting_with_override("display/window/size/viewport_" + side)
		size[axis] = usual if is_fixed or wanted <= 0 else wanted
	return size


func count() -> int:
	return _rows.size()


func sample(row: Dictionary) -> void:
	var seen: Node
	for name: String in _paths:
		var value: Variant = _bindings.read(_paths[name])
		var node: Node = _bindings.node_of(_paths[name])
		_put(row, name, value)
		if (value is Vector2 and node is Node2D) or (value is Vector3 and node is Node3D):
			_is_place[name] = _is_place.get(name, true) and value.is_equal_approx(node.global_position)
			if _is_place[name] and not seen:
				seen = node
	var viewport := seen.get_viewport() if seen else _tree.root
	if viewport.get_camera_3d() and not seen is Node2D:
		_project_3d(row, viewport.get_camera_3d(), _to_picture(viewport))
	else:
		_project_2d(row, _to_picture(viewport) * (seen.get_canvas_transform() if seen is Node2D else viewport.canvas_transform))
	_rows.append(row)


func _put(row: Dictionary, name: String, value: Variant) -> void:
	if value is Vector2 or value is Vector2i or value is Vector3 or value is Vector3i:
		for axis in 2 + int(value is Vector3 or value is Vector3i):
			row["%s.%s" % [name, "xyz"[axis]]] = value[axis]
	elif value is Node:
		row[name] = value.name
	elif value != null:
		row[name] = value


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
	_put(row, "camera", to.affine_inverse().origin)
	_projections.append([to.x.x, to.y.x, 0, to.origin.x, to.x.y, to.y.y, 0, to.origin.y, 0, 0, 0, 1])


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
	_put(row, "camera", camera.global_position)
	_projections.append(numbers)


func view() -> Dictionary:
	var points := _is_place.keys().filter(func(name: String) -> bool: return _is_place[name])
	var how := {"projection": "projection"} if is_nan(_scale) else {"scale": _scale if _scale else 1.0}
	how.merge({"camera": "camera", "points": points, "y_up": _is_3d})
	return how


func as_csv() -> String:
	var names := {}
	for tick in _rows.size():
		for at in 12 if is_nan(_scale) else 0:
			_rows[tick]["projection.%d" % at] = _projections[tick][at]
		names.merge(_rows[tick])
	var lines := PackedStringArray([",".join((["tick"] + names.keys()).map(_cell))])
	for tick in _rows.size():
		lines.append(",".join(([tick] + names.keys().map(func(name: String) -> Variant: return _rows[tick].get(name))).map(_cell)))
	return "\n".join(lines) + "\n"


func _cell(value: Variant) -> String:
	if value == null:
		return ""
	if value is float:
		return String.num(value, 5)
	return str(value) if value is int or value is bool else '"%s"' % str(value).replace('"', '""')
