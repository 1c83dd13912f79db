"""Death saves, healing and first aid after a simulated victory."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast

from fracas.engine.ability import Ability
from fracas.engine.aftermath import AftermathResolver, is_down
from fracas.engine.fighter import STATUS_FALLEN, Fighter
from fracas.engine.limits import refresh_round_limits
from fracas.rules.passes.actions import resolve_built_in_action
from fracas.rules.passes.combatant import PassesAbility, PassesCombatant
from fracas.rules.passes.dying import roll_death_save
from fracas.rules.passes.spells import find_spell_violation, pay_spell_cost

if TYPE_CHECKING:
    from fracas.rules.passes.game import Passes

# Five death saves always end in three successes or three failures.
MAX_DEATH_SAVE_COUNT: Final = 5


def is_dying(fighter: PassesCombatant) -> bool:
    return fighter.status == STATUS_FALLEN and not fighter.is_stable


def get_urgency(casualty: PassesCombatant) -> int:
    return 1 + casualty.death_save_failure_count if is_dying(casualty) else 0


class PassesAftermathResolver(AftermathResolver):
    def resolve_casualties(self, members: list[Fighter]) -> None:
        """Finish the current pass, then run one turn each per round until all saves are over."""
        game = cast("Passes", self.fight.rules)
        allies = [game.fighters[member.id] for member in members]
        allies.sort(key=lambda ally: -ally.initiative)
        for fighter in list(game.turn_order)[game.turn_index :]:
            if fighter.side == self.side:
                self.run_turn(game, fighter, allies)
        for _ in range(MAX_DEATH_SAVE_COUNT):
            for ally in allies:
                # `fight.round` does not advance, since it is the reported length of the fight.
                ally.last_death_save_round = -1
                ally.spells_cast_this_round = ()
                refresh_round_limits(ally)
                self.run_turn(game, ally, allies)

    def run_turn(self, game: Passes, actor: PassesCombatant, allies: list[PassesCombatant]) -> None:
        if is_dying(actor):
            roll_death_save(game, actor)
        casualty: PassesCombatant | None = None
        for ally in allies:
            if is_down(ally) and (casualty is None or get_urgency(ally) > get_urgency(casualty)):
                casualty = ally
        if casualty is None or not actor.can_act():
            return
        if not self.try_healing(actor, casualty) and is_dying(casualty):
            resolve_built_in_action(game, actor, "stabilise", casualty.alone)

    def try_paying_game_cost(self, healer: Fighter, ability: Ability) -> bool:
        caster, spell = cast(PassesCombatant, healer), cast(PassesAbility, ability)
        if spell.casting_round_count or (spell.is_spell and find_spell_violation(caster, spell)):
            return False
        if spell.is_spell:
            pay_spell_cost(caster, spell)
        return True
