extends RefCounted
## Notes every node that moves or turns, and those that may belong to a player, so that the player can be found.
##
## A node's *key* is the same in every run of a tape. Its *trail* has a row for each tick on which its own transform
## changed, so a child that is only carried along has none.

const RunboxBindings := preload("bindings.gd")
const MOST_NODES := 4000
## Nodes without a script, a body or a scripted parent may fill only this much of the list.
const MOST_PLAIN_NODES := 2000
const MOST_ROWS := 400000
## After this tick only every fourth is looked at.
const EVERY_TICK_UNTIL := 3600
const MOST_STATES := 8
const STATE_NAMES := ["current_state", "state", "active_state", "CurrentState", "State", "currentState", "_state"]
const SIGNS_OF_INPUT := ["Input.", "_input(", "Input(", "mouse_position", "MousePosition"]

var _tree: SceneTree
var _added := []
## By instance id, for the nodes that are in the tree.
var _keys := {}
## By key.
var _entries := {}
var _placed: Array[RunboxEntry] = []
var _stateful: Array[RunboxEntry] = []
## For each key without its number, how many nodes that Godot named have had it.
var _unnamed := {}
## For each scene's file: how many instances of it there are, and the most that there were after any tick.
var _instances := {}
var _most_instances := {}
var _scripts_reading_input := {}
var _rows := 0
var _until := 0


class RunboxEntry:
	var node: Node
	var fields: Dictionary
	var is_notable: bool
	var transform: Variant
	var trail := PackedFloat32Array()
	var states := {}


func _init(tree: SceneTree) -> void:
	_tree = tree
	tree.node_added.connect(_on_added)
	tree.node_removed.connect(_on_removed)


func sample(tick: int) -> void:
	# By now a new node has the name and the owner that its maker gave it.
	for node: Variant in _added:
		if is_instance_valid(node) and node.is_inside_tree():
			_enter(node, tick)
	_added.clear()
	if _rows >= MOST_ROWS or (tick > EVERY_TICK_UNTIL and tick % 4):
		return
	_until = tick + 1
	var has_gaps := false
	for entry in _placed:
		if not is_instance_valid(entry.node):
			has_gaps = true
		elif entry.node.transform != entry.transform:
			_add_row(entry, tick)
	if has_gaps:
		_placed.assign(_placed.filter(func(entry: RunboxEntry) -> bool: return is_instance_valid(entry.node)))
	if tick % 4 == 0:
		for entry in _stateful:
			_note_state(entry)


func report() -> Dictionary:
	var nodes := []
	var still := []
	for key: String in _entries:
		var entry: RunboxEntry = _entries[key]
		if entry.is_notable or entry.trail.size() > 7:
			entry.fields.trail = Marshalls.raw_to_base64(entry.trail.to_byte_array()) if entry.trail else ""
			entry.fields.states = entry.states.size()
			nodes.append(entry.fields)
		else:
			still.append(key)
	return {"nodes": nodes, "still": still, "until": _until, "instances": _most_instances}


func _on_added(node: Node) -> void:
	_added.append(node)
	if node.scene_file_path:
		_instances[node.scene_file_path] = _instances.get(node.scene_file_path, 0) + 1


func _on_removed(node: Node) -> void:
	_keys.erase(node.get_instance_id())
	if node.scene_file_path in _instances:
		_instances[node.scene_file_path] -= 1


func _enter(node: Node, tick: int) -> void:
	var file := node.scene_file_path
	if file:
		_most_instances[file] = maxi(_most_instances.get(file, 0), _instances.get(file, 0))
	var role := _role_of(node)
	var is_placed := role != "other"
	var state := _state_member_of(node)
	var is_notable := _has_script(node) or role in ["body", "camera"] or node is Timer or state != ""
	if not (is_placed or is_notable):
		return
	var key := _key_of(node)
	var entry: RunboxEntry = _entries.get(key)
	if not entry:
		var is_favoured := is_notable or _has_script(node.get_parent())
		if _entries.size() >= (MOST_NODES if is_favoured else MOST_PLAIN_NODES):
			return
		entry = RunboxEntry.new()
		entry.is_notable = is_notable
		entry.fields = _fields_of(node)
		entry.fields.merge({"key": key, "role": role, "born": tick, "state_member": state})
		_entries[key] = entry
		if state:
			_stateful.append(entry)
	elif entry.fields.type != node.get_class():
		return
	# A scene that is loaded again continues the trails of its nodes.
	entry.node = node
	if is_placed and (entry.trail.is_empty() or entry not in _placed):
		_placed.append(entry)
		_add_row(entry, tick)


