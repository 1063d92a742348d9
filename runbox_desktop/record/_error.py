"""The one error that a harness may meet."""

from runbox_desktop.core.errors import Refusal


class RecordError(Refusal):
    """A call would not give a correct run, or the run can't be written. The message names the cause and the fix."""
