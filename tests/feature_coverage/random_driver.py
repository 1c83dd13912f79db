"""A seeded driver that plays legal uses in random states, and favors the abilities not yet seen."""

import random

from fracas.dice.roller import FaceSource, Roller
from fracas.engine.ability import TARGET_ALLY, TARGET_ENEMY, TARGET_SELF
from fracas.engine.damage import heal, lose_hp
from fracas.engine.effect import Effect
from fracas.engine.effects import apply_effect, remove_effect
from fracas.engine.flight import fall_to_ground
from fracas.engine.free_movement import FreeMove
from fracas.engine.movement import move_away_without_grid
from fracas.engine.movement_events import MODE_WALK
from fracas.engine.pools import DeclaredPool, fill_pool
from fracas.engine.questions import NO, AnswerProvider
from fracas.engine.roster import initialize_fight, start_combat
from fracas.engine.using import use_ability
from fracas.engine.violations import find_target_violation, find_use_violation

STEPS_PER_FIGHT = 60
CANDIDATES_PER_STEP = 6
SPREAD_SQUARES = ((0, 0), (3, 0), (7, 1), (0, 3), (4, 2), (3, 5), (7, 5))
ROLLED_STATS = {
    "nimble": ("str", "dex", "int", "wil", "stealth", "examination", "perception", "might"),
    "passes": ("str", "dex", "con", "int", "wis", "cha"),
}
CREATURE_TAGS = ("undead", "fiend", "beast", "person", "humanoid", "plant", "metal", "noncombatant")
CONDITIONS = (
    *("blinded", "charmed", "deafened", "frightened", "grappled", "invisible", "paralyzed"),
    *("poisoned", "prone", "restrained", "smoldering", "charged", "hiding", "petrified"),
)


def is_commanded(ability):
    return not (ability.when or ability.is_passive or ability.is_modifier)


class ExtremeFaceSource(FaceSource):
    """Rolls the lowest and the highest face more often, so that misses and crits are common."""

    def __init__(self, generator):
        super().__init__()
        self.generator = generator

    def get_next_face(self, sides):
        sample = self.generator.random()
        return 1 if sample < 0.15 else sides if sample < 0.35 else int(sample * 1e6) % sides + 1


class RandomAnswerProvider(AnswerProvider):
    """Accepts each question with `acceptance_rate`, and favors the pending choices."""

    def __init__(self, generator, is_pending):
        self.generator, self.is_pending, self.acceptance_rate = generator, is_pending, 1

    def answer_questions(self, questions):
        question = self.generator.choice(questions)
        options = [option for option in question.options if option != NO]
        if self.generator.random() < 0.7:
            pairs = zip(options, question.choices, strict=False)
            options = [option for option, choice in pairs if self.is_pending(choice)] or options
        is_declined = NO in question.options and self.generator.random() > self.acceptance_rate
        question.answer = NO if is_declined or not options else self.generator.choice(options)
        return question


