"""The harness that `runbox init --engine python` writes."""

from tests.engines.recorded import recorded


def test_a_python_project_records_as_init_wrote_it(runbox, project):
    runbox("init", "--engine", "python")
    side = recorded(project, runbox("record", "project", "--set", "gravity=900"))
    assert [(each.name, each.tick) for each in side.run.events] == [("jump", 30), ("land", 84)]
    assert [side.value("input.jump", tick) for tick in (29, 30, 39, 40)] == [False, True, True, False]
    assert runbox("init")["written"] == []
