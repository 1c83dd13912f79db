"""Expands the summons that are copies of their summoner."""

from copy import deepcopy

from fracas.rules.passes.importer.clause_rules import SIZE_NAMES, Fields

UNCOPIED_FIELDS = {"abilities", "extra_attacks", "multiattack", "note", "pools"}
INHERIT_HP_ABILITY = {"name": "Divided", "when": "fight start", "quiet": True, "target": "self"}


def expand_summoned_copies(sheet: Fields) -> None:
    """Give a summon with `copy_with_attack` the statistics of `sheet`, and that attack alone."""
    for ability in sheet.get("abilities", ()):
        for summon in ability.get("summons", ()):
            if name := summon.pop("copy_with_attack", None):
                inherited = {key: sheet[key] for key in sheet.keys() - UNCOPIED_FIELDS}
                inherited["attacks"] = [item for item in sheet["attacks"] if item["name"] == name]
                summon |= deepcopy(dict(sorted(inherited.items()))) | summon


def expand_splitting(sheet: Fields) -> None:
    """Expand the ability with `splits`, which is the smallest size that can split.

    The creature becomes one of the halves, and summons the other. Each size has its own step,
    since a summon's sheet has one size.
    """
    ability = next((ability for ability in sheet.get("abilities", ()) if "splits" in ability), None)
    if ability is None:
        return
    min_size = ability["splits"]
    size_index = SIZE_NAMES.index(sheet.get("size", "medium"))
    steps = []
    for index in range(max(1, SIZE_NAMES.index(min_size)), size_index + 1):
        half = deepcopy({key: sheet[key] for key in sheet if key not in ("note", "about")})
        half["size"] = SIZE_NAMES[index - 1]
        expand_splitting(half)
        half["abilities"].append(INHERIT_HP_ABILITY | {"set": {"max hp": "summoner hp"}})
        effect = {"name": "split", "size": half["size"]}
        step = {"if": f"size = {SIZE_NAMES[index]}", "target": "self", "summons": [half]}
        steps.append(step | {"effect": [effect], "until": "end of fight"})
    del ability["splits"]
    if not steps:
        sheet["abilities"].remove(ability)
        return
    ability["if"] += f" and size >= {min_size}"
    # As a `cost`, the reaction would let the creature decline.
    if ability.pop("cost", None) == "reaction":
        ability["spend"] = "reactions"
    ability |= {"optional": False, "set": {"max hp": "hp / 2"}, "do": steps}
