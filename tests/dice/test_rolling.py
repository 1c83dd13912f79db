"""Tests of rolling with fixed faces: totals, traces, critical hits and risk dice."""

import pytest

from fracas.dice.expression import step_down_risk_die
from fracas.dice.notation import parse_dice
from fracas.dice.roller import FaceSource, Roller


class FixedFaceSource(FaceSource):
    def __init__(self, faces):
        self.remaining_faces = list(faces)

    def get_next_face(self, sides):
        assert 1 <= self.remaining_faces[0] <= sides
        return self.remaining_faces.pop(0)


def roll_with_faces(text, faces, is_doubled=False):
    """Return the total and trace. Traced and untraced rolls must agree and use all `faces`."""
    untraced_source, traced_source = FixedFaceSource(faces), FixedFaceSource(faces)
    expression = parse_dice(text)
    total, trace = expression.roll_with_text(Roller(face_source=traced_source), is_doubled)
    assert expression.roll_total(Roller(face_source=untraced_source), is_doubled) == total
    assert untraced_source.remaining_faces == traced_source.remaining_faces == []
    return total, trace


@pytest.mark.parametrize(
    ("text", "faces", "expected_total", "expected_trace"),
    [
        ("7", [], 7, "7"),
        ("2d6+2", [3, 5], 10, "2d6 [3, 5] + 2"),
        ("1d8[fire]-1d4", [8, 3], 5, "1d8 [8] [fire] - 1d4 [3]"),
        ("d%", [100], 100, "d% [100]"),
        ("3dF", [1, 2, 3], 0, "3dF [-1, 0, 1]"),
        ("2dc", [1, 2], 1, "2dc [0, 1]"),
        ("4d6kh3", [2, 6, 1, 5], 13, "4d6kh3 [2, 6, 1 dropped, 5]"),
        ("3d6dl1dh1", [6, 1, 4], 4, "3d6dl1dh1 [6 dropped, 1 dropped, 4]"),
        ("3d6k>3", [3, 4, 6], 10, "3d6k>3 [3 dropped, 4, 6]"),
        ("2d6p1", [1, 4], 4, "2d6p1 [1 dropped, 4]"),
        ("2d6ro<=2", [1, 5, 2], 7, "2d6ro<=2 [1 rerolled, 2, 5]"),
        ("2d6ro1ro2", [2, 1, 1, 4], 5, "2d6ro1ro2 [2 rerolled, 1, 1 rerolled, 4]"),
        ("2d6rr1", [1, 5, 1, 3], 8, "2d6rr1 [1 rerolled, 1 rerolled, 3, 5]"),
        ("2d6!", [6, 2, 6, 1], 15, "2d6! [6!, 6!, 1, 2]"),
        ("1d6!>5", [5, 4], 9, "1d6!>5 [5!, 4]"),
        ("1d6x>5", [5], 5, "1d6x>5 [5]"),
        ("2d6!kh1", [6, 2, 3], 6, "2d6!kh1 [6!, 3 dropped, 2 dropped]"),
        ("2d6!!kh1", [6, 2, 3], 9, "2d6!!kh1 [6!+3->9, 2 dropped]"),
        ("1d6!p", [6, 6, 1], 11, "1d6!p [6!, 6!->5, 1->0]"),
        ("1d6xo", [6, 6], 12, "1d6xo [6!, 6]"),
        ("2d6ra6", [6, 6, 6], 18, "2d6ra6 [6!, 6, 6]"),
        ("1d6ro1e6", [6, 1], 7, "1d6ro1e6 [6!, 1]"),
        ("1d6!ro1", [6, 1, 2], 8, "1d6!ro1 [6!, 1 rerolled, 2]"),
        ("1d6!!ro1", [6, 1, 2], 8, "1d6!!ro1 [6!+(1 rerolled)+2->8]"),
        ("2d6min2max5", [1, 6], 7, "2d6min2max5 [1->2, 6->5]"),
        ("3d6>3f1", [3, 1, 2], 0, "3d6>3f1 [3 success, 1 failure, 2]"),
        ("{2d20+5}>21", [16, 15], 1, "{2d20 [16->21 success, 15->20]}>21"),
        ("{2d4,1d8}kh1", [3, 3, 5], 6, "{2d4 [3, 3], 1d8 [5] dropped}kh1"),
        ("{1d4+1d8}kh1", [3, 5], 5, "{1d4 [3 dropped] + 1d8 [5]}kh1"),
        ("(1d20+5)>=15", [10], 1, "(1d20 [10] + 5 success)>=15"),
        ("1d20+1 adv", [4, 9], 10, "2d20kh1 [4 dropped, 9] + 1"),
        ("2+3*1d4", [2], 8, "2 + 3 * 1d4 [2]"),
        ("-1d6//2", [3], -2, "-1d6 [3] // 2"),
        ("floor(1d6/2)", [5], 2, "floor(1d6 [5] / 2)"),
        ("ceil(1d6/4)", [5], 2, "ceil(1d6 [5] / 4)"),
        ("round(1d6/2)", [5], 3, "round(1d6 [5] / 2)"),
        ("abs(1d6-4)", [1], 3, "abs(1d6 [1] - 4)"),
        ("1d6%4", [6], 2, "1d6 [6] % 4"),
        ("2d6ms<10", [3, 4], 3, "(10 - 2d6 [3, 4])"),
    ],
)
def test_fixed_faces_produce_expected_total_and_trace(text, faces, expected_total, expected_trace):
    assert roll_with_faces(text, faces) == (expected_total, expected_trace)


