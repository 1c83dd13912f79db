"""Applies parsed modifiers to a `DieSpec` and a `PoolScoring`, and rejects invalid combinations."""

from typing import Final

from fracas.dice.limits import EXPLOSION_CUTOFF_EXPONENT, MAX_REROLL_SIDES
from fracas.dice.modifier_parser import ModifierToken
from fracas.dice.modifiers import (
    EXPLODE_CHAIN,
    EXPLODE_COMPOUND,
    EXPLODE_ONCE,
    EXPLODE_ONE_DIE,
    EXPLODE_PENETRATE,
    UNBOUNDED,
    DieSpec,
    FaceSet,
    PoolScoring,
)
from fracas.errors import BadInput

_EXPLOSION_MODE_BY_KEYWORD: Final = {
    "!": EXPLODE_CHAIN,
    "x": EXPLODE_CHAIN,
    "e": EXPLODE_CHAIN,
    "!!": EXPLODE_COMPOUND,
    "!p": EXPLODE_PENETRATE,
    "xo": EXPLODE_ONCE,
    "ra": EXPLODE_ONE_DIE,
}
_RANK_SELECTOR_BY_KEYWORD: Final = {
    "k": "kh",
    "kh": "kh",
    "kl": "kl",
    "d": "dl",
    "dl": "dl",
    "pl": "dl",
    "dh": "dh",
    "ph": "dh",
}
_REROLL_KEYWORDS: Final = ("rr", "ro")
_CLAMP_KEYWORDS: Final = ("min", "mi", "max", "ma")
_SORT_KEYWORDS: Final = ("s", "sa", "sd")


def apply_modifiers(
    modifiers: list[ModifierToken], count: int, die_spec: DieSpec | None, scoring: PoolScoring
) -> None:
    """Configure `die_spec` and `scoring` in place. `die_spec` is None for a set's members."""
    for index, modifier in enumerate(modifiers):
        keyword = modifier.keyword
        if (
            keyword not in _REROLL_KEYWORDS
            and keyword not in _EXPLOSION_MODE_BY_KEYWORD
            and keyword not in _CLAMP_KEYWORDS
        ):
            _apply_scoring_modifier(modifier, die_spec, scoring)
            continue
        if die_spec is None:
            raise BadInput(f"'{modifier.text}' applies to dice, not to brackets")
        for earlier_modifier in modifiers[:index]:
            if _must_precede_modifier(modifier, earlier_modifier):
                raise BadInput(f"write '{modifier.text}' before '{earlier_modifier.text}'")
        if keyword in _CLAMP_KEYWORDS:
            _apply_clamp_modifier(modifier, die_spec)
        elif die_spec.sides > MAX_REROLL_SIDES:
            raise BadInput(
                f"dice with '{modifier.text}' can have at most {MAX_REROLL_SIDES:,} sides, "
                f"got {die_spec.sides}"
            )
        elif keyword in _REROLL_KEYWORDS:
            _apply_reroll_modifier(modifier, die_spec)
        else:
            _apply_explosion_modifier(modifier, die_spec)
    _validate_scoring(scoring, count, die_spec is not None and die_spec.explosion_faces is not None)
    if die_spec is not None:
        _limit_rerolls_and_explosions(die_spec)


