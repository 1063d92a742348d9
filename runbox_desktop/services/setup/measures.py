"""What is wrong with the measures that a project has."""

from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.core.tracks.conditions import nearest
from runbox_desktop.games.config.old_height import games_with_old_height, old_height_text
from runbox_desktop.games.config.project_file import NAME, ProjectFile
from runbox_desktop.services.comparing.measuring import Measurer


def old_height_advice(file: ProjectFile) -> list[str]:
    games = games_with_old_height(file)
    if not games:
        return []
    return [f'{old_height_text(games)} Run `runbox init --correct-height`, or write take = "height" in {NAME}.']


def lead_advice(measurer: Measurer, catalog: Catalog) -> list[str]:
    """A sentence for each `lead` that names no measure of its game's newest run."""
    advice = []
    for game, lead in measurer.file.leads.items():
        newest = next((run for run in catalog.newest_first() if run.game == game), None)
        if newest and lead not in (names := measurer.of(newest)):
            near = nearest(lead, names)
            fix = f"Did you mean {near}?" if near else f"Correct it in {NAME}."
            advice.append(f"The lead of {game}, “{lead}”, is none of its measures. {fix}")
    return advice
