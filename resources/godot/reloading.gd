extends RefCounted
## Takes the game back to before its first tick, which is much quicker than starting Godot again.
##
## The scene is made anew. An autoload can't be replaced, so it only gets its variables back. Its timers run on, and
## the physics may round otherwise. So whoever asks for this must compare the outcome with that of a fresh process.

var _tree: SceneTree
## Only its path is kept, so that its resources are let go of, and are read again as their files have them.
var _scene_path := ""
## For each node that stays: its script's variables once it was ready. Those are our ticker, the autoloads, and theirs.
var _variables := {}


func _init(tree: SceneTree) -> void:
	_tree = tree
	tree.root.child_entered_tree.connect(_on_root_child)
	tree.root.ready.connect(func() -> void: tree.root.child_entered_tree.disconnect(_on_root_child))


## Frees all that the game has made. The tree is paused meanwhile, as an autoload may count on the scene being there.
func clear() -> void:
	_tree.paused = true
	Engine.time_scale = 1
	for tween in _tree.get_processed_tweens():
		tween.kill()
	for parent: Node in [_tree.root] + _variables.keys().filter(is_instance_valid):
		for child in parent.get_children():
			if child not in _variables:
				child.queue_free()


## Call this as the last step of a frame, once `clear` has taken effect.
func load_scene() -> void:
	_tree.paused = false
	for node: Node in _variables.keys().filter(is_instance_valid):
		for name: String in _variables[node]:
			var value: Variant = _variables[node][name]
			var is_gone := typeof(value) == TYPE_OBJECT and not is_instance_valid(value)
			if not is_gone and not is_same(node.get(name), value):
				node.set(name, _copy_of(value))
	var scene: Node = load(_scene_path).instantiate()
	scene.tree_entered.connect(_tree.set_current_scene.bind(scene), CONNECT_ONE_SHOT)
	_tree.root.add_child(scene)


func _on_root_child(node: Node) -> void:
	if node == _tree.current_scene:
		_scene_path = node.scene_file_path
	else:
		node.ready.connect(_note_variables.bind(node), CONNECT_ONE_SHOT)


## One with a getter is worked out from others, and may fail when it is read out of turn.
func _note_variables(top: Node) -> void:
	for node: Node in [top] + top.find_children("*", "", true, false):
		var variables := {}
		for property in node.get_property_list():
			if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and not node.has_method("@%s_getter" % property.name):
				variables[property.name] = _copy_of(node.get(property.name))
		_variables[node] = variables


func _copy_of(value: Variant) -> Variant:
	if typeof(value) in [TYPE_ARRAY, TYPE_DICTIONARY]:
		return value.duplicate(true)
	var is_packed_array := typeof(value) > TYPE_ARRAY
	return value.duplicate() if is_packed_array else value
