"""Reading back a run that a test has recorded."""

from fractions import Fraction

import av
import numpy as np

from runbox_desktop.core.tracks.run_data import RunData
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.services.comparing.measuring import Measurer
from runbox_desktop.services.recording.finishing import read_run


def recorded(project, report):
    run = read_run(project / ".harness-out" / report["runs"][0]["key"])
    return RunData(run, Fraction(60), Measurer(ProjectFile()).tracks(run), view=run.view)


def pictures(side):
    with av.open(side.run.clip.path) as container:
        return [each.to_ndarray(format="rgb24") for each in container.decode(video=0)]


def off_the_hero(side, picture, tick, color):
    rows, columns = np.nonzero(np.abs(picture.astype(int) - color).max(axis=2) < 70)
    place = side.in_picture(side.path("hero", tick, tick).places, tick)[0]
    return np.abs(place - (columns.mean() + 0.5, rows.mean() + 0.5)).max()
