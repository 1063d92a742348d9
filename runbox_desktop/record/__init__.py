"""Recording a Python game, and playing it by hand. These names are the project's only public Python API."""

from runbox_desktop.record._by_hand import ByHand
from runbox_desktop.record._error import RecordError
from runbox_desktop.record._recorder import Recorder
from runbox_desktop.record._request import tuning
from runbox_desktop.record._tracks import NOTHING

__all__ = ["NOTHING", "ByHand", "RecordError", "Recorder", "tuning"]
