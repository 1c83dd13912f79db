"""Ad hoc abilities and effects, created during play. A registry key holds the full definition."""

import json
from typing import Any

from fracas.engine.ability import Ability
from fracas.engine.effect import Effect
from fracas.engine.fight import Fight

AD_HOC_KEY_PREFIX = "made/"


def build_ad_hoc_key(definition: dict[str, Any]) -> str:
    return AD_HOC_KEY_PREFIX + json.dumps(definition, sort_keys=True, separators=(",", ":"))


def get_ad_hoc_ability(fight: Fight, **definition: Any) -> Ability:
    """Return the ability that `definition` describes. The registry builds it on demand."""
    ability = fight.registry[build_ad_hoc_key(definition)]
    assert isinstance(ability, Ability)
    return ability


def get_ad_hoc_effect(fight: Fight, effect_record: dict[str, Any]) -> Effect:
    """Return the effect that `effect_record` describes. The registry builds it on demand."""
    effect = fight.registry[build_ad_hoc_key({"effect": effect_record})]
    assert isinstance(effect, Effect)
    return effect
