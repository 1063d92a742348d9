import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.parameter import Parameter, as_text
from runbox_desktop.games.config.placeholders import filled
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.takes import read_sweep


def game_of(folder, text):
    (folder / "runbox.toml").write_text(f"version = 1\n[games.hop]\n{text}", "utf-8")
    return ProjectFile(folder).game("hop")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('record = "python hop.py"', "games.hop.record is .* Write a list"),
        ("recrod = []", 'Did you mean "record"'),
        ('record = ["x", "{gravty}"]', "{gravty} stands for nothing"),
        ('record = ["{tool}"]\ntuning = { tool = "x" }', "Name the program itself"),
        ('record = ["x"]\nscenarios = ["../up"]', "can't name a game or a scenario"),
        ("timeout = 0", "Write the seconds"),
        ("tuning.g = { min = 1 }", "games.hop.tuning.g.default is missing"),
        ("tuning.g = { default = 1, min = 2, max = 1 }", "above the min"),
        ('tuning.g = { default = "1", min = 0 }', "without quotes"),
        ("tuning.g = { default = nan }", "Write a number"),
        ('tuning.g = { default = "a", choices = ["b"] }', "one of the choices"),
        ("tuning.seed = 1", "can't be called"),
        ('engine = "godot"\ntracks.tick = "Level:tick"', "can't be called tick.*Rename it"),
    ],
)
def test_a_fault_is_named_with_its_fix(tmp_path, text, words):
    with pytest.raises(Refusal, match=words):
        game_of(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("n=600..1000:4", [600, 733, 867, 1000]),
        ("n=0..1:3", [0, 0.5, 1]),
        ("x=0.1..0.3:3", [0.1, 0.2, 0.3]),
        ("n=-5..-1:2", [-5, -1]),
        ("n= 1, 2,1", [1, 2]),
    ],
)
def test_a_sweep_has_the_values_that_a_person_would_write(tmp_path, text, values):
    game = game_of(tmp_path, "tuning = { n = 1, x = 1.0 }")
    assert [each[text[0]] for each in read_sweep(game, [text])] == values


@settings(derandomize=True, max_examples=100)
@given(st.text(), st.text())
def test_a_value_is_put_in_once_and_as_it_is(value, other):
    assert filled(["a{x}{{{y}}}", "{x}"], {"x": value, "y": other}) == [f"a{value}{{{other}}}", value]


@settings(derandomize=True, max_examples=200)
@given(st.integers(-5000, 5000), st.integers(1, 9000), st.sampled_from([None, 0.05, 1, 7]), st.floats(-1, 2))
def test_a_slider_stays_in_the_range_and_its_value_can_be_typed_again(low, width, step, share):
    parameter = Parameter(default=low / 100, min=low / 100, max=(low + width) / 100, step=step)
    value = parameter.at(share)
    assert parameter.min <= value <= parameter.max
    assert len(as_text(value)) < 10
    assert parameter.value_of("x", as_text(value)) == value
