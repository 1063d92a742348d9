"""What the app may keep in memory and on disk."""

from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget
from shiboken6 import isValid

from runbox_desktop.media import copies
from runbox_desktop.presentation.numbers import megabytes
from runbox_desktop.services.projects.settings import LEAST_MEMORY_MIB, Settings
from runbox_desktop.ui.common.widgets import STRETCH, button, label, row
from runbox_desktop.ui.dialogs.base import Dialog
from runbox_desktop.ui.playback.synced_player import SyncedPlayer
from runbox_desktop.ui.state.session import Session


def _mebibytes(name: str, least: int, value: int) -> QSpinBox:
    field = QSpinBox(minimum=least, maximum=1 << 20, singleStep=256, suffix=" MiB")
    field.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    field.setValue(value)
    field.setAccessibleName(name)
    return field


class CachesDialog(Dialog):
    def __init__(self, session: Session, player: SyncedPlayer, parent: QWidget) -> None:
        super().__init__("Caches", parent)
        self._session = session
        self.memory = _mebibytes("Pictures in memory", LEAST_MEMORY_MIB, session.preferences.settings.memory_cache_mib)
        self.disk = _mebibytes("Copies of clips on disk", 0, session.preferences.settings.disk_cache_mib)
        self.used = label(role="dim")
        self.clear = button("Clear", lambda: player.trim_copies(0, self._show_used))
        form = QFormLayout()
        form.addRow("Pictures in memory", self.memory)
        form.addRow("Copies of clips on disk", self.disk)
        form.addRow("", row(self.used, STRETCH, self.clear))
        about = "Clips are played from copies, which are made again when needed. Those in the bay are not cleared."
        self.fill(form, label(about, "dim", wrap=True))
        self._show_used()

    def accept(self) -> None:
        memory, disk = self.memory.value(), self.disk.value()

        def edit(stored: Settings) -> None:
            stored.memory_cache_mib, stored.disk_cache_mib = memory, disk

        self._session.preferences.change(edit)
        super().accept()

    def _show_used(self, _: object = None) -> None:
        if isValid(self):
            self.used.setText(f"{megabytes(copies.used_bytes())} in use")
