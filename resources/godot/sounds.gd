extends RefCounted
## Makes every sound finish on the frame that its length gives.
##
## Godot mixes sound by the clock, so `finished` would come on another tick in each run, and headless long after the
## run is over. A player whose `finished` is listened to is kept from noticing the end itself.

## Movie Maker mixes blocks of 512 samples. A sound ends here on the frame where it would end there.
const BLOCK := 512.0
const MIX_RATE := 48000.0

## Whether the game has listened to any sound's `finished`.
var was_waited_for := false

var _samples_per_frame: float
var _frame := 0
var _players: Array[Node] = []
## For each player: the playback that it was last seen with, the frame when that began, and the frames that are left.
var _playbacks := {}
var _began := {}
var _frames_left := {}


func _init(tree: SceneTree, frame_rate: float) -> void:
	_samples_per_frame = MIX_RATE / frame_rate
	tree.node_added.connect(_on_added)
	tree.node_removed.connect(_on_removed)


## For a scene that is loaded again.
func start_over() -> void:
	_frame = 0


func notice_new() -> void:
	for player in _players:
		if not player.has_stream_playback():
			_frames_left.erase(player)
			continue
		var playback: Object = player.get_stream_playback()
		if _playbacks.get(player) != playback:
			_playbacks[player] = playback
			_begin(player)


func end_frame(frame: int) -> void:
	notice_new()
	# A handler of `finished` may free other players.
	for player: Variant in _frames_left.keys():
		if is_instance_valid(player) and player in _frames_left and player.can_process() and not player.stream_paused:
			_count_down(player)
	_frame = frame + 1


func _on_added(node: Node) -> void:
	if node is AudioStreamPlayer or node is AudioStreamPlayer2D or node is AudioStreamPlayer3D:
		_players.append(node)


func _on_removed(node: Node) -> void:
	if node is AudioStreamPlayer or node is AudioStreamPlayer2D or node is AudioStreamPlayer3D:
		_players.erase(node)
		_playbacks.erase(node)
		_began.erase(node)
		_frames_left.erase(node)


func _begin(player: Node) -> void:
	var stream: AudioStream = player.stream
	_frames_left.erase(player)
	_began[player] = _frame
	if not stream or stream.get_length() <= 0 or stream.get("loop") or stream.get("loop_mode"):
		return
	var seconds: float = maxf(stream.get_length() - _start_of(player), 0) / player.pitch_scale
	var last_block := ceilf(_frame * _samples_per_frame / BLOCK) + floorf(seconds * MIX_RATE / BLOCK)
	_frames_left[player] = int(last_block * BLOCK / _samples_per_frame) + 1 - _frame


## The position also moves by the clock, so only whole seconds of it are believed.
func _start_of(player: Node) -> float:
	return floorf(player.get_playback_position())


func _count_down(player: Node) -> void:
	var is_listened_to: bool = not player.finished.get_connections().is_empty()
	if _frames_left[player] > 0:
		_frames_left[player] -= 1
		if is_listened_to:
			player.set_process_internal(false)
			# A sound that has a place is only started by its next physics tick.
			player.set_physics_process_internal(player is not AudioStreamPlayer and _began[player] == _frame)
		return
	_frames_left.erase(player)
	if is_listened_to:
		was_waited_for = true
		player.stop()
		player.finished.emit()