@pytest.mark.parametrize(
    ("text", "faces", "expected_total"),
    [
        ("2d6+3", [1, 2, 3, 4], 13),
        ("1d8+1d4+1", [8, 7, 4, 3], 23),
        ("2d6kh1", [1, 2, 6, 5], 8),
        ("(1d4+1)*2", [3, 4], 16),
        ("{1d4+1d6}kh1", [1, 2, 4, 3], 6),
        ("5", [], 5),
    ],
)
def test_critical_rolls_pools_twice_and_constants_once(text, faces, expected_total):
    assert roll_with_faces(text, faces, is_doubled=True)[0] == expected_total


def test_repeated_explosion_terminates_within_bounds():
    class MaxFaceSource(FaceSource):
        def get_next_face(self, sides):
            return sides

    expression = parse_dice("2d6!")
    assert 500 < expression.roll_total(Roller(face_source=MaxFaceSource())) <= expression.max_total


@pytest.mark.parametrize(
    ("text", "constant", "pools", "is_plain_sum", "has_dice", "risk_die_sides"),
    [
        ("-2", -2, (), True, False, 0),
        ("0d6", 0, (), True, False, 0),
        ("1d8+2-1", 1, ((1, 8),), True, True, 0),
        ("2d6[fire] + 2*3 + d4", 6, ((2, 6), (1, 4)), True, True, 0),
        ("1d8-1d4+1", 1, (), False, True, 0),
        ("4d6kh3+2", 2, (), False, True, 0),
        ("(1d8+4)*2", 0, (), False, True, 0),
        ("4dF", 0, (), False, True, 0),
        ("Δ8", 0, ((1, 8),), True, True, 8),
        ("∆12", 0, ((1, 12),), True, True, 12),
        ("dR4", 0, ((1, 4),), True, True, 4),
        ("1dr6", 0, ((1, 6),), True, True, 6),
        ("Δ8+1", 1, ((1, 8),), True, True, 0),
    ],
)
def test_expression_exposes_constant_pools_and_flags(
    text, constant, pools, is_plain_sum, has_dice, risk_die_sides
):
    expression = parse_dice(f" {text} ")
    assert (expression.text, expression.constant, expression.pools) == (text, constant, pools)
    assert (expression.is_plain_sum, expression.has_dice) == (is_plain_sum, has_dice)
    assert expression.risk_die_sides == risk_die_sides


def test_risk_die_steps_down_on_one_to_three():
    assert [step_down_risk_die(sides, 3) for sides in (12, 10, 8, 6, 4)] == [10, 8, 6, 4, 0]
    assert [step_down_risk_die(8, face) for face in (1, 2, 3, 4, 8)] == [6, 6, 6, 8, 8]