def estimate_rolls_per_die(die_spec: DieSpec) -> int:
    """Estimate the mean number of rolls for one die, including rerolls and explosions."""
    roll_count: int = (
        die_spec.max_explosion_depth // EXPLOSION_CUTOFF_EXPONENT
        if die_spec.max_explosion_depth > 1
        else die_spec.max_explosion_depth + 1
    )
    if die_spec.reroll_faces is None:
        return roll_count
    sides: int = die_spec.sides
    if not die_spec.is_reroll_repeated:
        return roll_count * 2
    return roll_count * (sides // len(die_spec.compute_face_weights(is_extra_die=False)))


def _must_precede_modifier(modifier: ModifierToken, earlier_modifier: ModifierToken) -> bool:
    """Return whether dialects that apply modifiers in source order would give another result."""
    if modifier.keyword in _CLAMP_KEYWORDS:
        if earlier_modifier.keyword in _RANK_SELECTOR_BY_KEYWORD:
            # Clamping preserves order, so it commutes with keeping the highest or lowest dice.
            return earlier_modifier.operator != ""
        return (
            earlier_modifier.keyword not in _EXPLOSION_MODE_BY_KEYWORD
            and earlier_modifier.keyword not in _REROLL_KEYWORDS + _CLAMP_KEYWORDS + _SORT_KEYWORDS
        )
    if earlier_modifier.keyword in _EXPLOSION_MODE_BY_KEYWORD:
        return modifier.keyword in _REROLL_KEYWORDS and not earlier_modifier.keyword.startswith("!")
    return (
        earlier_modifier.keyword in _CLAMP_KEYWORDS
        or earlier_modifier.keyword in _RANK_SELECTOR_BY_KEYWORD
        or earlier_modifier.keyword == "p"
    )


def _resolve_trigger_faces(
    modifier: ModifierToken, die_spec: DieSpec, default_face: int, union_with: FaceSet | None
) -> FaceSet:
    if not modifier.has_number and modifier.keyword not in ("e", "ra"):
        return FaceSet(default_face, default_face, union_with=union_with)
    faces = modifier.build_face_set(union_with)
    if faces.high < die_spec.min_face or faces.low > die_spec.max_face:
        hint = f"; to multiply, write *{modifier.number}" if modifier.keyword == "x" else ""
        raise BadInput(f"'{modifier.text}' matches no face of the die{hint}")
    return faces


def _apply_reroll_modifier(modifier: ModifierToken, die_spec: DieSpec) -> None:
    is_repeated = modifier.keyword == "rr"
    if die_spec.reroll_faces is not None and die_spec.is_reroll_repeated != is_repeated:
        raise BadInput("'rr' and 'ro' cannot apply to the same dice")
    die_spec.reroll_faces = _resolve_trigger_faces(
        modifier, die_spec, die_spec.min_face, die_spec.reroll_faces
    )
    die_spec.is_reroll_repeated = is_repeated


def _apply_explosion_modifier(modifier: ModifierToken, die_spec: DieSpec) -> None:
    mode = _EXPLOSION_MODE_BY_KEYWORD[modifier.keyword]
    if die_spec.explosion_faces is not None and die_spec.explosion_mode != mode:
        raise BadInput(f"'{modifier.text}' conflicts with an earlier explosion modifier")
    die_spec.explosion_faces = _resolve_trigger_faces(
        modifier, die_spec, die_spec.max_face, die_spec.explosion_faces
    )
    die_spec.explosion_mode = mode
    die_spec.can_reroll_extra_dice = modifier.keyword.startswith("!")


def _apply_clamp_modifier(modifier: ModifierToken, die_spec: DieSpec) -> None:
    if modifier.operator:
        raise BadInput(f"'{modifier.keyword}' takes a plain number, as in {modifier.keyword}2")
    if modifier.keyword.startswith("mi"):
        die_spec.min_value = max(die_spec.min_value, modifier.require_number())
    else:
        die_spec.max_value = min(die_spec.max_value, modifier.require_number())
    if die_spec.min_value > die_spec.max_value:
        raise BadInput(f"min {die_spec.min_value} is greater than max {die_spec.max_value}")


def _apply_scoring_modifier(
    modifier: ModifierToken, die_spec: DieSpec | None, scoring: PoolScoring
) -> None:
    keyword = modifier.keyword
    if keyword == "k" and modifier.operator:
        scoring.keep_faces = modifier.build_face_set(scoring.keep_faces)
    elif keyword == "p":
        scoring.drop_faces = modifier.build_face_set(scoring.drop_faces)
    elif keyword == "ms":
        raise BadInput("'ms' must be the last modifier, and applies only to dice")
    elif keyword in _RANK_SELECTOR_BY_KEYWORD:
        if modifier.operator:
            raise BadInput(f"'{keyword}' takes a plain number, as in {keyword}1")
        scoring.rank_selectors.append(
            (_RANK_SELECTOR_BY_KEYWORD[keyword], modifier.number if modifier.has_number else 1)
        )
    elif keyword in ("f", "df"):
        if scoring.failure_faces is not None:
            raise BadInput(f"'{modifier.text}' is a second failure condition; use only one")
        scoring.failure_faces = _resolve_counted_faces(modifier, die_spec)
    elif keyword not in _SORT_KEYWORDS:
        if scoring.success_faces is not None:
            raise BadInput(f"'{modifier.text}' is a second success condition; use only one")
        scoring.success_faces = _resolve_counted_faces(modifier, die_spec)


def _resolve_counted_faces(modifier: ModifierToken, die_spec: DieSpec | None) -> FaceSet:
    if modifier.keyword in ("even", "odd"):
        low = -UNBOUNDED if modifier.keyword == "even" else 1 - UNBOUNDED
        return FaceSet(low, UNBOUNDED, step=2)
    if die_spec is None or modifier.has_number or modifier.keyword == "f":
        return modifier.build_face_set()
    face = die_spec.max_face if modifier.keyword == "cs" else die_spec.min_face
    return FaceSet(face, face)


def _validate_scoring(scoring: PoolScoring, count: int, can_explode: bool) -> None:
    keep_selectors = [
        selector for selector, _ in scoring.rank_selectors if selector.startswith("k")
    ]
    if len(keep_selectors) > 1 or (
        scoring.rank_selectors
        and (scoring.keep_faces is not None or scoring.drop_faces is not None)
    ):
        raise BadInput("dialects differ on keeping twice; keep once, or drop with dl and dh")
    start, stop = scoring.compute_keep_range(count)
    if (
        scoring.rank_selectors
        and count > 0
        and start == stop
        and (keep_selectors or not can_explode)
    ):
        raise BadInput(f"the keep and drop modifiers leave 0 of {count} dice")
    success_faces, failure_faces = scoring.success_faces, scoring.failure_faces
    if failure_faces is None:
        return
    if success_faces is None:
        raise BadInput("a failure condition needs a success condition, as in 5d10cs>=6df=1")
    for value in failure_faces.list_boundaries() + success_faces.list_boundaries():
        if success_faces.contains_value(value) and failure_faces.contains_value(value):
            raise BadInput(f"{value} would be both a success and a failure")


def _limit_rerolls_and_explosions(die_spec: DieSpec) -> None:
    """Reject infinite rerolls and explosions, and set `die_spec.max_explosion_depth`."""
    if die_spec.reroll_faces is not None and not die_spec.compute_face_weights(is_extra_die=False):
        raise BadInput("every face is rerolled, so the roll would never end")
    if die_spec.explosion_faces is None:
        return
    if die_spec.explosion_mode in (EXPLODE_ONCE, EXPLODE_ONE_DIE):
        die_spec.max_explosion_depth = 1
        return
    stopping_weight = total_weight = 0
    for face, weight in die_spec.compute_face_weights(is_extra_die=True).items():
        total_weight += weight
        stopping_weight += 0 if die_spec.is_exploding_face(face) else weight
    if stopping_weight == 0:
        raise BadInput("every face explodes, so the roll would never end")
    die_spec.max_explosion_depth = EXPLOSION_CUTOFF_EXPONENT * total_weight // stopping_weight + 1
