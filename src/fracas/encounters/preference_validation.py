"""Validates the names in a sheet's `goes_for`, `prefers` and `never_uses`."""

from collections.abc import Iterator

from fracas.contract.game import Game
from fracas.engine.ability import Ability
from fracas.engine.fighter import Fighter
from fracas.engine.introspection import resolve_attribute_name
from fracas.errors import format_suggestion
from fracas.sheets.ability_index import iter_reachable_abilities
from fracas.sheets.vocabulary import SheetVocabulary
from fracas.tactics.bots import list_obtainable_abilities
from fracas.tactics.presets import TARGET_RULES


def iter_tactics_name_errors(
    creature: Fighter, game: Game, vocabulary: SheetVocabulary
) -> Iterator[str]:
    """Yield an error for each unknown name in `goes_for`, `prefers` and `never_uses`."""
    if not (creature.goes_for or creature.prefers or creature.never_uses):
        return
    labels = [name.lower() for name in vocabulary.names]
    creature_types = [name.rstrip("0123456789").rstrip() for name in labels]
    abilities = list_obtainable_abilities(creature)
    ability_names = [ability.name.lower() for ability in abilities]
    option_labels = [
        label.lower()
        for ability in abilities
        for variant in ability.variants.values()
        for label in variant.option_labels
    ]
    step_names = [
        ability.name.lower() for ability in iter_reachable_abilities(abilities) if ability.is_step
    ]
    action_ids = [
        ability.action_id
        for ability in game.built_in_entries
        if isinstance(ability, Ability) and ability.action_id
    ]
    behavior_names = [*action_ids, *game.reaction_topics, *game.extra_bot_behaviors]
    for field, known_names, description in (
        ("goes_for", [*TARGET_RULES, *creature_types, *labels], "rule or creature"),
        ("prefers", ability_names, "attack or ability"),
        (
            "never_uses",
            [*ability_names, *option_labels, *step_names, *behavior_names],
            "ability or action",
        ),
    ):
        for name in getattr(creature, resolve_attribute_name(type(creature), field)):
            if name not in known_names:
                hint = format_suggestion(name, dict.fromkeys(known_names))
                yield f"{field}: unknown {description} '{name}'{hint}"
