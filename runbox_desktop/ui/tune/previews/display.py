"""Putting a preview on the pictures, in the lanes and under the sliders."""

from collections.abc import Mapping
from typing import NamedTuple

from runbox_desktop.core.runs.extras import tape_in
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.scalars import is_about
from runbox_desktop.core.tracks.named_measures import Measures, MeasureValue
from runbox_desktop.core.tracks.run_data import RunData
from runbox_desktop.games.config.parameter import Tuning
from runbox_desktop.services.previews.fitting import Fitted
from runbox_desktop.services.previews.previewer import Preview
from runbox_desktop.services.timing.retiming import outcome_text
from runbox_desktop.services.timing.timings import Retiming
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.tune.previews.plotting import Plotting
from runbox_desktop.ui.tune.previews.switch import PreviewSwitch
from runbox_desktop.ui.tune.previews.wishes import Wishes
from runbox_desktop.ui.tune.sliders.form import TuneForm


class PreviewRemark(NamedTuple):
    text: str = ""
    role: str = "dim"


def remark_on_fit(fitted: Fitted) -> PreviewRemark:
    preview = fitted.preview
    if not fitted.reached:
        return PreviewRemark(fitted.shortfall, "warn")
    if preview.failure:
        return PreviewRemark(f"The preview failed. {preview.failure}", "bad")
    if preview.data and not preview.passed:
        return PreviewRemark(f"The preview {preview.failure_text}.", "warn")
    return PreviewRemark(" ".join(preview.remarks), "warn")


def remark_on_retiming(retiming: Retiming) -> PreviewRemark:
    text, preview = outcome_text(retiming), retiming.preview
    if preview.passed:
        return PreviewRemark(text)
    if retiming.nearest and retiming.nearest.timing:
        return PreviewRemark(f"{text} It {preview.failure_text}.", "warn")
    return PreviewRemark(text, "warn")


class PreviewDisplay:
    def __init__(
        self, context: Context, form: TuneForm, switch: PreviewSwitch, wishes: Wishes, plotting: Plotting
    ) -> None:
        self._session, self._tracking = context.session, context.tracking
        self._form, self._switch, self._wishes, self._plotting = form, switch, wishes, plotting

    def show(self, preview: Preview | None, remark: PreviewRemark, progress: str, *, is_next_coming: bool) -> None:
        """A preview of earlier values stays up while the next is coming, and is marked as outdated."""
        form, outcomes, switch, wishes = self._form, self._form.outcomes, self._switch, self._wishes
        tuning: Tuning = form.controls.read() if form.take else {}
        is_current = preview is not None and _same_values(preview.tuning, tuning)
        is_shown = bool(tuning) and switch.is_in_use and (is_current or is_next_coming)
        data = preview.data if preview and is_shown else None
        recorded = self._loaded_run_with(tuning)
        is_outdated = data is not None and recorded is None and (is_next_coming or not is_current)
        self._tracking.show_preview(None if recorded else data, form.reference, is_outdated=is_outdated)

        source = (data or recorded) if is_current else (recorded or data)
        measures = self._with_empty_rows(source.measures if source else {}, has_preview=preview is not None)
        outcomes.offer_numbers([name for name, each in form.controls.by_name.items() if each.parameter.range])
        typed = wishes.open.typed if wishes.open else {}
        outcomes.show_measures(measures, wishes.locks, typed, is_outdated=is_outdated)
        outcomes.switch(is_on=switch.is_on)
        outcomes.allow.setVisible(switch.is_on and not switch.has_agreed)
        self._plotting.show(outcomes.plotted if switch.is_on and switch.has_agreed else None, tuning)
        if progress:
            outcomes.say(progress)
        elif preview is None or is_shown:
            outcomes.say(*remark)
        else:
            outcomes.say("")

    def _loaded_run_with(self, tuning: Tuning) -> RunData | None:
        """A run in the slots that has these values, and so needs no preview beside it."""
        form = self._form
        loaded = [side for side in self._tracking.sides if side and side.run.group == form.group]
        if form.take and form.take.tape:
            mark = form.take.tape.mark
            loaded = [side for side in loaded if isinstance(side.run, Run) and tape_in(side.run.unknown) == mark]
        return next((side for side in loaded if tuning and _same_values(side.run.tuning, tuning)), None)

    def _with_empty_rows(self, known: Measures, *, has_preview: bool) -> Measures:
        """The rows stay while there are no values, so that the form does not jump about."""
        harness = self._form.harness
        names = list(self._session.project_file.file.measures.get(harness.name, {})) if harness else []
        if has_preview and not known:
            names += self._form.outcomes.rows
        return dict.fromkeys(names, MeasureValue(None, None)) | dict(known)


def _same_values(stated: Mapping[str, object], tuning: Tuning) -> bool:
    return all(is_about(stated.get(name), value) for name, value in tuning.items())
