extends RefCounted
## Finds what the paths of runbox.toml name, as their nodes enter the tree. It reads them, sets them and hears signals.
##
## A path is a *holder* and a member. The holder is a node's path, or a file: the newest node of that scene or script,
## or that resource.

signal failed(message: String)
signal signalled(event: String)

## For each of the `parameters`, its value as its node entered the tree, before any _ready.
var values := {}
## For each of those, the scenes and the script that its node came from.
var origins := {}

var _tree: SceneTree
var _start: Dictionary
## For each holder, the paths that begin with it.
var _paths := {}
## For each path that has been found: the object, and its member.
var _objects := {}
var _members := {}
## For each path whose holder was there without the member: the members that it had.
var _instead := {}
## The values that are set on the running game, by path.
var _wanted := {}
## For each node's path: its scene and script, how many nodes have those, and the newest of them.
var _kinds := {}
var _counts := {}
var _newest := {}
## Each object's id, with an event for which it is listened to.
var _connected := {}


func _init(tree: SceneTree, start: Dictionary) -> void:
	_tree = tree
	_start = start
	_wanted = start.values.duplicate()
	var all: Array = start.parameters + start.tracks.values() + start.signals.values() + start.at_start.keys()
	for path: String in all + _wanted.keys():
		var paths: Array = _paths.get_or_add(_holder_of(path), [])
		if path not in paths:
			paths.append(path)
	tree.node_added.connect(_on_added)
	tree.node_removed.connect(_on_removed)
	tree.root.ready.connect(_bind_resources)


## For a scene that is loaded again. What the old one held is forgotten, so the tape's `set` is done once more.
func start_over() -> void:
	for path: String in _objects.keys():
		if not node_of(path):
			_objects.erase(path)
			_kinds.erase(path)
	_bind_resources()


## Null while there is none.
func node_of(path: String) -> Node:
	var found: Variant = _objects.get(path)
	if is_instance_valid(found) and found is Node and found.is_inside_tree():
		return found
	return null


func read(path: String) -> Variant:
	if path.begins_with("setting:"):
		return ProjectSettings.get_setting(path.trim_prefix("setting:"))
	var object: Object = _object_of(path)
	if not object:
		return null
	var member: String = _members[path]
	return object.call(member.trim_suffix("()")) if member.ends_with("()") else object.get_indexed(member)


func set_values(new_values: Dictionary) -> void:
	_wanted.merge(new_values, true)
	for path: String in new_values:
		if _object_of(path):
			_set_member(path, new_values[path])


## Whether other nodes have the scene or script of this path's node. Apply may change them all, and `set_values` one.
func is_one_of_several(path: String) -> bool:
	if _holder_of(path).begins_with("res://"):
		var nodes := _tree.root.find_children("*", "", true, false)
		var holders := nodes.filter(_is_holder.bind(_holder_of(path)))
		return holders.size() > 1 or (holders.size() == 1 and not node_of(path))
	var node := node_of(path)
	return node != null and _counts.get(_kind_of(node), 0) > 1


## What to say if a path that the run needs has never been found.
func missing() -> String:
	for path: String in _start.required:
		if path in _objects or path.begins_with("setting:"):
			continue
		var holder := _holder_of(path)
		if path in _instead:
			return "“%s” was not found.%s" % [path, _nearest(_member_of(path).get_slice(":", 0), _instead[path])]
		if holder.begins_with("res://"):
			return "The game never had a node of “%s”. Check the path, and that the tape gets that far." % holder
		var scene := _tree.current_scene
		var known := scene.find_children("*", "", true, false).map(scene.get_path_to) if scene else []
		return "The game never had a node “%s”.%s Paths start at the main scene's root." % [holder, _nearest(holder, known)]
	return ""


## The tracks whose node is gone, while others of its scene are there, of which none could be told to be its successor.
func replaced() -> Array:
	var names := []
	for name: String in _start.tracks:
		var path: String = _start.tracks[name]
		if path in _kinds and not node_of(path) and _counts.get(_kinds[path], 0) > 0:
			names.append(name)
	return names


func _object_of(path: String) -> Object:
	var found: Variant = _objects.get(path)
	return found if is_instance_valid(found) and found is Resource else node_of(path)


func _holder_of(path: String) -> String:
	return path.left(path.find(":", "res://".length() if path.begins_with("res://") else 0))


func _member_of(path: String) -> String:
	return path.substr(_holder_of(path).length() + 1)


func _nearest(wanted: String, known: Array) -> String:
	var best := ""
	var most := 0.4
	for each: String in known.map(str):
		var alike := each.to_lower().similarity(wanted.to_lower())
		if each.get_file() == wanted.get_file():
			alike += 1
		if alike > most:
			best = each
			most = alike
	return " Did you mean “%s”?" % best if best else ""


func _bind_resources() -> void:
	for holder: String in _paths:
		if holder.get_extension() in ["tres", "res"] and ResourceLoader.exists(holder):
			for path: String in _paths[holder]:
				_bind(path, load(holder))


func _on_added(node: Node) -> void:
	var kind := _kind_of(node)
	if kind:
		_counts[kind] = _counts.get(kind, 0) + 1
		_newest[kind] = node
	for holder: String in _paths:
		if _is_holder(node, holder):
			for path: String in _paths[holder]:
				_bind(path, node)
	_follow_successor(kind)


func _on_removed(node: Node) -> void:
	var kind := _kind_of(node)
	if kind in _counts:
		_counts[kind] -= 1
		_follow_successor.call_deferred(kind)


