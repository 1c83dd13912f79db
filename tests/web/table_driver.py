"""Helpers that operate the fight page in a browser."""

import fracas

# Whether the topmost element at each corner and at the centre of an element is inside it.
IS_UNOBSTRUCTED_SCRIPT = """element => {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [[.5, .5], [.1, .1], [.9, .1], [.1, .9], [.9, .9]].every(([left, top]) =>
    element.contains(document.elementsFromPoint(x + left * width, y + top * height)
      .find((candidate) => candidate.id !== "tap-guard")));
}"""


def open_table(server, fight_name):
    return fracas.resume(server.data_directory.find_fight_file(fight_name))


def start_table(server, encounter_yaml, *commands, seed=1):
    """Start a fight, run `commands` as the GM, and return its name and its `Table`."""
    fight_name = server.start_fight(encounter_yaml, seed)
    table = open_table(server, fight_name)
    for command in commands:
        table.do(command)
    return fight_name, table


def get_log_text(table):
    return "\n".join(event.text for event in table.log())


def wait_for_connection(page):
    page.wait_for_selector("body[data-live]")
    return page


def wait_for_log_text(page, text):
    page.locator("#log li", has_text=text).last.wait_for(state="attached")


def wait_until_idle(page):
    """Wait until no request is pending, and a tap at the last position counts again."""
    page.wait_for_selector("body:not([aria-busy], :has(#tap-guard))")


def click_and_wait_for_response(page, button):
    with page.expect_response(lambda response: response.request.method == "POST"):
        button.click()
    page.wait_for_selector("body:not([aria-busy])")


def get_button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def get_target_button(page, name):
    return page.locator(".target", has_text=name)


def get_roster_row(page, name):
    return page.locator("#order li", has=page.get_by_label(f"Select {name}", exact=True))


def get_element_center(locator):
    bounds = locator.bounding_box()
    return bounds["x"] + bounds["width"] / 2, bounds["y"] + bounds["height"] / 2


def is_element_unobstructed(locator):
    """Return whether all of `locator` is in view without scrolling, with nothing on top of it."""
    return locator.evaluate(IS_UNOBSTRUCTED_SCRIPT)


def get_square_center(page, square):
    x, y = ord(square[0]) - ord("A"), int(square[1:]) - 1
    return page.evaluate(
        """([x, y]) => {
          const point = new DOMPoint(x * 40 + 20, y * 40 + 20).matrixTransform(map.getScreenCTM());
          return [point.x, point.y];
        }""",
        [x, y],
    )


def get_square_width(page):
    return get_square_center(page, "B1")[0] - get_square_center(page, "A1")[0]


def drag_token(page, start_square, end_square):
    page.mouse.move(*get_square_center(page, start_square))
    page.mouse.down()
    page.mouse.move(*get_square_center(page, end_square), steps=2)
    page.mouse.up()
