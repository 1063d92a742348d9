import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from runbox_desktop.core.problems import Unreadable
from runbox_desktop.core.runs.result_reader import MAX_BYTES, read_result
from tests.kit import jump, result

CLEAN = result(
    label="café",
    capture_stride=2,
    claims={"reach": 126.6},
    checks=[{"name": "alive", "ok": True}],
    measure={"abortOn": "fell"},
    tuning={"gravity": 900, "coyote": True},
)
TEXT = json.dumps(CLEAN, indent=2, ensure_ascii=False)


def read(content):
    if isinstance(content, dict):
        content = json.dumps(content)
    return read_result(content.encode() if isinstance(content, str) else content, "game/gap/1", mtime=86400)


def meaning(run):
    return replace(run, digest="", warnings=())


def codes(run):
    return [each.code for each in run.warnings]


def refusal(content):
    with pytest.raises(Unreadable) as caught:
        read(content)
    return str(caught.value)


def recased(value, change):
    if isinstance(value, dict):
        return {change(key): each if key == "tuning" else recased(each, change) for key, each in value.items()}
    return [recased(each, change) for each in value] if isinstance(value, list) else value


SAME = {
    "utf-8 bom": TEXT.encode("utf-8-sig"),
    "utf-16 le": b"\xff\xfe" + TEXT.encode("utf-16-le"),
    "utf-16 be": b"\xfe\xff" + TEXT.encode("utf-16-be"),
    "utf-16 without bom": TEXT.encode("utf-16-le"),
    "crlf": TEXT.replace("\n", "\r\n"),
    "list for object": CLEAN | {"counts": []},
    "nulls": CLEAN | dict.fromkeys(("counts", "reason", "seed", "measured", "claimed", "tick_rate", "capture_start")),
    "null in measure": CLEAN | {"measure": {"abortOn": "fell", "from": None, "by": None}},
    "object for list of one": CLEAN | {"checks": CLEAN["checks"][0]},
    "float for whole": CLEAN | {"frames": 112.0, "capture_stride": 2.0},
    "text for number": CLEAN | {"frames": "112", "claims": {"reach": "126.6"}},
    "text in events": CLEAN | {"events": [{key: str(value) for key, value in each.items()} for each in jump()]},
    "text in tuning": CLEAN | {"tuning": {"gravity": "900", "coyote": "True"}},
    **{
        f"flag {flag!r}": CLEAN | {"passed": flag, "checks": [{"name": "alive", "ok": flag}]}
        for flag in ("true", "True", 1)
    },
    "PascalCase": recased(CLEAN, lambda key: "".join(part[0].upper() + part[1:] for part in key.split("_"))),
    "camelCase and snake_case": TEXT.replace("capture_stride", "captureStride").replace("abortOn", "abort_on"),
    "trailing commas": TEXT.replace("\n  ]", ",\n  ]").replace("\n}", ",\n}"),
    "events out of order": CLEAN | {"events": jump()[::-1]},
    **{
        f"run_at {value}": CLEAN | {"run_at": value}
        for value in (
            "2026-08-08T10:00:00.0000000Z",
            "2026-08-08T12:00:00+02:00",
            "2026-08-08 10:00:00Z",
            "2026-08-08 05:00:00 -0500",
            "2026-08-08 10:00:00 UTC",
            "/Date(1786183200000)/",
            1786183200,
            "1786183200",
            1786183200000,
        )
    },
}
WARNED = {
    "windows-1252": (TEXT.encode("cp1252"), "not-utf8"),
    **{
        word: (TEXT.replace('"frames"', f'"measured": {word}, "frames"'), "non-finite")
        for word in ("NaN", "Infinity", "-Infinity", "nan", "inf", "-nan(ind)", "1.#INF", "1e99999", '"NaN"')
    },
    "no zone": (CLEAN | {"run_at": "2026-08-08T10:00:00"}, "run-at-no-zone"),
    "date parts": (
        CLEAN | {"run_at": {"year": 2026, "month": 8, "day": 8, "hour": 10, "minute": 0, "second": 0, "dst": False}},
        "run-at-no-zone",
    ),
}


@pytest.mark.parametrize("form", SAME)
def test_an_untidy_form_reads_as_the_clean_file(form):
    run = read(SAME[form])
    assert meaning(run) == meaning(read(CLEAN))
    assert codes(run) == []


@pytest.mark.parametrize("form", WARNED)
def test_a_doubtful_form_reads_as_the_clean_file_with_a_warning(form):
    content, code = WARNED[form]
    assert meaning(read(content)) == meaning(read(CLEAN))
    assert codes(read(content)) == [code]


def test_an_object_stands_for_an_empty_list_or_a_list_of_one():
    assert read(result(events={}, checks={})).events == ()
    assert [event.name for event in read(result(events=jump()[0])).events] == ["land"]


def test_repairs_leave_strings_alone():
    label = 'nan, inf,] "NaN",}'
    run = read(json.dumps(result(label=label))[:-1] + ",}")
    assert (run.label, codes(run)) == (label, [])


def test_oddities_are_warned_of_and_change_nothing():
    run = read(result(frames=50, checks=[{"name": "alive", "ok": False}]))
    assert codes(run) == ["event-past-end", "passed-with-failed-check"]
    assert run.passed
    assert run.measured == pytest.approx(138.67)


def test_defaults_and_unknown_fields():
    run = read(result(run_at=None, scenario="other", build={"commit": "abc"}))
    assert (run.label, run.group[1], run.unknown) == ("game / gap", "gap", {"build": {"commit": "abc"}})
    assert (run.run_at, codes(run)) == (datetime(1970, 1, 2, tzinfo=UTC), ["run-at-missing"])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        *[
            ({key: value for key, value in CLEAN.items() if key != name}, f'lacks "{name}"')
            for name in ("frames", "passed", "events")
        ],
        ("", "is empty"),
        (TEXT[:90], "cut off at line"),
        (TEXT.replace('"passed":', '"passed"'), "line 4, column"),
        (result(**{"\ud800": 1}), "half of a character"),
        ("[1]", "not a JSON object"),
        (result(frames=True), '"frames" is "true"'),
        (result(frames=-1), '"frames" is -1'),
        (result(frames=10.5), '"frames" is 10.5'),
        (result(passed="maybe"), "true or false"),
        (result(capture_stride=0), "from 1 to"),
        (result(events=[{"frame": 1}]), 'lacks "events[0].name"'),
        (result(events=[{"frame": 1, "name": "a", "x": "1,5"}]), '"events[0].x" is "1,5"'),
        (result(events=[7]), '"events[0]" is 7'),
        (result(run_at="01/02/2026"), '"run_at" is "01/02/2026"'),
        (result(run_at=20261225025147), '"run_at" is 20261225025147'),
        ('{"frames": ' + "9" * 5000 + "}", "thousands of digits"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_what_cannot_be_read_names_the_field_or_line(content, words):
    assert words in refusal(content)


def test_limits_are_refused_by_name():
    def nested(depth):
        return json.dumps(result())[:-1] + ', "deep": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"

    assert "deep" in read(nested(64)).unknown
    assert "limit of 64" in refusal(nested(65))
    assert "limit of 64" in refusal(nested(100_000))
    assert "limit of 64 MiB" in refusal(b" " * (MAX_BYTES + 1))
    assert "limit of 1,000,000" in refusal('{"frames":1,"passed":true,"events":[' + "{}," * 1_000_000 + "{}]}")
