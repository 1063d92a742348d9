extends SceneTree
## Writes resources/godot_defaults.json: the numbers, flags and vectors that Godot's
## nodes, resources and settings have when no file states them. In an empty project, run:
## godot --headless --script godot_defaults.gd -- OUTPUT

const TYPES := [TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_VECTOR2, TYPE_VECTOR2I, TYPE_VECTOR3]
const LEFT_OUT := ["Editor", "VisualShader", "OpenXR", "GLTF", "FBX", "RD", "InputEvent", "XR"]


func _init() -> void:
	var lines := PackedStringArray([_line("ProjectSettings", "", _settings())])
	for type in ClassDB.get_class_list():
		if _is_wanted(type):
			lines.append(_line(type, ClassDB.get_parent_class(type), _properties(type)))
	var file := FileAccess.open(OS.get_cmdline_user_args()[0], FileAccess.WRITE)
	file.store_string("{\n%s\n}\n" % ",\n".join(lines))
	file.close()
	quit()


func _is_wanted(type: String) -> bool:
	if ClassDB.class_get_api_type(type) != ClassDB.API_CORE:
		return false
	if LEFT_OUT.any(func(start: String) -> bool: return type.begins_with(start)):
		return false
	return ClassDB.is_parent_class(type, "Node") or ClassDB.is_parent_class(type, "Resource")


func _line(type: String, parent: String, values: Dictionary) -> String:
	return '"%s": %s' % [type, JSON.stringify([parent, values])]


func _properties(type: String) -> Dictionary:
	var values := {}
	for property in ClassDB.class_get_property_list(type):
		if property.usage & PROPERTY_USAGE_STORAGE and property.type in TYPES:
			var value: Variant = ClassDB.class_get_property_default_value(type, property.name)
			var parent := ClassDB.get_parent_class(type)
			var inherited: Variant = ClassDB.class_get_property_default_value(parent, property.name)
			if value != null and not is_same(value, inherited):
				values[property.name] = var_to_str(value)
	return values


func _settings() -> Dictionary:
	var values := {}
	for property in ProjectSettings.get_property_list():
		if property.type in TYPES and property.name.get_slice("/", 0) in ["physics", "application"]:
			var value: Variant = ProjectSettings.get_setting(property.name)
			values[property.name] = var_to_str(type_convert(value, property.type))
	return values
