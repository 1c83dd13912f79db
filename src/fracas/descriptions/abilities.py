"""`AbilityDescriber`, which composes the sentences of an ability or a step."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile

from fracas.descriptions import costs, outcomes, positioning, targets
from fracas.descriptions.ability_filters import describe_filter
from fracas.descriptions.changes import describe_change, describe_option
from fracas.descriptions.formula_terms import (
    conjoin_formulas,
    get_constant,
    get_property_name,
    list_conjuncts,
    match_comparison,
    resolve_map_tests,
)
from fracas.descriptions.grammar import (
    IT,
    TARGET,
    Clause,
    Noun,
    join_clauses,
    join_parts,
    join_sentences,
)
from fracas.descriptions.narrator import Narrator
from fracas.descriptions.predicates import describe_predicates
from fracas.descriptions.quantities import describe_quantity
from fracas.descriptions.steps import describe_steps, iter_step_sentences
from fracas.descriptions.triggers import describe_trigger, get_subject_noun
from fracas.descriptions.unlisted_fields import (
    format_field_value,
    list_changed_fields,
    list_unlisted_field_texts,
)
from fracas.dice.expression import DiceExpression
from fracas.dice.notation import parse_dice
from fracas.engine import formula as nodes
from fracas.engine.effect import UNTIL_FIGHT_END
from fracas.engine.formula import Constant, Formula, Negation
from fracas.engine.variables import AbilityKeywordTest, StateTest
from fracas.sheets.ability import AbilitySheet
from fracas.sheets.ability_constants import PASSIVE_FIELDS
from fracas.sheets.fields import normalize_keyword
from fracas.sheets.formula_parser import iter_formula_nodes

DESCRIBED_ABILITY_FIELDS = frozenset(
    {
        *("name", "note", "text", "announce", "quiet", "tags", "options", "modifies", "change"),
        *("range", "reach", "area", "target", "targets", "pick", "around"),
        *("attack_roll", "damage", "type", "extra_damage", "save", "dc", "half"),
        *("heal", "temp_hp", "condition", "effect", "until", "ends_on", "during", "cures"),
        "ends_with",
        *("save_advantage_if", "save_disadvantage_if", "save_fails_if", "spares", "hp_budget"),
        *("includes_user", "ignores_obstacles", "recast", "reroll_dice"),
        *("move", "swap", "zone", "summoning", "commands", "dismiss"),
        *("push", "pull", "teleport", "summons"),
        *("grants_attack", "grants", "against", "ignores_limits", "compelled", "target_limit"),
        *("gain", "lose", "set", "maximize", "expires", "exceeds_max", "spend", "highest_first"),
        *("set_amount", "cancel", "redirect", "reroll", "set_die", "set_outcome"),
        *("on_hit", "on_miss", "one_of", "at_random", "do", "repeat"),
        *("spell", "upcast", "concentration", "mana", "uses", "recharge"),
        *("per_turn", "per_round", "per_encounter"),
        *("when", "who", "within", "optional", "only_with", "predicate", "requires", "if_target"),
    }
)
POOL_MAINTENANCE_FIELDS = frozenset(
    {"name", "quiet", "when", "who", "predicate", "requires", "target", "lose", "set", "do"}
)


def add_flat_bonus(dice: DiceExpression, bonus: int) -> str:
    """Return the text of `dice`, with `bonus` added to its constant."""
    if not bonus:
        return dice.text
    if not dice.has_dice:
        return str(dice.constant + bonus)
    dice_text, constant_text = dice.text, f"{dice.constant:+}"
    if dice_text.replace(" ", "").endswith(constant_text):
        dice_text = dice_text.rpartition(constant_text[0])[0].rstrip()
        bonus += dice.constant
    return f"{dice_text}{bonus:+}" if bonus else dice_text


def resolve_sheet_map_tests(sheet: AbilitySheet) -> AbilitySheet:
    """Return `sheet` with its tests as they are on a map, unless it is an ability for no map."""
    tests = {
        name: resolve_map_tests(test)
        for name in ("requires", "predicate", "if_target")
        if (test := getattr(sheet, name)) is not None
    }
    is_unusable = not sheet.is_step() and 0 in map(get_constant, tests.values())
    return sheet if is_unusable or not tests else sheet.model_copy(update=tests)


class AbilityDescriber:
    """Describes `sheet`, whose defaults are filled in. Sentences have no capital or full stop."""

    def __init__(
        self,
        narrator: Narrator,
        sheet: AbilitySheet,
        is_listed_as_attack: bool = False,
        default_side: str = "",
    ) -> None:
        if extra_rank_count := narrator.phrasebook.count_extra_ranks(sheet):
            sheet = sheet.create_upcast_sheet(extra_rank_count)
        sheet = resolve_sheet_map_tests(sheet)
        self.sheet, self.is_listed_as_attack = sheet, is_listed_as_attack
        self.is_attack = sheet.has_attack_roll(is_listed_as_attack)
        narrator = narrator.copy_with(ability_name=sheet.name)
        if sheet.when and not sheet.is_step():
            narrator = narrator.copy_with(event_names=sheet.when, subject=get_subject_noun(sheet))
            narrator = narrator.copy_with(target=narrator.get_noun("other"))
        if sheet.spend:
            narrator = narrator.copy_with(spent_pool=next(iter(sheet.spend)).name)
        self.outer_narrator = narrator
        self.conjuncts = list_conjuncts(sheet.requires, sheet.predicate, sheet.if_target)
        if sheet.only_with:
            self.conjuncts.append(AbilityKeywordTest(normalize_keyword(sheet.only_with)))
        self.keyword = sheet.get_target_keyword(self.is_attack)
        if default_side and sheet.target is None:
            self.keyword = default_side
        given_target = targets.find_given_target(narrator, sheet, self.keyword)
        self.is_selected = given_target is None
        # The target as it is first mentioned, and as it is mentioned after that.
        self.target = self.later_target = given_target or TARGET
        if given_target is None:
            self.target = targets.describe_selection(narrator, sheet, self.keyword, self.conjuncts)
            if self.target.is_plural or sheet.area:
                self.later_target = Noun("each target")
        is_on_user = self.keyword == "self"
        narrator = narrator.copy_with(step_target=self.later_target)
        self.narrator = narrator if is_on_user else narrator.copy_with(target=self.later_target)
        self.conjuncts = [test for test in self.conjuncts if not self.is_redundancy_test(test)]
        self.is_passive = (
            is_on_user
            and sheet.when == ("always",)
            and bool(sheet.effect)
            and not sheet.condition
            and sheet.list_written_field_names() <= PASSIVE_FIELDS
        )
        if self.is_passive:
            # The tests of a standing effect hold for each roll, as the effect's own do.
            effects = tuple(
                effect.model_copy(update={"predicate": conjoin_formulas([Constant(1), *tests])})
                for effect in sheet.effect
                for tests in [list_conjuncts(*self.conjuncts, effect.predicate)]
            )
            self.sheet, self.conjuncts = sheet.model_copy(update={"effect": effects}), []

    def is_redundancy_test(self, test: Formula) -> bool:
        """Return whether `test` only restates the trigger, or rules out a useless repetition."""
        sheet, duration = self.sheet, self.sheet.until
        if sheet.reroll_dice and any(
            getattr(node, "name", "") == "sides" for node in iter_formula_nodes(test)
        ):
            return True
        if sheet.when == ("down",) and (match := match_comparison(test, nodes.EQUAL)):
            is_subject = self.narrator.get_noun(getattr(match[0], "role", "self")) == self.target
            return is_subject and (get_property_name(match[0]), match[1]) == ("hp", 0)
        if match := match_comparison(test, nodes.LESS):
            is_temp_hp = get_property_name(match[0]) == "temp hp" and not sheet.effect
            return is_temp_hp and sheet.temp_hp is not None and sheet.temp_hp.text == str(match[1])
        state_test = test.operand if isinstance(test, Negation) else None
        return (
            isinstance(state_test, StateTest)
            and self.narrator.get_noun(state_test.role) == self.target
            and (duration is None or duration.until == UNTIL_FIGHT_END)
            and state_test.state
            in (normalize_keyword(effect.name or sheet.name) for effect in sheet.effect)
        )

    def describe_label(self) -> str:
        """Return the costs and limits, as in "2 actions, 3 mana, once per turn"."""
        phrasebook, sheet = self.narrator.phrasebook, self.sheet
        parts = [
            ""
            if sheet.is_step()
            else phrasebook.format_action_cost(sheet, not self.is_listed_as_attack),
            phrasebook.format_spell_rank(sheet),
            "" if sheet.when else costs.describe_payments(self.narrator, sheet),
            *costs.iter_limits(self.narrator, sheet),
        ]
        return ", ".join(filter(None, parts))

    def describe_damage(self) -> str:
        sheet, texts = self.sheet, []
        if sheet.damage is not None:
            dice = sheet.damage
            bonus = self.narrator.damage_bonuses.get(sheet.name, 0) if self.is_attack else 0
            if bonus:
                total = parse_dice(add_flat_bonus(dice, bonus))
                dice = DiceExpression(total.text, total.root, "", dice.variable_term)
            unit = join_parts("extra" * sheet.is_attack_addon(), sheet.type, "damage")
            texts.append(describe_quantity(self.narrator, dice, unit))
        texts += [
            describe_quantity(self.narrator, part.damage, join_parts(part.type, "damage"))
            for part in sheet.extra_damage
        ]
        return " plus ".join(texts)

    def list_remarks(self) -> list[str]:
        """Return the game's short remarks on the ability, such as "ignores armor"."""
        templates = self.narrator.phrasebook.ability_remarks
        return [
            templates[name].format(format_field_value(getattr(self.sheet, name)))
            for name in list_changed_fields(self.sheet)
            if name in templates
        ]

    def format_remarks(self) -> str:
        remarks = self.list_remarks()
        return f"({', '.join(remarks)})" if remarks else ""

    def list_rider_clauses(self, target: Noun) -> list[Clause]:
        narrator, sheet = self.narrator, self.sheet
        return [
            *outcomes.iter_instant_clauses(narrator, sheet, target),
            *outcomes.list_lasting_clauses(narrator, sheet, target),
        ]

    def describe_attack(self) -> str:
        narrator, sheet = self.narrator, self.sheet
        kind = "area" if sheet.area else "ranged" if sheet.range else "melee"
        is_plain_target = self.target.text == join_parts(
            "an enemy", targets.describe_location(narrator, sheet)
        )
        has_distance = is_plain_target and not sheet.area and not sheet.around
        parts = [
            f"{kind} attack" if has_distance else f"attack against {self.target.text}",
            *narrator.phrasebook.list_attack_details(sheet),
            targets.describe_range(narrator, sheet) if has_distance or not self.is_selected else "",
            self.describe_damage(),
        ]
        return ", ".join(filter(None, parts))

    def list_main_clauses(self) -> list[Clause]:
        """Return the clauses of the first sentence."""
        sheet, target = self.sheet, self.target
        if self.is_attack:
            attack = self.describe_attack()
            if not sheet.when:
                return [Clause(None, attack)]
            article = "an" if attack.startswith("a") else "a"
            return [Clause(self.narrator.user, f"makes {article} {attack}")]
        if check_clauses := self.narrator.phrasebook.list_check_clauses(
            self.narrator, sheet, target
        ):
            return check_clauses
        if sheet.save:
            save = self.narrator.phrasebook.format_save(sheet)
            return [Clause(target, f"makes {'an' if save[0] in 'AEIOU' else 'a'} {save}")]
        return [*self.list_unrolled_clauses(), *outcomes.iter_user_clauses(self.narrator, sheet)]

    def list_unrolled_clauses(self) -> list[Clause]:
        """Return what happens to the target of an ability that has no roll."""
        target, damage = self.target, self.describe_damage()
        if self.is_selected:
            target = Noun("the targets", is_plural=True) if target.is_plural else TARGET
        clauses = self.list_rider_clauses(target)
        if damage and self.sheet.is_attack_addon():
            clauses.insert(0, Clause(self.narrator.user, f"deals {damage}"))
        elif damage:
            clauses.insert(0, Clause(target, f"takes {damage}"))
        if not clauses or clauses[0].subject != target:
            return [
                self.insert_target_description(clause, target) for clause in clauses[:1]
            ] + clauses[1:]
        # Only the first mention says which creatures are meant.
        leading_clauses = list(takewhile(lambda clause: clause.subject == target, clauses))
        first_mentions = [Clause(self.target, clause.phrase) for clause in leading_clauses]
        return [*first_mentions, *clauses[len(leading_clauses) :]]

    def insert_target_description(self, clause: Clause, placeholder: Noun) -> Clause:
        """Return `clause` with the description of the target where it has `placeholder`."""
        subject = clause.subject
        if subject is not None and placeholder.text in subject.text:
            text = subject.text.replace(placeholder.text, self.target.text, 1)
            return Clause(Noun(text, subject.is_plural), clause.phrase)
        return Clause(subject, clause.phrase.replace(placeholder.text, self.target.text, 1))

    def iter_result_sentences(self) -> Iterator[str]:
        """Yield what follows from the attack roll or the save."""
        sheet, narrator, target = self.sheet, self.narrator, self.later_target
        if target.text == "each target":
            target = TARGET
        narrator = narrator.copy_with(step_target=target)
        narrator = narrator if self.keyword == "self" else narrator.copy_with(target=target)
        is_check = bool(narrator.phrasebook.list_check_clauses(narrator, sheet, target))
        has_roll = self.is_attack or bool(sheet.save) or is_check
        clauses = self.list_rider_clauses(target) if has_roll else []
        lead, miss_lead = "on a failure", "on a success"
        if self.is_attack and not sheet.half:
            lead, miss_lead = "on a hit", "on a miss"
        elif is_check:
            lead, miss_lead = miss_lead, lead
        if sheet.save and self.is_attack:
            save = narrator.phrasebook.format_save(sheet)
            lead = (
                f"on a hit, {target.text} {target.conjugate_phrase('makes')} a {save}; on a failure"
            )
            miss_lead = miss_lead if sheet.half else "on a miss or a successful save"
        elif has_roll and sheet.damage and not self.is_attack:
            damage = join_parts(self.describe_damage(), self.format_remarks() * bool(sheet.save))
            clauses.insert(0, Clause(target, f"takes {damage}"))
        steps = describe_steps(narrator, sheet.on_hit)
        if text := "; ".join(filter(None, [join_clauses(clauses), steps])):
            text = f"{lead}, {text}" if has_roll else text
            yield text.replace("on a hit, if it is a crit,", "on a crit,", ";" not in text)
        elif sheet.save and self.is_attack:
            yield lead.removesuffix("; on a failure")
        miss_texts = ["half damage"] * sheet.half + [describe_steps(narrator, sheet.on_miss)]
        if text := "; ".join(filter(None, miss_texts)):
            yield f"{miss_lead}, {text}"
        if has_roll:
            yield join_clauses(outcomes.iter_user_clauses(narrator, sheet))

    def iter_step_sentences(self, has_main_sentence: bool) -> Iterator[str]:
        sheet, narrator = self.sheet, self.narrator
        if not has_main_sentence and self.is_selected and not self.target.is_plural:
            narrator = narrator.copy_with(target=TARGET)
        return iter_step_sentences(narrator, sheet, has_main_sentence)

    def list_sentences(self) -> list[str]:
        sheet, narrator = self.sheet, self.narrator
        if sheet.text:
            return [] if sheet.text.casefold() == "none" else [sheet.text.rstrip(". \n")]
        if sheet.modifies is not None:
            abilities = describe_filter(narrator, sheet.modifies, is_plural=True)
            if not sheet.change:
                return [f"{'options' if len(sheet.options) > 1 else 'an option'} for {abilities}"]
            return [f"with {abilities}: {describe_change(narrator, sheet, sheet.change)}"]
        if any(get_constant(conjunct) == 0 for conjunct in self.conjuncts):
            return []
        if self.is_passive:
            return outcomes.list_passive_sentences(narrator, sheet)
        clauses = self.list_main_clauses()
        if clauses and (self.is_attack or not (sheet.save and sheet.damage)):
            clauses[0] = clauses[0].append_text(self.format_remarks())
        sequel = [
            *self.iter_result_sentences(),
            *outcomes.iter_effect_remarks(narrator, sheet, self.later_target),
            *positioning.iter_zone_sentences(narrator, sheet, is_area_known=bool(clauses)),
            *self.iter_step_sentences(has_main_sentence=bool(clauses)),
            outcomes.describe_temporary_effects(narrator, sheet, "for this use, "),
        ]
        sequel = list(filter(None, sequel))
        is_bare_zone = sheet.zone is not None and not (sheet.do or sheet.on_hit or sheet.one_of)
        if sequel and not clauses and self.is_selected:
            if sequel[0].startswith(f"{narrator.user.text} ") and TARGET.text in sequel[0]:
                sequel[0] = sequel[0].replace(TARGET.text, self.target.text, 1)
            elif sheet.affects_target() and not is_bare_zone:
                sequel[0] = f"choose {self.target.text}: {sequel[0]}"
        action = costs.describe_action(narrator, sheet, clauses, bool(sequel))
        if sequel and not clauses:
            separator = ", " if action.startswith("if ") else ": "
            action = separator.join(filter(None, [action, sequel.pop(0)]))
        sentences = [action, *sequel] if action else []
        if sentences and sheet.when:
            sentences[0] = self.add_preconditions(sentences[0])
        elif sentences and (condition := describe_predicates(narrator, self.conjuncts)):
            sentences.append(f"usable only if {condition}")
        return [*sentences, *self.iter_closing_sentences()]

    def add_preconditions(self, sentence: str) -> str:
        sheet, conjuncts = self.sheet, list(self.conjuncts)
        is_triggered = bool(sheet.when) and not sheet.is_step()
        trigger = describe_trigger(self.narrator, sheet, conjuncts) if is_triggered else ""
        if sheet.repeat and (
            repetition := outcomes.describe_repetition(self.narrator, sheet.repeat)
        ):
            sentence = f"{repetition}, {sentence}"
        narrator = self.outer_narrator if self.is_selected else self.narrator
        condition = describe_predicates(narrator, conjuncts)
        if not condition:
            return ", ".join(filter(None, [trigger, sentence]))
        if sentence.startswith("if "):
            return ", ".join(filter(None, [trigger, f"if {condition} and {sentence[3:]}"]))
        subject = f"{self.later_target.text} "
        if condition.startswith(subject) and subject == "the target " and narrator.user != IT:
            sentence = re.sub(f"^{subject}", "it ", sentence)
        is_state = "always" in sheet.when and not any(map(targets.reads_other_party, conjuncts))
        condition = f"{'while' if is_state else 'if'} {condition}"
        return ", ".join(filter(None, [trigger, condition, sentence]))

    def iter_closing_sentences(self) -> Iterator[str]:
        sheet, phrasebook = self.sheet, self.narrator.phrasebook
        game_fields = (*phrasebook.ability_remarks, *phrasebook.described_ability_fields)
        yield from list_unlisted_field_texts(sheet, {*DESCRIBED_ABILITY_FIELDS, *game_fields})

    def is_pool_maintenance(self) -> bool:
        """Return whether it is `quiet`, and only empties or trims pools for other abilities."""
        steps = list(self.sheet.iter_nested_sheets())
        fields = {name for step in steps for name in list_changed_fields(step)}
        return self.sheet.quiet and fields <= POOL_MAINTENANCE_FIELDS


def describe_nested_ability(narrator: Narrator, sheet: AbilitySheet, is_attack: bool) -> str:
    """Return the paragraph for an ability that an effect grants, or a summoned creature has."""
    narrator = narrator.copy_with(target=TARGET, spent_pool="", is_in_effect=False)
    describer = AbilityDescriber(
        narrator, sheet.fill_defaults(narrator.owner, is_attack), is_attack
    )
    sentences = describer.list_sentences()
    if not sentences or describer.is_pool_maintenance():
        return ""
    sentences[0] = ": ".join(filter(None, [describer.describe_label(), sentences[0]]))
    sentences += [
        f"{option.name} option: {text}"
        for option in sheet.options
        if (text := describe_option(describer.narrator, sheet, option))
    ]
    return join_sentences(sentences)
