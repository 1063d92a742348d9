extends CanvasLayer
## Says in a corner of the game which side is in hand.

const TOP_LAYER := 128
const FONT_SIZE := 15
const SMALLEST_FONT_SIZE := 8

var _label := Label.new()


func _init() -> void:
	name = "RunboxLabel"
	layer = TOP_LAYER
	var box := StyleBoxFlat.new()
	box.bg_color = Color(0, 0, 0, 0.7)
	box.set_content_margin_all(4)
	_label.add_theme_stylebox_override("normal", box)
	_label.label_settings = LabelSettings.new()
	_label.label_settings.font = ThemeDB.fallback_font
	_label.label_settings.line_spacing = 0
	_label.texture_filter = CanvasItem.TEXTURE_FILTER_LINEAR
	_label.position = Vector2(6, 6)
	_label.minimum_size_changed.connect(_label.reset_size)
	add_child(_label)


func _ready() -> void:
	get_window().size_changed.connect(_fit)
	_fit()


func show_text(text: String) -> void:
	_label.text = text
	_label.reset_size()


## It keeps its size on the screen however the game is stretched, as far as the game's pixels allow.
func _fit() -> void:
	var window := get_window()
	var stretch := window.get_final_transform().get_scale().y
	if window.content_scale_mode == Window.CONTENT_SCALE_MODE_VIEWPORT:
		_label.label_settings.font_size = maxi(roundi(FONT_SIZE / stretch), SMALLEST_FONT_SIZE)
	else:
		_label.label_settings.font_size = FONT_SIZE
		scale = Vector2.ONE / stretch
	_label.reset_size()