func _fields_of(node: Node) -> Dictionary:
	var scene := _tree.current_scene
	var is_in_scene := scene and (scene == node or scene.is_ancestor_of(node))
	return {
		"path": str(scene.get_path_to(node) if is_in_scene else node.get_path()),
		"type": node.get_class(),
		"origin": RunboxBindings.origin_of(node),
		"reads_input": _reads_input(node.get_script()),
	}


func _role_of(node: Node) -> String:
	if node is CharacterBody2D or node is CharacterBody3D or node is RigidBody2D or node is RigidBody3D:
		return "body"
	if node is Camera2D or node is Camera3D:
		return "camera"
	if node is CollisionObject2D or node is CollisionObject3D:
		return "solid"
	return "placed" if node is Node2D or node is Node3D else "other"


## The scripts of this folder are not the game's.
func _has_script(node: Node) -> bool:
	var script: Script = node.get_script() if node else null
	return script != null and script.resource_path.begins_with("res://")


func _reads_input(script: Script) -> bool:
	if not script:
		return false
	if script not in _scripts_reading_input:
		var source := script.source_code
		var reads := SIGNS_OF_INPUT.any(func(each: String) -> bool: return each in source)
		_scripts_reading_input[script] = reads or _reads_input(script.get_base_script())
	return _scripts_reading_input[script]


## The names that Godot makes up count all nodes so far, so they would differ between runs.
func _key_of(node: Node) -> String:
	if node == _tree.root:
		return ""
	var id := node.get_instance_id()
	if id not in _keys:
		var above := _key_of(node.get_parent())
		var file := node.scene_file_path.get_file()
		if node.name.begins_with("@"):
			var stem := "%s/@%s" % [above, file if file else node.get_class()]
			_unnamed[stem] = _unnamed.get(stem, 0) + 1
			_keys[id] = "%s#%d" % [stem, _unnamed[stem]]
		else:
			_keys[id] = "%s/%s%s" % [above, node.name, "" if above else "@" + file]
	return _keys[id]


func _state_member_of(node: Node) -> String:
	if node is AnimationPlayer:
		return "current_animation"
	if node is AnimatedSprite2D or node is AnimatedSprite3D:
		return "animation"
	if _has_script(node):
		for member: String in STATE_NAMES:
			if member in node:
				return member
	return ""


## Any other kind of value would be written as its place in memory.
func _note_state(entry: RunboxEntry) -> void:
	if not is_instance_valid(entry.node) or entry.states.size() >= MOST_STATES or not entry.node.is_inside_tree():
		return
	var value: Variant = entry.node.get(entry.fields.state_member)
	if typeof(value) == TYPE_OBJECT:
		if is_instance_valid(value) and value is Node:
			entry.states[str(value.name)] = true
	elif typeof(value) in [TYPE_INT, TYPE_STRING, TYPE_STRING_NAME] and str(value):
		entry.states[str(value)] = true


func _add_row(entry: RunboxEntry, tick: int) -> void:
	var node: Variant = entry.node
	entry.transform = node.transform
	_rows += 1
	if node is Node2D:
		entry.trail.append_array([tick, node.position.x, node.position.y, 0, 0, 0, node.rotation])
	else:
		var place: Vector3 = node.position
		var turn: Vector3 = node.rotation
		entry.trail.append_array([tick, place.x, place.y, place.z, turn.x, turn.y, turn.z])
