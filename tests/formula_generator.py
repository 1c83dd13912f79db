"""Generates random formulas and predicates, and abilities that have them."""

from fuzz_settings import fuzz_text_tokens

from fracas.encounters.validation import build_vocabulary
from fracas.rules import find_game
from fracas.sheets.mechanics import ROLES

POOL_NAMES = ("fury", "max fury", "fury total", "grace")
NUMBERS = ("0", "1", "2", "5", "1000", "1000000000", "999999999999")
DICE = ("1d6", "d20", "1d4!", "4d6kh3", "1d1000000")
COMPARISONS = ("<", "<=", "=", "!=", ">")
NESTING_TEMPLATES = ("({})", "not {}", "-{}", "min(hp, {})", "({})d6", "2*(hp+{})")
# Each returns the fields of an ability that has the given text.
FORMULA_USES = (
    lambda text: {"damage": text},
    lambda text: {"heal": text},
    lambda text: {"push": text},
    lambda text: {"damage": 1, "uses": text},
    lambda text: {"do": {"repeat": text, "damage": 1}},
    lambda text: {"spend": {"grace": f"1 to {text}"}, "heal": "spent"},
    lambda text: {"when": "always", "effect": {"add": {"damage": text}}},
    lambda text: {"when": "about to take damage", "set_amount": text},
    lambda text: {"when": "turn start", "set": {"hp": text, "fury": text}},
)
PREDICATE_USES = (
    lambda text: {"damage": 9, "if": text},
    lambda text: {"damage": 9, "if_target": text},
    lambda text: {"when": "always", "effect": {"if": text, "add": {"damage": 1}}},
    lambda text: {"when": "round start", "if": text, "temp_hp": 1},
)
FILTER_USES = (
    lambda text: {"modifies": text, "change": {"damage": "OLD + 1"}},
    lambda text: {"grants": text, "target": "ally"},
    lambda text: {"effect": {"forbids": text}, "target": "enemy"},
)


class FormulaGenerator:
    """The formulas can name the pools of `ability_model_sheets.HERO_FIELDS`."""

    def __init__(self, random, game_id):
        self.random = random
        vocabulary = build_vocabulary(find_game(game_id), {}, [])
        mechanics = vocabulary.mechanics
        self.property_names = [*mechanics.properties, *POOL_NAMES]
        self.variable_names = [*mechanics.variables, "LVL", "UPCAST"]
        self.state_names = [*vocabulary.states, *mechanics.creature_tags]
        self.keywords = list(mechanics.ability_tags)

    def generate_role(self):
        return self.random.choice(["self", "target", self.random.choice(list(ROLES))])

    def generate_atom(self, has_dice):
        choose = self.random.choice
        return choose(
            [
                choose(NUMBERS),
                choose(DICE if has_dice else NUMBERS),
                choose(self.variable_names),
                f"{self.generate_role()} {choose(self.property_names)}",
                f"distance({self.generate_role()}, {self.generate_role()})",
            ]
        )

    def generate_formula(self, depth, has_dice=True):
        if depth == 0:
            return self.generate_atom(has_dice)
        left, right = (self.generate_formula(self.random.randrange(depth), has_dice) for _ in "lr")
        return self.random.choice(
            [
                *(f"{left} {operator} {right}" for operator in "+-*/"),
                f"max({left}, {right})",
                f"({left})d({right})" if has_dice else f"-({left})",
                f"count({self.generate_predicate(0)})",
            ]
        )

    def generate_predicate(self, depth):
        choose = self.random.choice
        if depth == 0:
            state_test = f"{self.generate_role()} is {choose(self.state_names)}"
            return choose([state_test, f"using {choose(self.keywords)}"])
        left, right = (self.generate_predicate(depth - 1) for _ in "lr")
        operands = (self.generate_formula(depth - 1, has_dice=False) for _ in "lr")
        comparison = f" {choose(COMPARISONS)} ".join(operands)
        return choose([comparison, f"{left} and {right}", f"{left} or {right}", f"not ({left})"])

    def generate_filter(self):
        choose = self.random.choice
        operand = choose(choose([self.keywords, self.variable_names]))
        return f"{choose(self.keywords)} {choose(['and', 'or', 'or not'])} {operand}"

    def mutate_text(self, text):
        """Return `text` with replaced tokens, as a long chain, deeply nested, or unchanged."""
        random, mutation_index = self.random, self.random.randrange(8)
        if mutation_index == 0:
            return fuzz_text_tokens(random, text)
        if mutation_index == 1:
            return random.choice("+-*/<=").join(["hp"] * random.choice([3, 51, 166]))
        for _ in range(random.choice([9, 19, 40]) if mutation_index == 2 else 0):
            text = random.choice(NESTING_TEMPLATES).format(text)
        return text

    def generate_ability(self):
        random, depth = self.random, self.random.randrange(4)
        uses, text = random.choice(
            [
                (FORMULA_USES, self.generate_formula(depth)),
                (PREDICATE_USES, self.generate_predicate(depth)),
                (FILTER_USES, self.generate_filter()),
            ]
        )
        return {"name": "Zap", **random.choice(uses)(self.mutate_text(text))}
