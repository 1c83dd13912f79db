"""The combat rules on the sheets that a simulation does not play."""

from collections.abc import Iterator
from typing import Any

from fracas.engine.ability import Ability
from fracas.engine.fighter import STATUS_DEAD, Fighter
from fracas.engine.snapshot import CUSTOM_KEY_PREFIX
from fracas.formatting import DEFAULT_NOTE_TITLE, parse_combat_note_titles
from fracas.lab.results import UnplayedRule
from fracas.lab.simulator import FightSimulator
from fracas.rule_severity import estimate_rule_severity

# The documented keys of `left_out`, in display order.
ABILITY_CATEGORY, NOTE_CATEGORY, CONDITION_CATEGORY = CATEGORIES = (
    "abilities that are only words",
    "notes",
    "custom conditions",
)


def has_no_simulated_effect(ability: Ability) -> bool:
    has_effect = ability.is_attack or ability.damage or ability.has_riders or ability.teleport
    # A passive ability with no effect of its own changes other abilities.
    return not (has_effect or ability.action_id or ability.is_passive or ability.announcement)


def generate_unplayed_texts(fighter: Fighter) -> Iterator[tuple[str, str, str]]:
    """Yield the category, title and text of each rule. An untitled note has the title ""."""
    for line in fighter.note.splitlines():
        for title in parse_combat_note_titles(line):
            yield NOTE_CATEGORY, "" if title == DEFAULT_NOTE_TITLE else title, line
    for ability in (*fighter.attacks, *fighter.abilities):
        if has_no_simulated_effect(ability):
            yield ABILITY_CATEGORY, ability.name, f"{ability.name}: {ability.note}"
        elif ability.note:
            yield NOTE_CATEGORY, ability.name, ability.note
    for effect in (active_effect.effect for active_effect in fighter.effects):
        if effect.key.startswith(CUSTOM_KEY_PREFIX) and effect.damage_each_round is None:
            yield CONDITION_CATEGORY, effect.name, effect.name


def build_unplayed_rule_fields(simulators: list[FightSimulator]) -> dict[str, Any]:
    """Return the result fields `left_out`, `unplayed` and `complete`, over all `simulators`."""
    names_by_category: dict[str, dict[str, None]] = {category: {} for category in CATEGORIES}
    texts_by_rule: dict[UnplayedRule, set[str]] = {}
    for simulator in simulators:
        for fighter in simulator.initial_fight.fighters:
            if fighter.status >= STATUS_DEAD:
                continue
            for category, title, text in generate_unplayed_texts(fighter):
                owner = fighter.name if category == CONDITION_CATEGORY else fighter.creature_type
                name = f"{owner}'s {title}" if title else owner
                names_by_category[category][name] = None
                # The ability itself is played: only its note is not.
                is_note = category == NOTE_CATEGORY and not (
                    title and text.lstrip().startswith(title)
                )
                rule = UnplayedRule(
                    f"the note on {name}" if is_note else name,
                    is_foe=fighter.side != simulator.party_side,
                )
                texts_by_rule.setdefault(rule, set()).add(text)
    # A foe's rule ranks first: omitting it is what makes a deadly fight look safe.
    rules = sorted(
        texts_by_rule,
        key=lambda rule: (not rule.is_foe, -max(map(estimate_rule_severity, texts_by_rule[rule]))),
    )
    return {
        "left_out": {
            category: list(names) for category, names in names_by_category.items() if names
        },
        "unplayed": rules,
        "complete": not rules,
    }
