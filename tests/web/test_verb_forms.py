"""The route for typed actions, and the verbs' forms in a browser."""

import json
from html import escape

import pytest
from web.table_client import DUEL_YAML, TableClient
from web.table_driver import click_and_wait_for_response, get_button, get_log_text, start_table

from fracas.commands.action import Action
from fracas.live.commands.validator import index_verbs_by_name
from fracas.rules import find_game, list_built_in_game_ids

PASSES_YAML = """
rules: passes
table: {missing_stats: usual}
heroes:
  - {name: Ada, hp: 20, ac: 12, initiative: 30,
     attacks: [{name: Dagger, bonus: 30, damage: 1}, {name: Warhammer, bonus: 30, damage: 7}]}
monsters: [{name: Orc, count: 2, hp: 30, ac: 10}]
"""
ALLOWED_ERRORS = ("400",)


def send_action(client, action, **fields):
    return client.client.post(f"{client.api_url}/actions", json={"action": action, **fields})


def test_action_is_applied_once_and_refused_when_stale(server):
    sam = TableClient(server, server.start_fight(DUEL_YAML), "Sam")
    seen, ids = sam.get_state()["seen"], sam.send_get_request("/ids").json()
    assert list(ids["abilities"]) == ["Ada"]
    arguments = {"targets": [ids["combatants"]["Orc"]], "weapon": ids["abilities"]["Ada"]["Axe"]}
    attack = {"verb": "attack", "arguments": arguments, "rolled": "4"}
    responses = [send_action(sam, attack, id="a", seen=seen).json() for _ in range(2)]
    assert [response["repeated"] for response in responses] == [False, True]
    assert "Orc with Axe for 6" in responses[0]["events"][0]["text"]
    send_action(sam, {"verb": "end"})
    assert send_action(sam, attack, seen=seen).status_code == 409


def test_refusal_names_its_field_and_whether_the_gm_can_force_it(server):
    fight_name = server.start_fight(DUEL_YAML)
    gm, kim = TableClient(server, fight_name), TableClient(server, fight_name, "Kim")
    ids = gm.send_get_request("/ids").json()["combatants"]
    gm.run_commands("attack Orc")
    attack = {"verb": "attack", "actor": ids["Bo"], "arguments": {"targets": [ids["Orc"]]}}
    assert [send_action(client, attack).json()["can_force"] for client in (gm, kim)] == [
        True,
        False,
    ]
    assert send_action(gm, attack | {"forced": True}).status_code == 200
    for action, expected_field in (
        ({}, "verb"),
        ({"verb": "heal"}, "targets"),
        ({"verb": "end", "\ud800": 1}, "?"),
    ):
        response = gm.client.post(
            f"{gm.api_url}/actions",
            content=json.dumps({"action": action}),
            headers={"content-type": "application/json"},
        )
        assert (response.status_code, response.json()["field"]) == (400, expected_field)


@pytest.mark.parametrize("game_id", list_built_in_game_ids())
def test_every_verb_has_a_form(server, game_id):
    text = f"{{rules: {game_id}, table: {{missing_stats: usual}}, heroes: Ada, monsters: Orc}}"
    fight_name = server.start_fight(text)
    for name, verb in index_verbs_by_name(find_game(game_id)).items():
        query = {"verb": name, "actor": "" if verb.is_gm_only else "Ada"}
        response = server.gm_client.get(f"/fights/{fight_name}/form", params=query)
        expected_text = "lies on the ground" if name == "pick" else f'"verb": "{name}"'
        assert expected_text in response.text


@pytest.fixture
def fight(server, open_gm_page):
    fight_name, table = start_table(server, PASSES_YAML)
    return open_gm_page(fight_name, allowed_errors=ALLOWED_ERRORS), table


def open_form(page, verb, actor="", names="", arguments=None):
    """Open the form `verb` through the attributes that any button uses."""
    attributes = {
        "form": verb,
        "as": actor,
        "names": names,
        "arguments": json.dumps(arguments or {}),
    }
    markup = " ".join(f'data-{name}="{escape(value)}"' for name, value in attributes.items())
    page.evaluate(
        """(markup) => {
          document.body.insertAdjacentHTML("beforeend", `<button hidden ${markup}></button>`);
          document.body.lastElementChild.click();
        }""",
        markup,
    )
    page.wait_for_selector("#dialog[open] form")
    return page.locator("#dialog form")


