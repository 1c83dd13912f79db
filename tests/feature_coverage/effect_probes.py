"""Probes that record which abilities of a fighter change a fight's state or a roll."""

from functools import cache
from operator import attrgetter

from fracas.engine.ability import UNLIMITED_TARGETS
from fracas.engine.formula import Formula
from fracas.engine.introspection import get_state_attributes
from fracas.engine.operation import Operation

# These change even when an ability misses or does nothing.
BOOKKEEPING_ATTRIBUTES = frozenset(
    {
        *("ability_usages", "attack_advantage", "concentration_ability", "has_acted"),
        *("last_attacker_id", "melee_opponent_id", "target_square", "tested_damage_types"),
        *("turn_attack_count", "extra_damage_dealt"),
    }
)
get_event_state = attrgetter("amount", "face", "outcome", "is_cancelled", "recipient")


@cache
def create_state_getter(fighter_class):
    names = get_state_attributes(fighter_class).values()
    return attrgetter(*(name for name in names if name not in BOOKKEEPING_ATTRIBUTES))


def capture_state(context):
    fighters, event = context.fight.rules.fighters, context.event
    fighter_states = list(map(create_state_getter(type(context.user)), fighters))
    fighter_states += [
        active_effect.zone_squares for fighter in fighters for active_effect in fighter.effects
    ]
    # A granted Defend changes only the pending hit.
    return fighter_states, event and get_event_state(event), getattr(event, "defend_armor", 0)


class StartProbe(Formula):
    """Replaces `target_limit`, which is evaluated after the payment and before the resolution."""

    def __init__(self, target_limit):
        super().__init__()
        self.target_limit = target_limit
        self.context = self.state = None

    def evaluate(self, context):
        self.context, self.state = context, capture_state(context)
        return self.target_limit.evaluate(context) if self.target_limit else UNLIMITED_TARGETS


class EndProbe(Operation):
    """Removes `labels` from `pending_labels` once `ability` has changed the state or its event."""

    def __init__(self, ability, labels, pending_labels):
        self.labels, self.pending_labels = labels, pending_labels
        self.start_probe = ability.target_limit = StartProbe(ability.target_limit)
        self.final_operations = ability.final_operations
        ability.final_operations += (self,)
        ability.uses_context = True

    def apply(self, context, ability, target):
        start_probe = self.start_probe
        if start_probe.context is context:
            has_effect = capture_state(context) != start_probe.state
        else:
            has_effect = ability.is_attack_addon and context.rolled_damage > 0
        if has_effect:
            self.pending_labels.difference_update(self.labels)
            ability.target_limit = start_probe.target_limit
            ability.final_operations = self.final_operations


class PassiveEffectProbe(Formula):
    """Removes `label` from `pending_labels` once a rule consults `effect` and it applies."""

    def __init__(self, effect, label, pending_labels):
        super().__init__()
        self.effect, self.predicate = effect, effect.predicate
        self.label, self.pending_labels = label, pending_labels
        effect.predicate = self

    def evaluate(self, context):
        result = self.predicate.evaluate(context) if self.predicate else 1
        if result and not context.is_estimate:
            self.pending_labels.discard(self.label)
            self.effect.predicate = self.predicate
        return result


def list_variants(ability):
    variants = (ability, *ability.variants.values(), *ability.trigger_variants.values())
    return list(dict.fromkeys(variants))


def list_granted_abilities(ability):
    """Return the abilities that the effects and zones of `ability` give to their bearers."""
    granted_abilities = []
    for step in ability.list_nested_abilities():
        effects = [*step.effects, *(active.effect for active in step.temporary_effects)]
        if step.zone_effect is not None:
            effects += step.zone_effect.zone_operation.occupant_effects
        for effect in effects:
            granted_abilities += effect.attacks + effect.abilities
    return granted_abilities
