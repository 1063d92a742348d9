import pytest

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.parameter import Parameter
from runbox_desktop.games.config.ranges import SliderRange, read_range, set_range

HEAD = '# Mine.\n[games.hop]\nrecord = ["hop"] # how\n'
LINES = [
    "[games.hop.tuning]\n# Down.\ngravity = {{ default = 1_200, min = 6e2, max = {} }} # px/s²\n",
    "[games.hop.tuning.gravity]\ndefault = 1200 # usual\nmin = 600\nmax = {} # any more hurts\n# The end.\n",
    "tuning.gravity.default = 1200\ntuning.gravity.min = 600\ntuning.gravity.max = {} # high\n",
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("lines", LINES)
def test_only_the_changed_end_is_written(tmp_path, lines, line_end):
    def text(high):
        return (HEAD + lines.format(high)).replace("\n", line_end).encode()

    path = tmp_path / "runbox.toml"
    path.write_bytes(text(2400))
    set_range(tmp_path, "hop", "gravity", SliderRange(600, 5000, None))
    assert path.read_bytes() == text(5000)
    set_range(tmp_path, "hop", "gravity", SliderRange(600, 5000, 50))
    assert b"step = 50" in path.read_bytes()
    set_range(tmp_path, "hop", "gravity", SliderRange(600, 5000, None))
    assert path.read_bytes().replace(b" ", b"") == text(5000).replace(b" ", b"")
    with pytest.raises(Refusal, match="no longer has speed"):
        set_range(tmp_path, "hop", "speed", SliderRange(0, 1, None))


@pytest.mark.parametrize(
    ("before", "wanted", "after"),
    [
        ("900", (0, 2000, None), "{default = 900, min = 0, max = 2000}"),
        ("{default = 1, min = 0, max = 2, step = 0.5}", (0.0, 2.0, None), "{default = 1, min = 0, max = 2.0}"),
    ],
)
def test_a_bare_number_gets_a_range_and_removing_a_step_keeps_fractions(tmp_path, before, wanted, after):
    def text(value):
        return f"{HEAD}[games.hop.tuning]\ngravity = {value} # down\nspeed = 2\n"

    path = tmp_path / "runbox.toml"
    path.write_text(text(before))
    set_range(tmp_path, "hop", "gravity", SliderRange(*wanted))
    assert path.read_text().replace(" ", "") == text(after).replace(" ", "")


def test_a_slider_with_fractions_keeps_them_and_a_whole_one_stays_whole():
    assert repr(tuple(read_range(Parameter(default=1, min=0.5, max=2), "−1", "3", ""))) == "(-1.0, 3.0, None)"
    assert repr(tuple(read_range(Parameter(default=1), "0", "3.0", "1"))) == "(0, 3, 1)"


@pytest.mark.parametrize(
    "typed", [("", "1", ""), ("1", "1", ""), ("0", "inf", ""), ("0", "1e305", ""), ("0", "1", "0"), ("0", "1", "2")]
)
def test_what_is_no_range_is_refused(typed):
    with pytest.raises(Refusal, match="Give"):
        read_range(Parameter(default=1), *typed)
