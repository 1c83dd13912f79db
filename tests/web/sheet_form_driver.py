"""Enters any sheet through the builder's forms, as a user would."""

import re

from fracas.web.library.forms import get_form_registry

CONTROL_PATH = ":scope > .controls > [data-key={0}], :scope > .panel > .controls > [data-key={0}]"


def get_sheet_form(fold):
    return fold.locator(":scope > .body > .stack > .sheet")


def reveal_control(sheet_form, sections, key):
    """Open the tab of the field `key`. Return its definition and its element."""
    section, control = next(
        (section, control)
        for section in sections
        for control in section.controls
        if control.key == key
    )
    if section is not sections[0]:
        tab = sheet_form.locator(
            ":scope > .tabs > button", has_text=re.compile(f"^{section.title}")
        )
        if tab.get_attribute("aria-expanded") == "false":
            tab.click()
    return control, sheet_form.locator(CONTROL_PATH.format(key))


def enter_fields(sheet_form, forms, form_name, fields):
    sections = forms.sections[form_name]
    conditional_keys = {
        control.key
        for section in sections
        for control in section.controls
        if control.condition or control.triggered_choices or control.form
    }
    # A field appears once its prerequisites have values.
    for key in sorted(fields, key=lambda key: (key in conditional_keys) + (key == "until")):
        control, element = reveal_control(sheet_form, sections, key)
        enter_value(element, forms, control, fields[key])


def enter_value(element, forms, control, value):
    if control.kind == "sheets":
        for fields in value:
            element.locator(":scope > .additions > button").click()
            fold = element.locator(":scope > .folds > .fold").last
            enter_fields(get_sheet_form(fold), forms, control.form, fields)
    elif control.kind == "sheet":
        if not control.is_required:
            element.locator(":scope > button").click()
        enter_fields(element.locator(":scope > .sheet"), forms, control.form, value)
    elif control.kind == "table":
        for key, amount in value.items():
            element.locator(":scope > button").click()
            element.locator("input").nth(-2).fill(key)
            element.locator("input").last.fill(str(amount))
    elif control.kind == "words":
        for keyword in value:
            if control.groups:
                element.locator("select").select_option(keyword)
            else:
                element.locator("input").fill(keyword)
                element.locator("input").blur()
    elif control.kind == "choice":
        element.locator("select").select_option(value)
    elif control.kind == "flag" and control.usual:
        element.locator("input").set_checked(value == "true")
    elif control.kind == "flag":
        element.locator("select").select_option("yes" if value == "true" else "no")
    else:
        element.locator("input, textarea").first.fill(value)


def add_hero_through_forms(page, game_id, sheet):
    """Add a hero with the fields of `sheet`, whose scalars are strings. Return its card."""
    forms = get_form_registry(game_id)
    page.locator("#heroes button.new").click()
    card = page.locator("#heroes .creature").last
    enter_fields(get_sheet_form(card), forms, "hero", forms.expand_shorthand("hero", sheet))
    return card
