extends RefCounted
## The connection to Runbox Desktop. Each message is its length in 4 bytes, and then JSON. docs/protocol.md lists them.

const CONNECT_MSEC := 10000

var _peer := StreamPeerTCP.new()


func _init() -> void:
	_peer.connect_to_host("127.0.0.1", int(OS.get_environment("RUNBOX_PORT")))
	var until := Time.get_ticks_msec() + CONNECT_MSEC
	_peer.poll()
	while _peer.get_status() == StreamPeerTCP.STATUS_CONNECTING and Time.get_ticks_msec() < until:
		OS.delay_usec(200)
		_peer.poll()
	_peer.set_no_delay(true)


func send(kind: String, fields: Dictionary) -> void:
	fields["kind"] = kind
	_peer.put_utf8_string(JSON.stringify(fields, "", false, true))


## Whether `receive` would return at once. That is also so if Runbox Desktop has gone.
func has_message() -> bool:
	_peer.poll()
	return _peer.get_status() != StreamPeerTCP.STATUS_CONNECTED or _peer.get_available_bytes() > 0


## Waits for the next message, and uses no processor meanwhile. The game ends if Runbox Desktop has gone.
func receive() -> Dictionary:
	var length: Array = _peer.get_data(4)
	var body: Array = _peer.get_data(length[1].decode_u32(0)) if length[0] == OK else length
	if body[0] != OK:
		OS.kill(OS.get_process_id())
		return {"kind": "finish"}
	return JSON.parse_string(body[1].get_string_from_utf8())
