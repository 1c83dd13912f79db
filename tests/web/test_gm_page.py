"""Browser tests of the GM's controls, with a mouse at 1280x800."""

from web.table_client import DUEL_YAML, MACCHIATO_YAML
from web.table_driver import (
    click_and_wait_for_response,
    drag_token,
    get_button,
    get_log_text,
    get_roster_row,
    get_target_button,
    is_element_unobstructed,
    open_table,
    start_table,
    wait_for_log_text,
)

import fracas

GROUP_YAML = """
rules: nimble
title: Group
map: {size: 8x4}
heroes: {name: Ada, at: A1, hp: 90, armor: 2, attacks: {name: Axe, damage: 1d6}}
monsters: {name: Mudlark, count: 3, at: [B1, A2, H4], hp: 20, attacks: {name: Club, damage: 2}}
"""
D20_YAML = """
rules: passes
title: Crypt
heroes:
  - name: Tobit
    hp: 30
    ac: 15
    str: 16
    initiative: 30
    attacks:
      - {name: Dagger, bonus: 5, damage: 1d4}
      - {name: Warhammer, bonus: 5, damage: 1d8}
monsters: {name: Robber, count: 2, hp: 40, ac: 10, attacks: {name: Club, bonus: 0, damage: 1}}
"""
REFUSE_CLIPBOARD_SCRIPT = """() => {
  navigator.clipboard.writeText = () => Promise.reject(new DOMException("", "NotAllowedError"));
}"""


def test_manual_roll_input_is_cleared_after_forced_attack(server, open_gm_page):
    fight_name, table = start_table(server, DUEL_YAML, "set Ada actions 0")
    page = open_gm_page(fight_name, allowed_errors=["400"])
    page.get_by_role("button", name="Axe").click()
    page.locator("#rolled").fill("4")
    click_and_wait_for_response(page, get_target_button(page, "Orc"))
    assert is_element_unobstructed(page.get_by_role("button", name="End turn"))
    click_and_wait_for_response(page, get_button(page, "Do it anyway"))
    assert table.show()["Orc"].hp == 90 - (4 + 2)
    page.get_by_role("button", name="Axe").click()
    assert page.locator("#rolled").input_value() == ""


def test_post_is_recorded_as_sent_only_after_it_is_copied(server, open_gm_page):
    fight_name, table = start_table(server, DUEL_YAML, "note first")
    page = open_gm_page(fight_name, allowed_errors=["409"])
    page.evaluate(REFUSE_CLIPBOARD_SCRIPT)
    get_button(page, "Copy as a forum post").click()
    get_button(page, "Copy, and mark as posted").click()
    page.get_by_text("refused access to the clipboard").wait_for()
    assert "first" in fracas.post(table, preview=True)

    table.do("note second")
    page.get_by_role("button", name="I have copied it").click()
    page.get_by_text("copy the post again").wait_for()
    assert "first" in fracas.post(table, preview=True)

    page.evaluate("() => { navigator.clipboard.writeText = async (text) => { self.copy = text } }")
    get_button(page, "Copy, and mark as posted").click()
    page.get_by_text("Copied, and marked as posted").wait_for()
    assert "second" in page.evaluate("self.copy")
    assert "second" not in fracas.post(table, preview=True)


def test_dragging_group_member_selects_it_in_panel(server, open_gm_page):
    fight_name, table = start_table(server, GROUP_YAML, "end")
    page = open_gm_page(fight_name)
    drag_token(page, "A2", "B2")
    wait_for_log_text(page, "Mudlark 2 moves from A2 to B2")
    assert page.locator("#whose").inner_text() == "Mudlark 2"
    click_and_wait_for_response(page, get_target_button(page, "Ada"))
    assert "Mudlark 2 hits Ada" in get_log_text(table)
    page.locator("#whose", has_text="Mudlark 1").wait_for()


def test_clicking_hp_selects_only_that_creature(server, open_gm_page):
    fight_name, table = start_table(server, DUEL_YAML)
    page = open_gm_page(fight_name, allowed_errors=["400"])
    for name in ("Ada", "Orc"):
        get_roster_row(page, name).locator(".hp").click()
    page.keyboard.type("5+\n")
    page.locator("#quick [role=alert]").wait_for()
    assert page.get_by_label("Amount").get_attribute("aria-invalid") == "true"
    page.keyboard.type("3\n")
    wait_for_log_text(page, "Orc takes 8 damage")
    assert [combatant.hp for combatant in table.show().combatants] == [50, 50, 82]

    get_roster_row(page, "Orc").locator(".hp").click()
    page.keyboard.type("2")
    page.get_by_label("Damage type").select_option("fire")
    get_button(page, "Heal").click()
    page.locator("#quick [role=alert]", has_text="applies only to damage").wait_for()
    assert table.read_last_step().number == 1


def test_added_monster_is_listed_before_dead_combatants(server, open_gm_page):
    fight_name, _ = start_table(server, D20_YAML, "damage Robber 1 99", "add Ghoul hp 9")
    names = open_gm_page(fight_name).locator("#order .name").all_text_contents()
    assert names[-2:] == ["Ghoul, monsters", "Robber 1, monsters"]


def test_each_reaction_offer_has_a_button_that_amends_its_hit(server, open_gm_page):
    fight_name = server.data_directory.start_fight(fracas.load("sample:ferry-raid"), 1)
    table = open_table(server, fight_name)
    table.do("jump Thief 1")
    page = open_gm_page(fight_name)
    click_and_wait_for_response(page, get_button(page, "Auto all 3"))
    page.locator("#whose", has_text="Captain").wait_for()
    hits = [event.text.partition(" (")[0] for event in table.log() if " hits " in event.text]
    buttons = page.locator("#offers button:visible")
    assert len(hits) > 1
    assert buttons.locator("small").all_inner_texts() == [
        f"{number}. {hit}" for number, hit in enumerate(hits, 1)
    ]
    assert all(map(is_element_unobstructed, [*buttons.all(), *page.locator(".target").all()]))
    click_and_wait_for_response(page, buttons.first)
    events = [event.text for event in table.log()]
    defend_index = next(index for index, text in enumerate(events) if "Defends" in text)
    assert events[defend_index - 1].startswith(hits[0])


