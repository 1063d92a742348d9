"""Recording a run from a Python game. These names are the project's only public Python API."""

from runbox_desktop.record._error import RecordError
from runbox_desktop.record._recorder import Recorder

__all__ = ["RecordError", "Recorder"]
