# Writes one run: a PNG for each tick, then result.json. `runbox encode` makes the clip.
extends Reference

var folder: String
var _run_at: String
var _events: Array = []


func begin(root: String, game: String, scenario: String) -> bool:
	var now: Dictionary = OS.get_datetime(true)
	var parts: Array = [now.year, now.month, now.day, now.hour, now.minute, now.second]
	_run_at = "%04d-%02d-%02dT%02d:%02d:%02dZ" % parts
	var run_id: String = "%04d%02d%02d-%02d%02d%02d" % parts + "-%d" % OS.get_process_id()
	folder = root.plus_file(".harness-out").plus_file(game).plus_file(scenario).plus_file(run_id)
	return Directory.new().make_dir_recursive(folder) == OK


func event(tick: int, name: String, at: Vector2) -> void:
	_events.append({"frame": tick, "name": name, "x": at.x, "y": at.y})


# Named by tick, so that `runbox encode` notices a tick that was never drawn.
func picture(tick: int, viewport: Viewport) -> bool:
	var image: Image = viewport.get_texture().get_data()
	image.flip_y()
	image.convert(Image.FORMAT_RGB8)
	return image.save_png(folder.plus_file("tick%04d.png" % tick)) == OK


func finish(result: Dictionary) -> bool:
	result["run_at"] = _run_at
	result["events"] = _events
	result["tick_rate"] = Engine.iterations_per_second
	result["capture_start"] = 0
	result["capture_stride"] = 1
	# Renamed into place, because a run counts as finished once it has a result.json.
	var scratch: String = folder.plus_file(".result.part")
	var file: File = File.new()
	if file.open(scratch, File.WRITE) != OK:
		return false
	file.store_string(JSON.print(result, "  "))
	file.close()
	return Directory.new().rename(scratch, folder.plus_file("result.json")) == OK
