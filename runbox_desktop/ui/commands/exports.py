"""Exports from the window, one at a time, each with its progress and a way to cancel."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from runbox_desktop.core.errors import Refusal
from runbox_desktop.export.page import export_html
from runbox_desktop.export.sheet import export_csv
from runbox_desktop.export.sides import Shown
from runbox_desktop.export.target import refuse_run_files
from runbox_desktop.services.comparing.exporting import gallery_export
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.bay.pane import BayPane
from runbox_desktop.ui.commands.offscreen import OffscreenBay, sides_in
from runbox_desktop.ui.dialogs.base import ask_where_to_save
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.playback.priority import lower_this_thread
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots
from runbox_desktop.ui.state.tracking import Tracking
from runbox_desktop.ui.tracks.lanes import Lanes

ExportProgress = Callable[[float], None]
Export = Callable[[Path, ExportProgress], object]


class ExportActions(QObject):
    def __init__(
        self,
        session: Session,
        slots: Slots,
        tracking: Tracking,
        bay: BayPane,
        lanes: Lanes,
        actions: Actions,
        window: QWidget,
    ) -> None:
        super().__init__(window)
        self._session, self._slots, self._tracking, self._actions = session, slots, tracking, actions
        self._bay, self._lanes, self._window = bay, lanes, window
        self._last_folder: Path | None = None
        session.opened.connect(partial(setattr, self, "_last_folder", None))
        self.jobs = Jobs("export", 1, self)
        actions.bind(
            {
                "export-html": lambda: self._export("Web page", "html", self._page),
                "export-video": lambda: self._export("Video", "mp4", lambda: self._recording().save_video),
                "export-png": lambda: self._export("Picture", "png", self._picture),
                "export-csv": lambda: self._export("Table", "csv", self._table, "runs"),
                "export-gallery": lambda: self._export(
                    "Web page", "html", partial(self._gallery, ballot=False), "gallery"
                ),
                "export-ballot": lambda: self._export(
                    "Web page", "html", partial(self._gallery, ballot=True), "ballot"
                ),
                "copy": self._copy,
            }
        )
        slots.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        slots = self._slots
        self._actions.enable(any(slots.player.clips), "export-video", "export-png", "copy")
        self._actions.enable(slots.comparison is not None and not slots.wall, "export-html")
        self._actions.enable(self._session.project is not None, "export-csv", "export-gallery", "export-ballot")

    def _recording(self) -> OffscreenBay:
        self._check_shown()
        sides, hearing = self._tracking.unmasked, self._bay.speaker.hearing
        heard = {"a": sides[:1], "b": sides[1:]}.get(hearing, sides)
        lanes = self._lanes.renderer_for_export if self._lanes.isVisible() else None
        return OffscreenBay(self._slots.player, self._bay.canvas, lanes, heard if any(heard) else sides)

    def _check_shown(self) -> None:
        if not (self._slots.player.settled and any(self._slots.player.clips)) or self._tracking.reading:
            raise Refusal("There is nothing to export until the bay shows its runs.")

    def _picture(self) -> Export:
        recording = self._recording()
        return lambda path, _: recording.save_picture(path)

    def _page(self) -> Export:
        player, verdicts = self._slots.player, self._session.verdicts
        self._check_shown()
        pair = zip(filter(None, sides_in(player)), self._tracking.sides, strict=True)
        a, b = (side._replace(recorded=recorded) for side, recorded in pair)
        shown = Shown(self._tracking.lanes, self._bay.canvas.renderer.overlays)
        return lambda path, progress: export_html(a, b, verdicts, path, progress, shown)

    def _gallery(self, *, ballot: bool) -> Export:
        session, measurer = self._session, self._session.project_file.measurer
        assert session.project
        runs, stored = session.output.newest_first(), session.preferences.settings
        return gallery_export(session.project, runs, stored, session.verdicts, measurer, lambda _: None, ballot=ballot)

    def _table(self) -> Export:
        catalog, verdicts = self._session.output, self._session.verdicts
        return partial(export_csv, catalog, verdicts, self._session.project_file.measurer.of)

    def _export(self, kind: str, suffix: str, prepare: Callable[[], Export], name: str = "") -> None:
        self._slots.player.pause()
        try:
            export = prepare()
        except Refusal as refusal:
            self._session.notices.refuse(refusal, "export")
            return
        labels = [run.label for run in self._slots.pair if run]
        name = name or re.sub(r"[^\w.-]+", "-", " vs ".join(labels))[:80].strip("-.") or "runs"
        folder = self._last_folder or self._session.dialog_folder
        if path := ask_where_to_save(self._window, "Export", folder / f"{name}.{suffix}", kind):
            self._last_folder = path.parent
            self._start(export, path)

    def _start(self, export: Export, path: Path) -> None:
        topic, runs = f"export {path}", self._session.catalog.runs.values()
        notice = partial(Notice, topic=topic, anonymous=self._slots.blind)

        def cancel() -> None:
            job.cancel()
            self._session.notices.tell(notice(f"Cancelled. {path.name} was not written."))

        def tell(percent: int) -> None:
            text = f"Exporting {path.name}… {percent} %"
            self._session.notices.tell(notice(text, offer=("Cancel", cancel), stays=True))

        def work(job: Job) -> None:
            lower_this_thread()
            refuse_run_files(path, runs)
            export(path, self.jobs.progress(job, tell))

        job = self.jobs.start(
            work,
            lambda _: self._session.notices.tell(notice(f"Exported {path}")),
            lambda refusal: self._session.notices.refuse(refusal, topic),
        )
        tell(0)

    def _copy(self) -> None:
        def copied(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self._session.notices.tell(Notice("The picture is on the clipboard.", topic="export", anonymous=True))

        try:
            recording = self._recording()
        except Refusal as refusal:
            self._session.notices.refuse(refusal, "export")
        else:
            self.jobs.start(lambda _: recording.picture(), copied, self._session.notices.refuse)