## Nodes of one kind come from one scene, or have one script.
func _kind_of(node: Node) -> String:
	var script: Script = node.get_script()
	return node.scene_file_path if node.scene_file_path or not script else script.resource_path


func _is_holder(node: Node, holder: String) -> bool:
	if holder.begins_with("res://"):
		var script: Script = node.get_script()
		while script and script.resource_path != holder:
			script = script.get_base_script()
		return script != null or node.scene_file_path == holder
	var from: Node = _tree.root if holder.begins_with("/") else _tree.current_scene
	return from and from.is_inside_tree() and from.get_node_or_null(holder if holder else ".") == node


## A respawned player often has another name, as the old one was still there. It is followed if it is the only one left.
func _follow_successor(kind: String) -> void:
	for path: String in _kinds.keys():
		var successor: Variant = _newest.get(kind)
		if _kinds[path] != kind or not is_instance_valid(successor) or not successor.is_inside_tree():
			continue
		var old := node_of(path)
		var is_leaving := old != null and old.is_queued_for_deletion()
		if (not old or is_leaving) and _counts[kind] == (2 if is_leaving else 1):
			_bind(path, successor)


func _bind(path: String, holder: Object) -> void:
	var object := holder
	var member := _member_of(path)
	var first := member.get_slice(":", 0)
	var is_in_file := path.begins_with("res://") and holder is Node
	if is_in_file and ":" in member and first not in holder and holder.has_node(first):
		object = holder.get_node(first)
		member = member.substr(first.length() + 1)
	if is_same(_objects.get(path), object) or not _has(path, object, member):
		return
	var is_first := path not in _objects
	_objects[path] = object
	_members[path] = member
	if is_first and object is Node and not is_in_file and _counts.get(_kind_of(object)) == 1:
		_kinds[path] = _kind_of(object)
	_connect_signals(path, object, member)
	if path in _start.parameters and is_first:
		_note_parameter(path, object)
	if path in _wanted:
		# Before _ready, for what is worked out from it there; and after, as @onready would put it back.
		_set_member(path, _wanted[path])
		_once_ready(object, _set_and_check.bind(path))
	if path in _start.at_start and is_first:
		_once_ready(object, _set_member.bind(path, _start.at_start[path]))


## A menu may have a node of the same path, so one without the member is passed over.
func _has(path: String, object: Object, member: String) -> bool:
	var listed: Array
	var ending := ""
	if path in _start.signals.values():
		if object.has_signal(member):
			return true
		listed = object.get_signal_list()
	elif member.ends_with("()"):
		if object.has_method(member.trim_suffix("()")):
			return true
		listed = object.get_method_list()
		ending = "()"
	else:
		if member.get_slice(":", 0) in object:
			return true
		listed = object.get_property_list()
	_instead[path] = listed.map(func(each: Dictionary) -> String: return each.name + ending)
	return false


func _connect_signals(path: String, object: Object, member: String) -> void:
	for event: String in _start.signals:
		if _start.signals[event] != path:
			continue
		# A node from a pool enters the tree many times.
		var connection := [object.get_instance_id(), event]
		if connection in _connected:
			continue
		_connected[connection] = true
		var declared := object.get_signal_list().filter(func(each: Dictionary) -> bool: return each.name == member)
		var count: int = declared[0].args.size()
		var heard := func() -> void: signalled.emit(event)
		object.connect(member, heard.unbind(count) if count else heard)


func _note_parameter(path: String, object: Object) -> void:
	var value: Variant = read(path)
	if value is bool or value is int or value is String or value is StringName or (value is float and is_finite(value)):
		values[path] = value
	elif value != null and path in _start.required:
		failed.emit("“%s” is not a number, a flag or text. For a vector, add :x to the path." % path)
	if object is Node:
		origins[path] = origin_of(object)


## Each scene that holds the node, outermost first, with the node's path in it; and the node's script.
static func origin_of(node: Node) -> Dictionary:
	var scenes := [[node.scene_file_path, ""]] if node.scene_file_path else []
	var outer := node.owner
	while outer:
		if outer.scene_file_path:
			scenes.push_front([outer.scene_file_path, str(outer.get_path_to(node))])
		outer = outer.owner
	var script: Script = node.get_script()
	return {"scenes": scenes, "script": script.resource_path if script else ""}


func _once_ready(object: Object, then: Callable) -> void:
	if object is Node and not object.is_node_ready():
		object.ready.connect(then, CONNECT_ONE_SHOT)
	else:
		then.call()


## JSON has only one kind of number, and no vectors, so the value takes the type of the one that it replaces.
func _set_member(path: String, value: Variant) -> void:
	var object: Variant = _objects[path]
	if not is_instance_valid(object):
		return
	var old: Variant = object.get_indexed(_members[path])
	if value is Array and value.size() == 2:
		value = Vector2(value[0], value[1])
	elif value is Array and value.size() == 3:
		value = Vector3(value[0], value[1], value[2])
	elif value is float and old is int and value == floorf(value):
		value = int(value)
	object.set_indexed(_members[path], value)


func _set_and_check(path: String) -> void:
	var asked: Variant = _wanted[path]
	_set_member(path, asked)
	var value: Variant = read(path)
	var are_numbers := (value is float or value is int) and asked is float
	if not (is_equal_approx(value, asked) if are_numbers else str(value) == str(asked)):
		failed.emit("“%s” was set to %s and became %s. Check its type and its setter." % [path, asked, value])
