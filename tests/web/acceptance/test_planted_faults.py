"""`FightPageDriver` detects faults that are planted in the page."""

import pytest
from web.table_driver import open_table

import fracas

# Exchanges the actions of the first two matching buttons, and leaves their labels.
SWAP_ACTIONS_SCRIPT = """selector => {
  const [first, second] = [...document.querySelectorAll(selector)].map((node) => node.dataset);
  [first.action, second.action] = [second.action, first.action];
}"""
# Sends each action twice, the second time as a new request for whatever step is the last.
DOUBLE_SEND_SCRIPT = """() => {
  const send = fetch;
  window.fetch = async (url, options) => {
    const response = await send(url, options);
    const body = JSON.stringify({ action: JSON.parse(options.body).action });
    await send(url, { ...options, body });
    return response;
  };
}"""


@pytest.fixture
def seat_gm(server, seat_user):
    def seat_gm(*commands):
        fight_name = server.data_directory.start_fight(fracas.load("sample:ferry-raid"), 1)
        for command in commands:
            open_table(server, fight_name).do(command)
        return seat_user(fight_name)

    return seat_gm


def test_wrong_target_is_detected(seat_gm):
    user = seat_gm()
    user.page.evaluate(SWAP_ACTIONS_SCRIPT, "button.target")
    with pytest.raises(AssertionError, match="wrong arguments"):
        user.press_control(user.find_controls("targets", "Thief 1")[0])


def test_reaction_to_wrong_hit_is_detected(seat_gm):
    user = seat_gm("jump Thief 1", "bot")
    user.page.evaluate(SWAP_ACTIONS_SCRIPT, ".offer > button")
    with pytest.raises(AssertionError, match="wrong question"):
        user.press_control(user.find_controls("offer")[0])


def test_dropped_field_is_detected(seat_gm):
    user = seat_gm()
    user.press_control(user.find_controls(label="Add a creature")[0])
    for field_name, text in (("creature", "Rat"), ("hp", "4"), ("player", "Kim")):
        control = next(control for control in user.reading.controls if control.field == field_name)
        user.fill_control(control, text)
    # The form reads only the fields that are its direct children.
    user.page.locator("[data-field=player]").evaluate(
        "field => field.closest('form').append(field)"
    )
    with pytest.raises(AssertionError, match="dropped field player"):
        user.press_control(user.find_controls("dialog", "Do it")[0])


def test_duplicate_request_is_detected(seat_gm):
    user = seat_gm()
    user.page.evaluate(DOUBLE_SEND_SCRIPT)
    with pytest.raises(AssertionError, match="not applied exactly once"):
        user.press_control(user.find_controls("targets", "Thief 1")[0])