def fill_form(form, values):
    for path, text in values.items():
        control = form.locator(f'[data-field="{path}"] > label > :is(input, select)')
        if control.evaluate("control => control.localName") == "select":
            control.select_option(label=text)
        else:
            control.fill(text)


def submit_form(page, form):
    page.wait_for_selector("body:not(:has(#tap-guard))")
    click_and_wait_for_response(page, get_button(form, "Do it"))


def get_error_text(form, path):
    return form.locator(f'[data-field="{path}"] > [role=alert]').inner_text()


def test_condition_form_shows_inline_errors_for_contradictory_fields(fight):
    page, table = fight
    form = open_form(page, "condition", names="Orc 2")
    fill_form(
        form, {"condition": "marked for death", "duration": "5 rounds", "stat": "wis", "dc": "13"}
    )
    submit_form(page, form)
    assert (
        get_error_text(form, "stat") == "A condition ends by a save or after a duration, not both"
    )
    assert form.locator("[data-force]").is_hidden()
    fill_form(form, {"duration": "end of Ada's next turn", "stat": "", "dc": ""})
    submit_form(page, form)
    assert table.show()["Orc 2"].durations == ["marked for death until the end of Ada's next turn"]


def test_add_form_keeps_the_name_and_other_fields(fight):
    page, table = fight
    form = open_form(page, "add")
    fill_form(
        form,
        {
            "creature": "Rat, giant at arms",
            "hp": "7",
            "count": "two",
            "fields": "ac 19, dex save 3",
        },
    )
    submit_form(page, form)
    assert get_error_text(form, "count") == "Expected an integer, got 'two'"
    fill_form(form, {"count": ""})
    submit_form(page, form)
    assert table.undo() == "add Rat, giant at arms hp 7 with ac 19, dex save 3"


def test_manual_result_form_without_damage_is_a_miss(fight):
    page, table = fight
    form = open_form(page, "paper", "Ada")
    fill_form(form, {"targets": "Orc 2"})
    submit_form(page, form)
    assert table.read_last_step().command == "Ada: attack Orc 2 miss"
    assert table.show()["Orc 2"].hp == 30


def test_readied_attack_is_selected_and_released(fight):
    page, table = fight
    form = open_form(page, "ready", "Ada")
    fill_form(form, {"action": "Attack", "action.weapon": "Warhammer", "trigger": "the door opens"})
    submit_form(page, form)
    assert get_error_text(form, "action.targets") == "Name the target"
    fill_form(form, {"action.targets": "Orc 1"})
    submit_form(page, form)
    page.wait_for_selector("body:not(:has(#tap-guard))")
    page.get_by_role("button", name="Release").click()
    fill_form(form, {"targets": "Orc 2"})
    submit_form(page, form)
    assert "Orc 2 with Warhammer" in get_log_text(table)


def test_preset_weapon_can_be_forced(fight):
    page, table = fight
    table.do("attack Orc 1")
    page.wait_for_selector("#log li:has-text('Dagger')", state="attached")
    ids = table.list_ids()
    form = open_form(page, "attack", "Ada", arguments={"weapon": ids.abilities["Ada"]["Warhammer"]})
    fill_form(form, {"targets": "Orc 2"})
    submit_form(page, form)
    click_and_wait_for_response(page, get_button(form, "Do it anyway"))
    arguments = {"targets": [ids.combatants["Orc 2"]], "weapon": ids.abilities["Ada"]["Warhammer"]}
    assert (
        table.read_last_step().action
        == Action("attack", ids.combatants["Ada"], arguments, True).to_json()
    )


@pytest.mark.parametrize(
    ("names", "expected_names"), [("", []), ("Orc", []), ("Bo", ["Bo"]), ("Ada\nBo", [])]
)
def test_warn_preselects_only_a_single_named_hero(server, names, expected_names):
    fight_name = server.start_fight("{rules: flarefall, heroes: [Ada, Bo], monsters: Orc}")
    query = {"verb": "warn", "names": names}
    markup = server.gm_client.get(f"/fights/{fight_name}/form", params=query).text
    assert '<option value=""></option>' in markup
    assert [name for name in ("Ada", "Bo") if f" selected>{name}<" in markup] == expected_names
