"""Letting the window go before the decoders. Qt offers no way to ask for that, so on Linux their threads are found."""

import os
import sys
import threading
from contextlib import suppress

_NICE = 15
# Not the renderer's thread: it takes Python's lock, and must not be kept waiting while it has it.
_DECODING = (b"av:", b"QFFmpeg::Stream", b"QFFmpeg::Demux", b"StreamDecoder", b"Demuxer")


def lower_decoder_threads() -> None:
    if sys.platform == "linux":
        with suppress(OSError):
            for thread in os.listdir("/proc/self/task"):
                with suppress(OSError), open(f"/proc/self/task/{thread}/comm", "rb", buffering=0) as name:
                    if name.read().startswith(_DECODING):
                        os.setpriority(os.PRIO_PROCESS, int(thread), _NICE)


def lower_this_thread() -> None:
    if sys.platform == "linux":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), _NICE // 2)
