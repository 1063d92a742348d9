"""Filling in the sliders' plots from previews, while nothing else is wanted."""

from collections.abc import Mapping

from PySide6.QtCore import QObject

from runbox_desktop.games.config.parameter import Tuning
from runbox_desktop.games.takes import Take
from runbox_desktop.services.previews.previewer import Preview, Previewer
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.tune.sliders.control_list import TuningControls
from runbox_desktop.ui.tune.sliders.slider_plot import Curve

_SHARES = (0, 1, 0.5, 0.25, 0.75)
"""Where each slider's range is previewed. Every plot gets the first three before any gets the rest."""
_LEAST_POINTS = 3

_Values = Mapping[str, float | None]


class Plotting(QObject):
    """It has a thread of its own, so that a preview which the person wants never waits for one of these to stop."""

    def __init__(self, controls: TuningControls, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = Jobs("plots", 1, self)
        self._controls = controls
        self._job: Job | None = None
        self._measure: str | None = None
        self._tuning: Tuning = {}
        self._points: dict[str, dict[float, _Values]] = {}
        """For each slider, all measures at some shares of its range."""
        self._made_with: dict[str, Tuning] = {}
        """For each slider, the other sliders' values that its points were made with."""
        self._drawn: dict[str, dict[float, _Values]] = {}
        """The points in each plot. The old ones stay until there are enough new ones."""

    def stop(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None

    def forget(self) -> None:
        self.stop()
        self._points, self._made_with, self._drawn = {}, {}, {}
        self._draw()

    def show(self, measure: str | None, tuning: Tuning) -> None:
        """Without a measure, the plots take no room."""
        self._measure, self._tuning = measure, tuning
        self._draw()

    def fill(self, previewer: Previewer, take: Take) -> None:
        """Plays the points that the plots in view lack, one after another, until it is stopped."""
        missing = self._next_missing()
        if self._job or self._measure is None or missing is None:
            return
        name, share = missing
        others = self._others(name)
        varied = take._replace(tuning=take.tuning | {name: self._controls.by_name[name].parameter.at(share)})

        def add(preview: Preview) -> None:
            self._job = None
            if self._made_with.get(name) != others:
                self._made_with[name] = others
                self._points[name] = {}
            self._points[name][share] = preview.values
            if len(self._points[name]) >= _LEAST_POINTS:
                self._drawn[name] = self._points[name]
            self._draw()
            self.fill(previewer, take)

        self._job = self.jobs.start(lambda job: previewer.play(varied, job.check_cancelled, ahead=False), add)

    def _others(self, name: str) -> Tuning:
        return {other: value for other, value in self._tuning.items() if other != name}

    def _is_current(self, name: str) -> bool:
        return self._made_with.get(name) == self._others(name)

    def _next_missing(self) -> tuple[str, float] | None:
        names = [name for name, each in self._controls.by_name.items() if not each.plot.visibleRegion().isEmpty()]
        for shares in (_SHARES[:_LEAST_POINTS], _SHARES[_LEAST_POINTS:]):
            for name in names:
                for share in shares:
                    if not self._is_current(name) or share not in self._points[name]:
                        return name, share
        return None

    def _draw(self) -> None:
        for name, control in self._controls.by_name.items():
            control.plot.setVisible(self._measure is not None and control.parameter.range is not None)
            if self._measure is not None:
                is_current = self._is_current(name) and self._drawn.get(name) is self._points[name]
                control.plot.show_curve(self._measure, self._curve(name), is_current=is_current)

    def _curve(self, name: str) -> Curve:
        """Each point lies at the value that was played, which a slider's step may have moved from its share."""
        parameter = self._controls.by_name[name].parameter
        return {
            parameter.share_of(parameter.at(share)): values.get(self._measure or "")
            for share, values in self._drawn.get(name, {}).items()
        }
