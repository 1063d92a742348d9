"""The little of H.264's syntax that FFmpeg does not tell without decoding."""

_SLICE, _IDR_SLICE = 1, 5
# The first macroblock is 0 and the slice type is 2 or 7, in exp-Golomb code.
_INTRA = ("1011", "10001000")


def is_whole_picture(packet: bytes, header: bytes) -> bool:
    """A low-latency stream also calls it a keyframe where a sweep of refreshed columns begins, and that is none.

    `packet` is as MP4 and Matroska store it, and `header` is their avcC record.
    """
    width, at = (header[4] & 3) + 1 if len(header) > 4 else 4, 0
    while at + width < len(packet):
        start = at + width
        kind = packet[start] & 31
        if kind in (_SLICE, _IDR_SLICE):
            return f"{int.from_bytes(packet[start + 1 : start + 2]):08b}".startswith(_INTRA)
        at = start + int.from_bytes(packet[at:start])
    return False
