extends Object
## The real game with other values, for `runbox play`. It has no link, and keeps the person's saves.

const RunboxBindings := preload("bindings.gd")

var _bindings: RunboxBindings


func _init(tree: SceneTree) -> void:
	var request: Dictionary = JSON.parse_string(OS.get_environment("RUNBOX_PLAY"))
	if request.copy:
		ProjectSettings.load_resource_pack(request.copy)
	for setting: String in request.settings:
		ProjectSettings.set_setting(setting, str_to_var(request.settings[setting]))
	var start := {"values": request.values, "parameters": [], "required": [], "tracks": {}, "signals": {}, "at_start": {}}
	_bindings = RunboxBindings.new(tree, start)
