extends RefCounted
## Notes how the game stands, and later puts it back roughly so, for a search that tries many moves from one place.
##
## It puts back where things are, how they move, and the variables of scripts. What was freed stays gone, what was made
## since stays there, and timers run on. So only a tape that is played from its start shows what the game really does.

const BUILT_IN: Array[StringName] = [
	&"transform", &"velocity", &"linear_velocity", &"angular_velocity", &"disabled", &"process_mode"
]
const SCENERY := ["TileMap", "TileMapLayer", "GridMap", "StaticBody2D", "StaticBody3D", "CSGShape3D"]

var _tree: SceneTree
var _bookmarks := []
## For each class and script, the members that are noted.
var _members := {}


func _init(tree: SceneTree) -> void:
	_tree = tree


## Bookmarks are numbered from 0, as they are made. `followed` are the nodes that the tracks come from.
func remember(followed: Array) -> void:
	var nodes := {}
	var scenery := []
	for node in _tree.root.find_children("*", "", true, false):
		if SCENERY.any(node.is_class):
			scenery.append(node.get_path())
		if node.get_script() or node is Node2D or node is Node3D or node is AnimationPlayer:
			nodes[node.get_path()] = {
				"members": _values_of(node),
				"is_processing": node.is_physics_processing(),
				"animation": _animation_of(node),
				"children": 0 if node in followed else node.get_child_count(),
			}
	var bookmark := {
		"nodes": nodes,
		"scenery": scenery,
		"followed": followed.filter(is_instance_valid).map(func(node: Node) -> NodePath: return node.get_path()),
		"scene": _tree.current_scene.scene_file_path if _tree.current_scene else "",
		"paused": _tree.paused,
		"time_scale": Engine.time_scale,
	}
	_bookmarks.append(bookmark)


## Nodes are found by their paths, as a death often loads the scene anew. If the player or the level is gone, this only
## loads the scene, and must be asked again a tick later.
func go_back(number: int) -> void:
	var bookmark: Dictionary = _bookmarks[number]
	_tree.paused = bookmark.paused
	Engine.time_scale = bookmark.time_scale
	if bookmark.scene and _tree.current_scene and not _is_there(bookmark):
		_tree.change_scene_to_file(bookmark.scene)
		return
	for path: NodePath in bookmark.nodes:
		var node := _tree.root.get_node_or_null(path)
		var noted: Dictionary = bookmark.nodes[path]
		# One that has lost a part, as a coin that was taken, would fail if it believed itself whole again.
		if node and node.get_child_count() >= noted.children:
			_put_back(node, noted.members)
			node.set_physics_process(noted.is_processing)
			if noted.animation and node is AnimationPlayer:
				_play_from(node, noted.animation)


## A door may have swapped the level for another, below a scene that stays.
func _is_there(bookmark: Dictionary) -> bool:
	var scenery: Array = bookmark.scenery
	var has_level := 2 * scenery.filter(_tree.root.has_node).size() >= scenery.size()
	return has_level and bookmark.followed.all(_tree.root.has_node)


func _values_of(object: Object) -> Dictionary:
	var values := {}
	for member: StringName in _members_of(object):
		var value: Variant = object.get(member)
		if typeof(value) < TYPE_RID or typeof(value) in [TYPE_OBJECT, TYPE_CALLABLE]:
			values[member] = value
	return values


## A member is only set if it differs, as its setter may do much.
func _put_back(object: Object, values: Dictionary) -> void:
	for member: StringName in values:
		var value: Variant = values[member]
		if not _is_gone(value) and not is_same(object.get(member), value):
			object.set(member, value)


func _is_gone(value: Variant) -> bool:
	if typeof(value) == TYPE_OBJECT:
		return not is_instance_valid(value)
	return value is Callable and not value.is_valid()


## One with a getter is worked out from others, and may fail when it is read out of turn.
func _members_of(object: Object) -> Array:
	var kind := [object.get_class(), object.get_script()]
	if kind not in _members:
		var members := []
		for property in object.get_property_list():
			var is_variable: bool = property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE != 0
			if (is_variable or property.name in BUILT_IN) and not object.has_method("@%s_getter" % property.name):
				members.append(StringName(property.name))
		_members[kind] = members
	return _members[kind]


## The speed has a sign, which turns in an animation that goes to and fro, as a moving platform's does.
func _animation_of(node: Node) -> Dictionary:
	if not (node is AnimationPlayer and node.current_animation and node.speed_scale):
		return {}
	var speed: float = node.get_playing_speed() / node.speed_scale
	return {"name": node.current_animation, "speed": speed, "position": node.current_animation_position}


func _play_from(player: AnimationPlayer, animation: Dictionary) -> void:
	if player.has_animation(animation.name):
		player.play(animation.name, 0, animation.speed)
		player.seek(animation.position, true, true)
