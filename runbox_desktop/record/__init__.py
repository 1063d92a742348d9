"""Recording a run from a Python game. These names are the project's only public Python API."""

from runbox_desktop.record._error import RecordError
from runbox_desktop.record._recorder import Recorder
from runbox_desktop.record._request import tuning

__all__ = ["RecordError", "Recorder", "tuning"]
