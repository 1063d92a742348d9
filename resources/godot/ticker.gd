extends Node
## Tells when each physics tick begins and ends, and when a frame is ready to be drawn.

signal tick_began
signal tick_ended
signal frame_ended
signal last_step_taken
signal close_requested
signal focus_lost

const LAST := 1 << 30

var _in_frame := false


## Runs after every other node.
class RunboxLate:
	extends Node
	signal ticked
	signal processed

	func _physics_process(_delta: float) -> void:
		ticked.emit.call_deferred()

	func _process(_delta: float) -> void:
		# Tweens move things after _process, and the newest tween is stepped last.
		create_tween().tween_callback(processed.emit)


## The tree frees what is queued for deletion as the very last step of a frame.
class RunboxLastStep:
	extends Object
	var then: Callable

	func _notification(what: int) -> void:
		if what == NOTIFICATION_PREDELETE and then.is_valid():
			then.call()


func _init() -> void:
	name = "RunboxTicker"
	process_mode = PROCESS_MODE_ALWAYS
	process_priority = -LAST
	process_physics_priority = -LAST
	var late := RunboxLate.new()
	late.process_priority = LAST
	late.process_physics_priority = LAST
	late.ticked.connect(tick_ended.emit)
	late.processed.connect(_end_frame)
	add_child(late)


func _physics_process(_delta: float) -> void:
	tick_began.emit()


func _process(_delta: float) -> void:
	_in_frame = true
	# The tween does not run while Engine.time_scale is 0, or if the game kills all tweens.
	var last_step := RunboxLastStep.new()
	last_step.then = _take_last_step
	get_tree().queue_delete(last_step)


func _take_last_step() -> void:
	_end_frame()
	last_step_taken.emit()


func _end_frame() -> void:
	if _in_frame:
		_in_frame = false
		frame_ended.emit()


func _notification(what: int) -> void:
	if what == NOTIFICATION_WM_CLOSE_REQUEST:
		close_requested.emit()
	elif what == NOTIFICATION_WM_WINDOW_FOCUS_OUT:
		focus_lost.emit()
