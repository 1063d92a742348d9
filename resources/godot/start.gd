extends SceneTree
## Godot starts this script in place of its own main loop, from outside the game's folder, before it loads the game.
##
## A project may make any warning an error. So this file is strictly typed, and loads the others with warnings off.

## The object of run.gd, live.gd or play.gd. The stand-ins reach it through this variable.
var runbox: Object


func _init() -> void:
	ProjectSettings.set_setting("debug/gdscript/warnings/enable", false)
	ProjectSettings.settings_changed.emit()
	var own: Script = get_script()
	var file: String = "run.gd"
	if OS.get_environment("RUNBOX_BY_HAND"):
		file = "live.gd"
	elif OS.get_environment("RUNBOX_PLAY"):
		file = "play.gd"
	var script: GDScript = load(own.resource_path.get_base_dir().path_join(file))
	runbox = script.new(self)


func _finalize() -> void:
	runbox.free()