def test_retroactive_defend_warns_that_it_interrupts_multi_turn_cast(server, open_gm_page):
    encounter_yaml = """
    rules: nimble
    heroes: {name: Ada, hp: 50, armor: 2, dex: 20, abilities: {name: Ritual, cost: 5, damage: 9}}
    monsters: {name: Orc, hp: 50, attacks: {name: Club, damage: 2}}
    """
    fight_name, _ = start_table(server, encounter_yaml, "use Ritual on Orc", "end", "attack Ada")
    button = open_gm_page(fight_name).locator("#offers").get_by_role("button", name="Ada: Defend")
    assert "It would break Ritual" in button.inner_text()


def test_target_out_of_reach_can_be_attacked_with_selected_weapon(server, open_gm_page):
    fight_name, table = start_table(server, GROUP_YAML, "place Ada E3", "set Ada actions 2")
    page = open_gm_page(fight_name)
    get_button(page, "Pick a target anyway…").click()
    page.locator("#rolled").fill("3")
    click_and_wait_for_response(page, get_target_button(page, "Mudlark 3"))
    assert "Ada hits Mudlark 3 with Axe for 3" in get_log_text(table)
    page.get_by_text("Nobody is in reach").wait_for()


def test_attack_on_a_creature_without_ac_offers_hit_and_miss(server, open_gm_page):
    fight_name, table = start_table(server, D20_YAML, "jump Tobit", "add Ghoul hp 9")
    page = open_gm_page(fight_name)
    page.locator("#rolled").fill("12")
    click_and_wait_for_response(page, get_target_button(page, "Ghoul"))
    get_button(page.locator("#prompts"), "Hit").wait_for()
    click_and_wait_for_response(page, get_button(page.locator("#prompts"), "Miss"))
    assert "Tobit misses Ghoul" in get_log_text(table)


def test_readied_attack_can_be_released_during_another_turn(server, open_gm_page):
    fight_name, table = start_table(server, D20_YAML, "jump Tobit")
    page = open_gm_page(fight_name)
    get_button(page, "Ready…").click()
    dialog = page.locator("#dialog")
    dialog.locator("[data-field=action] > label > select").select_option("attack")
    dialog.get_by_label("Weapon").select_option("Warhammer")
    dialog.get_by_label("Target").select_option("Robber 1")
    dialog.locator("[data-field=trigger] input").fill("the door opens, or not")
    click_and_wait_for_response(page, get_button(dialog, "Do it"))
    click_and_wait_for_response(page, page.get_by_role("button", name="End turn"))
    page.locator("#whose", has_text="Robber").wait_for()
    assert is_element_unobstructed(get_button(page, "Release…"))
    get_button(page, "Release…").click()
    dialog.get_by_label("Another target").select_option("Robber 2")
    click_and_wait_for_response(page, get_button(dialog, "Do it"))
    assert "Robber 2 with Warhammer" in get_log_text(table)


def test_auto_button_plays_only_selected_group_member(server, open_gm_page):
    fight_name, table = start_table(server, GROUP_YAML, "end")
    page = open_gm_page(fight_name)
    get_button(page.locator(".fellows"), "Mudlark 2").click()
    click_and_wait_for_response(page, get_button(page, "Auto: let Fracas play Mudlark 2"))
    view = table.show()
    assert [view[name].budget["actions"] for name in view.acting] == [1, 0, 1]


def test_declaration_advantage_applies_to_hero_roll(server, open_gm_page):
    fight_name, table = start_table(server, MACCHIATO_YAML)
    page = open_gm_page(fight_name)
    get_button(page, "Advantage").click()
    page.get_by_role("button", name="Advantage", pressed=True).wait_for()
    assert "75% to land" in get_target_button(page, "Moth").inner_text()
    click_and_wait_for_response(page, get_target_button(page, "Moth"))
    table.do("end")
    # STR 10 succeeds on the 3, so a failure shows that the 18 was kept.
    table.do("Moth: attack Lurker", dice=[3, 18])
    assert "Moth rolls str, and fails" in get_log_text(table)


def test_weapon_button_shows_the_damage_modifier(server, open_gm_page):
    fight_name, table = start_table(server, D20_YAML)
    page = open_gm_page(fight_name)
    assert "1d4+5" in page.get_by_role("button", name="Dagger").inner_text()
    page.locator("#rolled").fill("15 4")
    click_and_wait_for_response(page, get_target_button(page, "Robber 1"))
    assert table.show()["Robber 1"].hp == 40 - (4 + 5)


def test_auto_button_advances_through_group_and_is_offered_once_per_member(server, open_gm_page):
    # Mudlark 1 cannot reach Ada, so it still has its attack after its turn.
    encounter_yaml = GROUP_YAML.replace("8x4", "26x4").replace("B1, A2", "Z1, A2")
    page = open_gm_page(start_table(server, encounter_yaml, "end")[0])
    for number in (1, 2, 3):
        click_and_wait_for_response(
            page, get_button(page, f"Auto: let Fracas play Mudlark {number}")
        )
    page.get_by_role("button", name="Auto: let").wait_for(state="detached")
    click_and_wait_for_response(page, get_button(page, "Undo"))
    get_button(page, "Auto: let Fracas play Mudlark 3").wait_for()
