import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runbox_desktop.core.comparing.comparison import Comparison
from runbox_desktop.core.errors import Refusal
from runbox_desktop.presentation.numbers import amount, difference
from runbox_desktop.sources.table import changes_of
from tests.kit import jump, run_of


def events(*rows):
    return [dict(zip(("name", "frame", "x", "shell"), row, strict=False)) for row in rows]


DIED = events(("jump", 61, 301), ("death", 116), ("land", 120, 307.67))
SHELLS = events(("fire", 10, 30, 1), ("fire", 24, 40, 2), ("hit", 60, 200, 1), ("hit", 77, 220, 2))
VOLLEY = {"from": "fire", "to": "hit", "abortOn": "reload"}


def test_drift_is_held_against_the_claim():
    run = run_of(claims={"reach": 126.6})
    assert (run.measured, run.drift, run.drift_pct) == pytest.approx((138.67, 12.07, 9.534), abs=1e-3)


def test_a_jump_to_the_left_is_signed_and_its_drift_is_not():
    run = run_of(events=jump(-110), claims={"reach": 100})
    assert (run.measured, run.drift) == (-110, 10)


def test_a_missing_jump_is_remarked_on_only_where_one_is_expected():
    def remarks(**of_a):
        return changes_of(Comparison.of(run_of(**of_a), run_of("game/gap/2", events=[]))).remarks

    assert remarks(events=[]) == []
    assert remarks() == ["B is not measured: no jump event."]
    assert "A is not measured: no jump event." in remarks(events=[], claims={"reach": 100})
    assert "A is not measured: no fire event." in remarks(events=[], measure=VOLLEY)


def test_a_death_abandons_the_span():
    run = run_of(events=DIED, frames=200)
    assert (run.measured, run.why_unmeasured) == (None, "aborted by death at tick 116")
    assert run_of(events=DIED + events(("jump", 130, 310), ("land", 160, 440)), frames=200).measured == 130


def test_a_missing_coordinate_gives_no_value_and_no_other_span_stands_in():
    run = run_of(events=events(("jump", 1), ("land", 5, 9), ("jump", 7, 0), ("land", 9, 4)))
    assert (run.measured, run.why_unmeasured) == (None, "the span at ticks 1–5 lacks x")


def test_a_stated_zero_is_unset_when_the_run_gives_another_value():
    run = run_of(events=jump(7), measured=0, claimed=0.0, claims={"reach": 5})
    assert (run.measured, run.claimed, [each.code for each in run.warnings]) == (7, 5, ["zero-ignored"] * 2)
    alone = run_of(events=[], measured=0, claimed=0)
    assert (alone.measured, alone.claimed, alone.drift, alone.drift_pct, alone.warnings) == (0, 0, 0, None, ())


def test_other_stated_numbers_override_and_two_claims_are_a_warning():
    run = run_of(measured=3, claimed=4, claims={"reach": 5})
    assert (run.measured, run.claimed, [each.code for each in run.warnings]) == (3, 4, ["claims-differ"])
    assert run_of(claimed=5.0000001, claims={"reach": 5}).warnings == ()


def test_a_failed_check_is_not_read_as_its_opposite():
    run = run_of(label="x", passed=False, checks=[{"name": "survived", "ok": False}])
    assert run.why_unjudgeable.startswith("“x” did not pass the check “survived”")


def test_overlapping_spans_warn_unless_a_field_pairs_them():
    plain, paired = run_of(events=SHELLS, measure=VOLLEY), run_of(events=SHELLS, measure=VOLLEY | {"by": "Shell"})
    assert ([each.code for each in plain.warnings], paired.warnings) == (["spans-overlap"], ())
    assert [span[:3] for span in paired.measurement.spans] == [(10, 60, 170), (24, 77, 180)]


def test_an_abort_ends_its_own_span_or_all_of_them():
    def statuses(abort):
        run = run_of(events=SHELLS + events(abort), measure=VOLLEY | {"by": "shell"})
        return [span.status for span in run.measurement.spans]

    assert statuses(("reload", 30, 0, 1)) == ["aborted", "completed"]
    assert statuses(("reload", 30)) == ["aborted", "aborted"]


def test_any_field_can_be_the_axis():
    climb = [{"frame": 1, "name": "jump", "z": 2}, {"frame": 3, "name": "land", "z": "7.5"}]
    assert run_of(events=climb, measure={"axis": "z"}).measured == 5.5


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(["jump", "land", "death", "coin"]), st.integers(0, 30), st.integers(-99, 99)))
)
def test_measured_is_the_first_jump_that_lands_before_any_death(rows):
    ordered = sorted(rows, key=lambda row: row[1])
    expected = None
    for at, (name, _, x) in enumerate(ordered):
        ending = next((row for row in ordered[at + 1 :] if row[0] in ("land", "death")), None)
        if name == "jump" and ending and ending[0] == "land":
            expected = ending[2] - x
            break
    assert run_of(events=events(*rows)).measured == expected


def test_deltas_are_b_minus_a_and_come_from_events():
    a = run_of(events=jump(100), tuning={"g": 1, "same": 2, "flag": 1}, counts={"jump": 50})
    more = events(("note", 3), ("coin", 70))
    b = run_of(events=jump(126) + more, frames=120, tuning={"g": 3, "same": 2.0, "flag": True})
    comparison = Comparison.of(a, b)
    assert (comparison.measured.delta, comparison.claimed.delta, comparison.frames.delta) == (26, None, 8)
    assert {change.name: change.delta for change in comparison.events} == {"land": 0, "jump": 0, "coin": 1}
    assert [(change.name, change.delta) for change in comparison.tuning] == [("flag", None), ("g", 2)]
    assert comparison.first_divergence == 53


def test_first_divergence_is_the_earlier_tick_and_ignores_order_within_one():
    def divergence(a, b):
        return Comparison.of(run_of(events=a), run_of(events=b)).first_divergence

    both = events(("death", 5), ("respawn", 5))
    assert divergence(both, both[::-1]) is None
    assert divergence(jump(end=60), jump(end=50)) == 50
    assert divergence(jump(), jump()[:2]) == 53


def test_runs_of_different_scenarios_are_not_compared():
    with pytest.raises(Refusal, match="different input"):
        Comparison.of(run_of("game/gap/1"), run_of("game/wall/1"))


@pytest.mark.parametrize(
    ("value", "text"),
    [(None, "—"), (26.0, "+26.0"), (-176.15099, "−176.151"), (0.00004, "+4e-05"), (5e-14, "0.0"), (3, "+3")],
)
def test_a_number_is_rounded_once_and_never_to_a_false_zero(value, text):
    assert amount(value, signed=True) == text


def test_single_precision_noise_is_not_shown_as_a_difference():
    shown = [difference(*each) for each in ((3e-5, 84.375), (3e-5, 0.002), (0.002, 9000.0), (0.0, 1.0))]
    assert shown == ["≈ 0", "+3e-05", "+0.002", "0.0"]
