"""A page object over either driver. It finds elements by role and name, and sends real input."""

import json
from dataclasses import dataclass
from pathlib import Path

from web.engines.drivers import wait_until

LOCATOR_SCRIPT = Path(__file__).with_name("locator.js").read_text().rstrip().removesuffix(";")
ENTER_KEY, ESCAPE_KEY, CONTROL_KEY = "\ue007", "\ue00c", "\ue009"


@dataclass
class PageDriver:
    """`name` arguments are regular expressions, searched in the accessible name of an element."""

    driver: object
    pointer_type: str = "mouse"

    def find_element_center(self, role, name):
        """Return the center of the first visible, enabled and uncovered match, or None."""
        arguments = f"{json.dumps(role)}, {json.dumps(name)}"
        return self.driver.evaluate_expression(f"(\n{LOCATOR_SCRIPT}\n)({arguments})")

    def wait_for_element(self, role, name):
        """Return the center of a match, once it is the same in two consecutive polls."""
        centers = [None]

        def get_stable_center():
            centers.append(self.find_element_center(role, name))
            return centers[-1] == centers[-2] and centers[-1]

        return wait_until(get_stable_center, f"{role} {name!r}")

    def wait_for_expression(self, expression):
        return wait_until(lambda: self.driver.evaluate_expression(expression), expression)

    def wait_for_text(self, text):
        """Wait until `text` is in the document, even in an inactive tab."""
        self.wait_for_expression(f"document.body.textContent.includes({json.dumps(text)})")

    def send_pointer_actions(self, *actions):
        parameters = {"pointerType": self.pointer_type}
        self.driver.perform_actions(
            {
                "type": "pointer",
                "id": self.pointer_type,
                "parameters": parameters,
                "actions": actions,
            }
        )

    def drag_pointer(self, start, *waypoints):
        """Press at `start`, and release at the last of `waypoints`. With none, it is a click."""
        first_move, *moves = (
            {"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in (start, *waypoints)
        )
        self.send_pointer_actions(
            first_move,
            {"type": "pointerDown", "button": 0},
            *moves,
            {"type": "pointerUp", "button": 0},
        )

    def click_element(self, name, role="button"):
        self.drag_pointer(self.wait_for_element(role, name))

    def press_keys(self, *chords):
        """Press each of `chords`, a string of keys that are held together."""
        actions = [
            {"type": action_type, "value": key}
            for chord in chords
            for action_type, keys in (("keyDown", chord), ("keyUp", chord[::-1]))
            for key in keys
        ]
        self.driver.perform_actions({"type": "key", "id": "keyboard", "actions": actions})

    def fill_input(self, name, text):
        self.click_element(name, role="textbox")
        self.press_keys(CONTROL_KEY + "a", *text)

    def get_square_center(self, square):
        x, y = ord(square[0]) - ord("A") + 0.5, int(square[1:]) - 0.5
        return self.driver.evaluate_expression(
            f"""((map) => {{
              const [size, matrix] = [map.dataset.square, map.getScreenCTM()];
              const point = new DOMPoint({x} * size, {y} * size).matrixTransform(matrix);
              return [point.x, point.y];
            }})(document.querySelector("[aria-label^='Battle map']"))"""
        )

    def pop_errors(self):
        """Return and clear the errors that error_recorder.js has recorded."""
        errors = self.driver.evaluate_expression(
            "[sessionStorage.testErrors ?? '[]', sessionStorage.removeItem('testErrors')][0]"
        )
        return json.loads(errors)

    def has_horizontal_overflow(self):
        return self.driver.evaluate_expression("document.documentElement.scrollWidth > innerWidth")
