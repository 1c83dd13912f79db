"""Forecasting one of several equivalent fighters gives the same options as forecasting each."""

import pytest

import fracas
from fracas.encounters.samples import index_sample_files_by_name
from fracas.live.views.equivalence import map_equivalent_fighters
from fracas.rules import list_game_ids


@pytest.mark.parametrize("game", list_game_ids())
def test_grouped_forecasts_equal_individual_forecasts(game, monkeypatch):
    encounters = map(fracas.load, index_sample_files_by_name().values())
    sample = next(
        encounter
        for encounter in encounters
        if encounter.game.id == game and encounter.layout is None
    )
    monster_name = next(entry.sheet.name for entry in sample.entries if not entry.template.is_hero)
    table = fracas.replay(fracas.varied(sample, {f"{monster_name}.count": 18}), 1, seed=1)
    head = table.read_last_step().number
    for step_number in range(head, -1, -1):
        if step_number % (head // 6 + 1) == 0:
            with monkeypatch.context() as patch:
                patch.setattr(
                    "fracas.live.views.action_options.map_equivalent_fighters", lambda *_: {}
                )
                individual_options = table.options()
            assert table.options() == individual_options
        if step_number:
            table.undo()


def test_damage_override_or_reference_breaks_equivalence():
    text = """
    rules: nimble
    heroes: {name: Ayla, hp: 20, attacks: {name: Bow, damage: 1d8}}
    monsters: {name: Rat, count: 25, hp: 9}
    """
    table = fracas.start(fracas.loads(text), seed=1)
    table.do("damage rat 2 3")
    table.do("set rat 3 armor heavy")
    fight = table.restore_fight(table.read_last_step())
    ayla, *rats = fight.fighters
    ayla.master = rats[3]
    representatives = map_equivalent_fighters(fight, ayla)
    # The turn order references the first rat, which represents its group.
    assert [representatives.get(rat, rat) for rat in rats] == [*rats[:4], *[rats[4]] * 21]
