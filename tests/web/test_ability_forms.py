"""Building abilities with steps, pools, triggers and tests through the builder's forms."""

import re

import pytest
import yaml
from helpers import REPOSITORY_ROOT
from playwright.sync_api import expect
from web.sheet_form_driver import add_hero_through_forms, get_sheet_form

from fracas.encounters.library_expansion import expand_sheet_or_raise
from fracas.encounters.sheet_descriptions import describe_sheet_data
from fracas.rules import find_game, list_built_in_game_ids
from fracas.sheets.registry import DefinitionRegistry
from fracas.web.library.forms import get_form_registry


def read_documented_encounter(page_name):
    text = (REPOSITORY_ROOT / "docs" / page_name).read_text(encoding="utf-8")
    return yaml.load(re.search(r"```yaml\n(.*?)```", text, re.S)[1], yaml.CBaseLoader)


def open_party_builder(server, open_page, game_id, **options):
    page = open_page(server.gm_link, reduced_motion="reduce", **options)
    page.goto(f"{server.url.rstrip('/')}/build/parties?rules={game_id}")
    return page


def test_documented_hero_is_built_through_forms_on_a_phone(server, open_page):
    [hero] = read_documented_encounter("mechanics.md")["heroes"]
    page = open_party_builder(server, open_page, "nimble", is_phone=True)
    card = add_hero_through_forms(page, "nimble", hero)

    expect(card.locator(".sentence", has_text="Taunted")).to_have_text(
        "When an ally within 6 spaces is crit, the attacker is Taunted."
    )
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    with page.expect_response(re.compile("/api/drafts/")):
        page.get_by_role("button", name="Save", exact=True).click()
    party_text = next(server.data_directory.parties.glob("*.yaml")).read_text()
    [saved_hero] = yaml.safe_load(party_text)["heroes"]
    game = find_game("nimble")
    assert describe_sheet_data(game, saved_hero, True) == describe_sheet_data(game, hero, True)


def test_template_helper_and_nested_errors(server, open_page):
    page = open_party_builder(server, open_page, "nimble")
    card = add_hero_through_forms(page, "nimble", {"name": "Una"})
    card.get_by_label("Add an ability from a template").select_option("Charges")
    ability = card.locator("[data-key=abilities] > .folds > .fold")
    sentence, form = ability.locator(".sentence").first, get_sheet_form(ability)
    expect(sentence).to_contain_text("up to 3 Charges: an ally regains 1d6 HP per Charge spent")
    expect(form.get_by_role("button", name="Change what triggered it")).to_be_hidden()

    form.get_by_role("button", name="Trigger", exact=True).click()
    expect(form.get_by_label("To whom")).to_be_hidden()
    form.get_by_label("Happens by itself when").select_option(label="Would take damage")
    expect(form.get_by_label("To whom")).to_be_visible()
    test_control = form.locator("[data-key=if]")
    test_control.get_by_label("Build a test").click()
    test_control.get_by_label("Whose").select_option(label="The attacker")
    test_control.get_by_label("What").select_option(label="Is prone")
    test_control.get_by_role("button", name="Insert").click()
    test_control.get_by_label("Build a test").click()
    test_control.get_by_label("What").select_option(label="Charges")
    test_control.get_by_label("Compared with").fill("2")
    test_control.get_by_role("button", name="Insert").click()
    expect(sentence).to_contain_text("if the attacker is Prone and you have at least 2 Charges")
    form.get_by_role("button", name="Change what triggered it").click()
    expect(form.get_by_label("New amount")).to_be_visible()
    expect(form.get_by_label("Sets the die to")).to_be_hidden()

    for _ in range(3):
        form.get_by_role("button", name="Steps").last.click()
        form.locator("[data-key=do] > .additions > button").last.click()
    damage = form.locator("[data-key=damage]").last
    damage.locator("input").fill("1d6+STRR")
    expect(damage.locator(".mistake")).to_contain_text("did you mean 'str'")


@pytest.mark.parametrize("game_id", list_built_in_game_ids())
@pytest.mark.parametrize("form_name", ["hero", "monster"])
def test_templates_load_and_have_descriptions(game_id, form_name):
    forms = get_form_registry(game_id)
    for template in forms.build_response().templates[form_name]:
        data = {"name": "Una", "abilities": [template.ability], "pools": template.pools}
        sheet = forms.models[form_name].model_validate(data, context=forms.vocabulary)
        sheet.build_fighter(DefinitionRegistry(forms.game.conditions, ()), "", form_name == "hero")
        assert describe_sheet_data(forms.game, data, form_name == "hero").abilities[0].text


@pytest.mark.parametrize("class_id", find_game("nimble").library.list_class_ids())
def test_expanding_shorthand_for_forms_keeps_the_meaning(class_id):
    forms = get_form_registry("nimble")
    sheet = {"name": "Una", "class": class_id, "level": "10", "features": ["class"]}
    sheet = expand_sheet_or_raise(forms.game, sheet, is_hero=True)
    description = describe_sheet_data(forms.game, sheet, True)
    assert description.attacks or description.abilities
    assert (
        describe_sheet_data(forms.game, forms.expand_shorthand("hero", sheet), True) == description
    )