class RandomDriver:
    """Plays `encounter`, whose first fighter is the hero under test and whose second is an ally.

    `labels_by_ability` holds the labels that the use of each ability can lead to.
    """

    def __init__(self, encounter, labels_by_ability, pending_labels):
        self.labels_by_ability, self.pending_labels = labels_by_ability, pending_labels
        self.generator = random.Random(0)
        self.rests, self.focused_abilities = list(encounter.game.rests), []
        self.rules_id = encounter.data["rules"]
        self.fight = fight = encounter.create_fight()
        self.board, self.fighter_count = fight.board, len(fight.fighters)
        self.hero = fight.rules.fighters[0]
        fight.roller = Roller(0, ExtremeFaceSource(self.generator))
        fight.answerer = RandomAnswerProvider(self.generator, self.is_pending)
        keys = (f"rule/{name}" for name in CONDITIONS)
        self.conditions = [fight.registry[key] for key in keys if key in fight.registry]
        curse = Effect("cursed")
        curse.group = "curse"
        self.conditions.append(curse)

    def run_fight(self, seed):
        fight, generator = self.fight, self.generator
        generator.seed(seed)
        self.start_fight()
        self.select_focused_abilities()
        commands = (
            *[self.use_random_ability] * 7,
            *(self.end_turn, self.end_turn, self.move_fighter, self.roll_check),
            *(self.randomize_health, self.randomize_condition, self.roll_banked_die),
        )
        for _ in range(STEPS_PER_FIGHT):
            acting_fighters = fight.rules.acting()
            if fight.over or not (acting_fighters and self.hero.is_in_fight()):
                break
            actor = generator.choice(acting_fighters)
            fight.rules.claim_turn(actor)
            is_skipped = actor not in (self.hero, *self.list_favored_fighters())
            is_skipped &= generator.random() < 0.2
            (self.end_turn if is_skipped else generator.choice(commands))(actor)
            fight.rules.advance_turn_if_done()
            self.finish_pending_ability()
        if self.hero.is_in_fight():
            generator.choice(self.rests).apply(fight.rules, self.hero)

    def select_focused_abilities(self):
        """Favor a few abilities for one fight, so that their effects last and combine."""
        abilities = list(filter(is_commanded, self.hero.attacks + self.hero.abilities))
        pending_abilities = list(filter(self.is_pending, abilities))
        self.focused_abilities = [
            *self.generator.sample(abilities, min(len(abilities), 2)),
            *self.generator.sample(pending_abilities, min(len(pending_abilities), 1)) * 3,
        ]

    def finish_pending_ability(self):
        rules = self.fight.rules
        while self.rules_id == "passes" and rules.has_pending_ability(self.hero):
            if self.fight.over or not self.hero.can_act():
                return
            rules.end_turn(rules.acting()[0])

    def start_fight(self):
        fight, generator = self.fight, self.generator
        fight.truncate_fighters(self.fighter_count)
        fight.uses_grid = generator.random() < 0.6
        fight.board = self.board if fight.uses_grid else None
        fight.answerer.acceptance_rate = generator.choice((0.3, 0.7, 1))
        initialize_fight(fight)
        for fighter in fight.rules.fighters[1:]:
            fighter.tags = tuple(tag for tag in CREATURE_TAGS if generator.random() < 0.3)
            if self.rules_id == "passes":
                fighter.modifiers = {**fighter.modifiers, "int": generator.choice((-4, 0))}
                fighter.ac = generator.choice((10, 12, 16))
            elif not fighter.is_hero:
                fighter.armor = generator.randrange(3)
        if generator.random() < 0.4:
            fighters = fight.rules.fighters
            for fighter, square in zip(fighters, generator.sample(SPREAD_SQUARES, 5), strict=True):
                fighter.x, fighter.y = square
        runt = fight.fighters[self.fighter_count - 1]
        runt.hp = runt.max_hp = generator.choice((10, self.hero.max_hp - 1))
        self.hero.mana = generator.choice((0, self.hero.max_mana))
        self.randomize_pools(self.hero)
        start_combat(fight)

    def select_fighter(self):
        fighters = [fighter for fighter in self.fight.rules.fighters if fighter.is_in_fight()]
        return self.generator.choice([self.hero, *self.list_favored_fighters() * 3, *fighters])

    def list_favored_fighters(self):
        """Return the fighters whose effects grant a pending ability, or else the hero."""
        return [
            fighter
            for fighter in self.fight.rules.fighters
            if fighter.is_in_fight()
            for active_effect in fighter.effects
            if any(map(self.is_pending, active_effect.effect.abilities))
        ] or [self.hero]

    def roll_banked_die(self, actor):
        for definition in self.hero.pool_definitions:
            if definition.die_sides and self.generator.random() < 0.7:
                pool = DeclaredPool(definition.name)
                pool.set_count(self.fight, self.hero, 0)
                fill_pool(self.fight, self.hero, pool, 1, definition.max_count)

    def refill_resources(self, user):
        user.ability_usages, user.mana = (), user.max_mana
        if self.rules_id == "nimble":
            user.actions = 5
        else:
            user.slots, user.spells_cast_this_round = user.max_slots, ()
            user.action_count, user.has_bonus_action, user.has_reaction = 1, True, True
        self.randomize_pools(user)

    def randomize_pools(self, user):
        for definition in user.pool_definitions:
            if not definition.is_hidden and self.generator.random() < 0.3:
                count = self.generator.choice((0, definition.max_count, definition.max_count))
                DeclaredPool(definition.name).set_count(self.fight, user, count)

    def is_pending(self, ability):
        return not self.pending_labels.isdisjoint(self.labels_by_ability.get(ability, ()))

    def iter_candidates(self, user):
        """Yield random commanded abilities of `user`: often the pending ones first."""
        generator = self.generator
        weapons = user.list_weapons()
        abilities = list(filter(is_commanded, weapons + user.list_abilities()))
        own_abilities = {*user.attacks, *user.abilities}
        granted_abilities = [ability for ability in abilities if ability not in own_abilities]
        focused_abilities = self.focused_abilities if user is self.hero else []
        if generator.random() < 0.4:
            pending_abilities = list(filter(self.is_pending, abilities))
            generator.shuffle(pending_abilities)
            for ability in pending_abilities:
                variants = (ability, *ability.variants.values())
                yield generator.choice(list(filter(self.is_pending, variants)))
        class_abilities = [ability for ability in abilities if not ability.is_spell]
        actions = [
            action
            for action in self.fight.rules.list_grantable_actions(user)
            if not action.is_reaction and action.action_id in ("hide", "assess", "grapple")
        ]
        groups = (weapons, granted_abilities, focused_abilities, class_abilities) * 3
        groups += (actions, abilities) if user is self.hero else (abilities,) * 3
        for _ in range(CANDIDATES_PER_STEP):
            if group := generator.choice(groups):
                ability = generator.choice(group)
                variants = (ability, *ability.variants.values())
                yield generator.choice((ability, generator.choice(variants)))

    def select_targets(self, user, ability):
        if ability.target_type == TARGET_SELF or (ability.action_id and not ability.is_harmful):
            return user.alone
        targets = [
            target
            for target in self.fight.rules.fighters
            if ability.target_type != (TARGET_ENEMY if target.side == user.side else TARGET_ALLY)
            and not (target is user and ability.is_harmful)
            and find_target_violation(self.fight, user, ability, target) is None
        ]
        self.generator.shuffle(targets)
        if self.generator.random() < 0.5:
            favored_fighters = self.list_favored_fighters()
            targets.sort(key=lambda target: target not in favored_fighters)
        return tuple(targets[: ability.max_target_count])

    def use_random_ability(self, actor):
        # Out of turn, the hero can use only its commanded reactions.
        for user in (self.hero, actor) if self.generator.random() < 0.3 else (actor,):
            self.refill_resources(user)
            keeps_concentration = self.is_pending(user.concentration_ability)
            keeps_concentration &= self.generator.random() < 0.9
            for ability in self.iter_candidates(user):
                if ability.concentration and keeps_concentration:
                    continue
                if find_use_violation(self.fight, user, ability) is None and (
                    targets := self.select_targets(user, ability)
                ):
                    use_ability(self.fight, user, ability, targets)
                    return

    def end_turn(self, actor):
        if actor is not self.hero or self.generator.random() < 0.6:
            self.fight.rules.end_turn(actor)

    def move_fighter(self, actor):
        fight = self.fight
        if not fight.movement_rules.can_move(actor):
            return
        if not fight.uses_grid:
            move_away_without_grid(fight, actor, fight.list_enemies(actor))
            return
        if self.generator.random() < 0.1:
            for fighter in fight.list_allies(actor):
                fighter.height = 2
                fall_to_ground(fight, fighter)
            return
        move = FreeMove(fight, actor, 5 * fight.movement_rules.square_size, MODE_WALK)
        if squares := move.list_destinations():
            move.set_default_range()
            is_random = self.generator.random() < 0.4
            square = (
                self.generator.choice(squares) if is_random else move.select_best_square(squares)
            )
            move.move_to_square(square)

    def roll_check(self, actor):
        fighter, stat = self.select_fighter(), self.generator.choice(ROLLED_STATS[self.rules_id])
        self.fight.rules.check(fighter, stat, 12)

    def randomize_health(self, actor):
        fighter, generator = self.select_fighter(), self.generator
        if self.rules_id == "nimble" and fighter.is_hero:
            fighter.wounds = generator.choice((0, 1, 3, fighter.max_wounds - 1))
        fighter.temp_hp = min(fighter.temp_hp, 1)
        hp = generator.choice((1, 1, fighter.max_hp // 2, fighter.max_hp))
        if fighter.is_hero and generator.random() < 0.25:
            hp = 0
        if hp > fighter.hp:
            heal(self.fight, fighter, hp - fighter.hp)
        elif hp < fighter.hp:
            lose_hp(self.fight, fighter, fighter.hp - hp)

    def randomize_condition(self, actor):
        """Replace the conditions of a random fighter by a random one."""
        fighter = self.select_fighter()
        for active_effect in fighter.effects:
            if active_effect.effect in self.conditions:
                remove_effect(self.fight, fighter, active_effect)
        source = self.generator.choice(self.fight.list_enemies(fighter) or (None,))
        apply_effect(self.fight, fighter, self.generator.choice(self.conditions), source)
