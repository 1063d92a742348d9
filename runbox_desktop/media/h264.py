"""The little of H.264's syntax that FFmpeg does not tell without decoding."""

_SLICE, _IDR_SLICE = 1, 5
# The first macroblock is 0 and the slice type is 2 or 7, in exp-Golomb code.
_INTRA = ("1011", "10001000")


def is_whole_picture(packet: bytes, header: bytes) -> bool:
    """Whether decoding can start at this keyframe.

    A low-latency stream also marks a keyframe where it only begins to refresh the picture, column by column.
    `packet` is as MP4 and Matroska store it, and `header` is their avcC record.
    """
    # Each unit in the packet begins with its length, in this many bytes.
    width = (header[4] & 3) + 1 if len(header) > 4 else 4
    at = 0
    while at + width < len(packet):
        start = at + width
        kind = packet[start] & 31
        if kind in (_SLICE, _IDR_SLICE):
            return f"{int.from_bytes(packet[start + 1 : start + 2]):08b}".startswith(_INTRA)
        at = start + int.from_bytes(packet[at:start])
    return False
