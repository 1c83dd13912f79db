"""`FightPageDriver` operates the fight page with real input events, and checks each result."""

import json
import time
from types import SimpleNamespace

from web.acceptance.oracle import (
    assert_step_matches_expectation,
    build_control_press_expectation,
    build_square_press_expectation,
    collect_texts_by_field,
)


class FightPageDriver:
    def __init__(self, page, table, player):
        self.page, self.table, self.player = page, table, player
        self.devtools = page.context.new_cdp_session(page)
        self.event_time = time.time()
        # The expectation of the last refused press, which "Do it anyway" repeats.
        self.refused_expectation = None
        # The labels of the controls that were pressed, and the steps that resulted.
        self.pressed_labels, self.steps = [], []
        self.tapped_square = ""
        self.read_page_state()

    def read_page_state(self):
        """Wait until the page is up to date, and store what it shows in `self.reading`."""
        reading = SimpleNamespace(**self.page.evaluate("readPage()"))
        reading.controls = [SimpleNamespace(**control) for control in reading.controls]
        failures = [response for response in reading.responses if response["status"] >= 500]
        assert not failures, f"server error: {failures}"
        assert reading.overflow <= 0, f"the page is {reading.overflow} px too wide"
        reading.tapped_square = self.tapped_square
        self.reading = reading
        return reading

    def find_controls(self, region=None, label=None, kind="button"):
        return [
            control
            for control in self.reading.controls
            if region in (None, control.region)
            and label in (None, control.label)
            and kind in (None, control.kind)
        ]

    def press_position(self, x, y):
        if not self.player:
            self.page.mouse.click(x, y)
            return
        # The timestamps are a second apart, so that Chromium sees no double tap.
        self.event_time = max(self.event_time + 1, time.time())
        for event_type, points in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
            self.event_time += 0.05
            event = {"type": event_type, "touchPoints": points, "timestamp": self.event_time}
            self.devtools.send("Input.dispatchTouchEvent", event)

    def fill_control(self, control, text):
        element = self.page.evaluate_handle("getControl", control.index).as_element()
        if control.kind == "select":
            element.select_option(index=control.options.index(text))
        else:
            element.fill(text)
        self.read_page_state()

    def press_control(self, control):
        """Press `control`, check the result, and return the new step if there is one."""
        location = self.page.evaluate("index => locateControl(index)", control.index)
        assert "position" in location, f"{control.label!r} is covered by {location['obstacle']}"
        expectation = build_control_press_expectation(control, self.reading, self.table)
        if control.label == "Do it anyway" and control.region == "toast":
            expectation = self.refused_expectation
            expectation.is_forced = True
        self.pressed_labels.append(f"{control.region}: {control.label}")
        return self.press_and_verify_outcome(location["position"], expectation, control)

    def press_square(self, square):
        """Press the map at `square`, such as "C5", if it is in view."""
        coordinates = [ord(square[0]) - ord("A"), int(square[1:]) - 1]
        position = self.page.evaluate("square => locateSquare(square)", coordinates)
        if position is None:
            return None
        # Where the map has no rules, the GM's move is a placement.
        uses_grid = self.table.restore_fight(self.table.read_last_step()).uses_grid
        expectation = build_square_press_expectation(
            square,
            self.reading,
            is_touch=bool(self.player),
            is_free_placement=not (uses_grid or self.player),
        )
        self.tapped_square = square
        self.pressed_labels.append(f"map: {square}")
        return self.press_and_verify_outcome(position, expectation)

    def press_and_verify_outcome(self, position, expectation, control=None):
        previous_reading, previous_step = self.reading, self.table.read_last_step()
        names_by_id = self.build_names_by_id()
        hidden_names = [
            combatant.name for combatant in self.table.show().combatants if combatant.hidden
        ]
        self.press_position(*position)
        reading, step = self.read_page_state(), self.table.read_last_step()
        posts = [response for response in reading.responses if response["method"] == "POST"]
        summary = f"{self.pressed_labels[-5:]} gave {step.command!r}, {posts}, {reading.alerts}"
        assert len(posts) <= 1, f"not applied exactly once: {summary}"
        if expectation is None or (expectation.is_optional and not posts):
            assert step == previous_step and not posts, f"unexpected action: {summary}"
            if control:
                self.assert_navigation_matches_label(control, previous_reading)
        elif not posts:
            is_blocked = reading.alerts or self.page.evaluate(
                "document.activeElement.matches(':invalid')"
            )
            assert is_blocked and step == previous_step, f"no action and no refusal: {summary}"
        elif posts[0]["status"] >= 400:
            assert step == previous_step, f"refused, but applied: {summary}"
            self.assert_refusal_is_displayed(
                json.loads(posts[0]["body"]), previous_reading, summary
            )
            self.refused_expectation = expectation
        else:
            expected_number = previous_step.number + (-1 if expectation.verb == "undo" else 1)
            assert step.number == expected_number, f"not applied exactly once: {summary}"
            if expectation.verb not in ("undo", "redo"):
                assert_step_matches_expectation(
                    expectation, step, previous_step, names_by_id, hidden_names, self.player
                )
                self.steps.append(step)
            return step
        return None

    def build_names_by_id(self):
        directory = self.table.list_ids()
        return {
            identifier: name
            for ids_by_name in (directory.combatants, *directory.abilities.values())
            for name, identifier in ids_by_name.items()
        }

    def assert_refusal_is_displayed(self, refusal, previous_reading, summary):
        alerts = [
            alert
            for alert in self.reading.alerts
            if " ".join(refusal["error"].split())[1:] in alert["text"]
        ]
        assert alerts, f"the refusal is not shown: {summary}"
        if refusal.get("field") in collect_texts_by_field(previous_reading):
            assert alerts[0]["field"] == refusal["field"], f"not beside its field: {summary}"

    def assert_navigation_matches_label(self, control, previous_reading):
        """Check that a control that sends no action shows what it names."""
        reading, label = self.reading, control.label
        if any(response["status"] >= 400 for response in reading.responses):
            assert reading.alerts, f"{label} was refused without a message"
        elif control.region == "verbs":
            assert reading.dialog_title.endswith(label), f"{label} opened {reading.dialog_title}"
        elif control.region == "actors":
            assert reading.actor == label
        elif control.region == "abilities" and label not in ("Move", "Attack"):
            assert (reading.actor, reading.ability) == (previous_reading.actor, label)
        elif control.region == "modes" and not control.is_on:
            assert label in reading.modes and reading.ability == previous_reading.ability
        elif control.region == "turn" and label.endswith("…") and "More" not in label:
            assert reading.dialog_title == f"{previous_reading.actor}: {label[:-1]}"
