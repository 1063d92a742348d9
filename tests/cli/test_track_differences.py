"""What `compare` says of tracks that do not line up."""

import pytest

from tests.kit import write_run


@pytest.fixture
def compare(runbox, project):
    def compare(a, b, name="tracks.csv"):
        for run, text in (("a", a), ("b", b)):
            (write_run(project, f"game/gap/{run}", frames=60) / name).write_text(text)
        return runbox("compare", "game/gap/a", "game/gap/b")

    return compare


@pytest.mark.parametrize("nothing", ["nan", "-inf", "null", ""])
def test_a_number_differs_from_no_number(compare, nothing):
    whole, broken = "tick,x\n0,1\n1,2\n2,3\n", f"tick,x\n0,1\n1,{nothing}\n2,9\n"
    assert compare(whole, broken)["first_track_divergence"] == {"tick": 1, "tracks": ["x"]}


def test_nan_in_json_is_a_difference_too(compare):
    found = compare('{"x": 1}\n{"x": NaN}\n', '{"x": 1}\n{"x": 2}\n', "tracks.jsonl")
    assert found["first_track_divergence"] == {"tick": 1, "tracks": ["x"]}


def test_a_row_that_one_run_skips_or_nan_in_both_is_no_difference(compare):
    assert compare("tick,x\n0,1\n1,2\n2,nan\n3,4\n", "tick,x\n0,1\n2,nan\n")["first_track_divergence"] is None


def test_vectors_are_compared_as_numbers_and_can_be_ignored_by_their_name(compare, runbox):
    found = compare('hero\n"(0.0, 1)"\n"(2, 1)"\n', 'hero\n"(2e-05, 1)"\n"(2, 3)"\n')
    assert found["first_track_divergence"] == {"tick": 1, "tracks": ["hero.y"]}
    runbox("game", "game", "--ignore-field", "hero")
    assert runbox("compare", "game/gap/a", "game/gap/b")["first_track_divergence"] is None


def test_ticks_that_count_from_the_launch_are_warned_of(compare):
    found = compare("frame,x\n1,1\n61,2\n", "frame,x\n731,1\n790,2\n")
    assert found["a"]["warnings"] == []
    (warning,) = found["b"]["warnings"]
    assert warning["code"] == "tracks-past-end"
    assert "ticks 731 to 790" in warning["message"]


def test_the_exported_picture_is_of_the_first_track_that_differs(compare, runbox, project):
    compare("tick,x\n0,1\n7,2\n", "tick,x\n0,1\n7,3\n")
    assert runbox("export", "png", "game/gap/a", "game/gap/b", "-o", project / "pair.png")["tick"] == 7
