import json
import sys

import pytest

GAME = "my game; echo $HOME"


@pytest.fixture
def template(project):
    (project / "games" / GAME).mkdir(parents=True)
    (project / "play.py").write_text("import json, sys; json.dump(sys.argv[1:], open('played.json', 'w'))")
    return f'"{sys.executable}" play.py --path={{game}} "two words"'


def test_the_game_gets_its_folder_as_one_argument(runbox, project, template):
    runbox("launch", GAME, "--launch", template, "--save")
    played = project / "played.json"
    assert json.loads(played.read_text()) == [f"--path={project / 'games' / GAME}", "two words"]
    played.unlink()
    runbox("launch", GAME)
    assert played.exists()


def test_each_failure_gives_its_cause(runbox, template):
    assert "no launch command" in runbox.refusal("launch", GAME)
    assert "“no-such-engine” was not found" in runbox.refusal("launch", GAME, "--launch", "no-such-engine {game}")
    assert f"It has: {GAME}" in runbox.refusal("launch", "..", "--launch", template)
    assert "games folder" in runbox.refusal("launch", GAME, "--launch", template, "--games", "elsewhere")
    assert "quotes" in runbox.refusal("launch", GAME, "--launch", '"open')
    failure = runbox.refusal("launch", GAME, "--launch", f'"{sys.executable}" -c "exit(\'no main scene\')"')
    assert "exit code 1" in failure
    assert "no main scene" in failure


def test_a_project_of_one_game_needs_no_games_folder(runbox, project):
    runbox("launch", "hop", "--launch", f"\"{sys.executable}\" -c \"open('played', 'w')\"")
    assert (project / "played").exists()


def test_the_game_can_be_started_in_its_own_folder(runbox, project, template):
    there = project / "games" / GAME
    (project / "play.py").rename(there / "play.py")
    runbox("launch", GAME, "--launch", template, "--cwd", "game", "--save")
    (there / "played.json").unlink()
    runbox("launch", GAME)
    assert (there / "played.json").exists()
    assert "exit code" in runbox.refusal("launch", GAME, "--cwd", "project")
