extends RefCounted
## Finds what the paths of runbox.toml name, as their nodes enter the tree: it sets the tuning, and hears signals.

signal failed(message: String)
signal signalled(event: String)

## Each parameter's value, as the game has it.
var tuning := {}
var _tree: SceneTree
var _request: Dictionary
var _paths := []
var _nodes := {}


func _init(tree: SceneTree, request: Dictionary) -> void:
	_tree = tree
	_request = request
	_paths = request.properties.values() + request.tracks.values() + request.signals.values()
	tree.node_added.connect(_on_added)


## Null while there is none.
func node_of(path: String) -> Node:
	var node: Variant = _nodes.get(path)
	return node if is_instance_valid(node) and node.is_inside_tree() else null


func read(path: String) -> Variant:
	var node := node_of(path)
	if not node:
		return null
	var member := _member(path)
	return node.call(member.trim_suffix("()")) if member.ends_with("()") else node.get_indexed(member)


## What to say if a path has never led to a node.
func missing() -> String:
	for path: String in _paths:
		if path not in _nodes:
			var scene := _tree.current_scene
			var known := scene.find_children("*", "", true, false).map(scene.get_path_to) if scene else []
			var wanted := path.get_slice(":", 0)
			return "The game never had a node “%s”.%s Paths start at the main scene's root." % [wanted, _near(wanted, known)]
	return ""


func _member(path: String) -> String:
	return path.substr(path.find(":") + 1)


func _near(wanted: String, known: Array) -> String:
	var best := ""
	var most := 0.4
	for each: String in known.map(str):
		var alike := each.to_lower().similarity(wanted.to_lower()) + float(each.get_file() == wanted.get_file())
		if alike > most:
			best = each
			most = alike
	return " Did you mean “%s”?" % best if best else ""


func _on_added(node: Node) -> void:
	for path: String in _paths:
		var where := path.get_slice(":", 0)
		var from: Node = _tree.root if where.begins_with("/") else _tree.current_scene
		if from and from.is_inside_tree() and from.get_node_or_null(where if where else ".") == node:
			if not is_same(_nodes.get(path), node):
				_nodes[path] = node
				_bind(path, node)


func _bind(path: String, node: Node) -> void:
	var member := _member(path)
	var names := node.get_property_list().map(func(each: Dictionary) -> String: return each.name)
	var first := member.get_slice(":", 0)
	var known := first in names
	if path in _request.signals.values():
		names = node.get_signal_list().map(func(each: Dictionary) -> String: return each.name)
		known = node.has_signal(member)
	elif member.ends_with("()"):
		names = node.get_method_list().map(func(each: Dictionary) -> String: return each.name + "()")
		known = node.has_method(member.trim_suffix("()"))
	if not known:
		var what := "is a const, which can't be set." if first in node else "was not found." + _near(first, names)
		failed.emit("“%s” %s" % [path, what])
		return
	for event: String in _request.signals:
		if _request.signals[event] == path:
			var count: int = node.get_signal_list()[names.find(member)].args.size()
			var heard := func() -> void: signalled.emit(event)
			node.connect(member, heard.unbind(count) if count else heard)
	for name: String in _request.properties:
		if _request.properties[name] == path:
			# Before _ready, for what is worked out from it there; and after, as @onready would put it back.
			_put(name, node, member)
			node.ready.connect(func() -> void: _settle(name, node, member), CONNECT_ONE_SHOT)


func _put(name: String, node: Node, member: String) -> void:
	if name in _request.asked:
		var value: Variant = _request.asked[name]
		var whole: bool = value is float and node.get_indexed(member) is int and value == floorf(value)
		node.set_indexed(member, int(value) if whole else value)


func _settle(name: String, node: Node, member: String) -> void:
	_put(name, node, member)
	var value: Variant = node.get_indexed(member)
	var asked: Variant = _request.asked.get(name, value)
	var numbers := (value is float or value is int) and (asked is float or asked is int)
	if not (numbers or value is bool or value is String or value is StringName):
		failed.emit("“%s” is not a number, a flag or text. For a vector, add :x to the path." % _request.properties[name])
	elif not (is_equal_approx(value, asked) if numbers else str(value) == str(asked)):
		failed.emit("%s was set to %s and became %s. Check its type and its setter." % [name, asked, value])
	elif name not in tuning:
		tuning[name] = asked if value is float else value
