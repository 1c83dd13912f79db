"""Words the log for the players, so that it names only what their side sees."""

import re
from collections.abc import Iterable

from fracas.commands.compound_parameters import UNSEEN_NAME
from fracas.engine.events import LogEvent
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.grid.squares import NO_SQUARE, format_square
from fracas.live.fog.state import FogState


def compile_name_pattern(names: Iterable[str]) -> re.Pattern[str]:
    """Return a pattern that matches each of `names` as whole words. The longest name wins."""
    alternatives = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.compile(rf"(?<!\w)(?:{alternatives})(?!\w)")


def update_names(text: str, fighters_by_old_name: dict[str, Fighter]) -> str:
    """Return `text` with the current name of each fighter that was renumbered since."""
    if all(fighter.name == name for name, fighter in fighters_by_old_name.items()):
        return text
    pattern = compile_name_pattern(fighters_by_old_name)
    return pattern.sub(lambda match: fighters_by_old_name[match[0]].name, text)


def replace_unseen_names(text: str, fighters: Iterable[Fighter]) -> str:
    """Replace the names of those of `fighters` that are out of sight."""
    fighters_by_name = {fighter.name: fighter for fighter in fighters if fighter.name in text}
    if not any(fighter.is_out_of_sight() for fighter in fighters_by_name.values()):
        return text

    def replace_name(match: re.Match[str]) -> str:
        if not fighters_by_name[match[0]].is_out_of_sight():
            return match[0]
        is_sentence_start = not match.start() or text.endswith(". ", 0, match.start())
        return UNSEEN_NAME.capitalize() if is_sentence_start else UNSEEN_NAME

    text = compile_name_pattern(fighters_by_name).sub(replace_name, text)
    # A list of attackers would reveal their number.
    return re.sub(rf"(?i)({UNSEEN_NAME})(?:, {UNSEEN_NAME})+", r"\1", text)


class FogNarrator:
    """Changes of sight are queued, and announced after the event that caused them."""

    def __init__(self, fight: Fight, state: FogState) -> None:
        self.fight = fight
        self.state = state
        # For each fighter whose visibility has changed: whether it was in sight before.
        self.previous_visibility: dict[Fighter, bool] = {}
        self.first_sightings: set[Fighter] = set()
        # The former name of each fighter that was renumbered since the last announcement.
        self.former_names: dict[Fighter, str] = {}

    def queue_appearance(self, fighter: Fighter, is_first: bool) -> None:
        self.previous_visibility.setdefault(fighter, False)
        if is_first:
            self.first_sightings.add(fighter)

    def queue_disappearance(self, fighter: Fighter) -> None:
        self.previous_visibility.setdefault(fighter, True)

    def log_event(
        self, text: str, subjects: list[Fighter], is_heading: bool, is_secret: bool
    ) -> None:
        log, player_text = self.fight.log, "" if is_secret else text
        if player_text and any(subject.is_out_of_sight() for subject in subjects):
            actor, target = subjects[0], subjects[-1]
            is_blind_attack = not actor.is_out_of_sight() and actor.target_square != NO_SQUARE
            is_told = is_blind_attack or not target.is_out_of_sight()
            player_text = replace_unseen_names(text, subjects) if is_told else ""
            # Modifiers for range and cover would locate the unseen fighter.
            log.hide_pending_details()
        if is_heading:
            self.announce_changes()
        log.append_event(text, player_text, is_heading)
        if player_text:
            self.announce_changes()

    def log_position(self, mover: Fighter, text: str, is_secret: bool) -> None:
        """Log `text` as public only if the move began and ended in sight."""
        log = self.fight.log
        if mover in self.previous_visibility:
            log.hide_pending_details()
        was_in_sight = self.previous_visibility.get(mover, True)
        is_public = was_in_sight and not (is_secret or mover.is_secret())
        log.append_event(text, text if is_public else "", is_heading=False)
        self.announce_changes()

    def announce_changes(self) -> None:
        """Tell the players of each queued change, and the GM of each first sighting."""
        if self.former_names:
            changes = (f"{name} is now {one.name}" for one, name in self.former_names.items())
            text = f"Numbered in order of discovery: {', '.join(changes)}"
            self.fight.log.log_standalone_event(text, is_secret=True)
            self.former_names = {}
        for fighter in sorted(self.previous_visibility, key=lambda fighter: fighter.id):
            if text := self.format_change(fighter, self.previous_visibility[fighter]):
                gm_text = text if fighter in self.first_sightings else ""
                self.fight.log.events.append(LogEvent(gm_text, text, is_heading=False))
        self.previous_visibility.clear()
        self.first_sightings.clear()

    def format_change(self, fighter: Fighter, was_in_sight: bool) -> str:
        if not fighter.is_secret():
            square = format_square(fighter.x, fighter.y)
            return "" if was_in_sight else f"{fighter.name} comes into view at {square}"
        sighting = self.state.sightings.get(fighter.id)
        if sighting is None or not sighting.is_in_fight:
            return ""
        verb_phrase = "is out of sight, last seen" if was_in_sight else "is glimpsed"
        return f"{sighting.name} {verb_phrase} at {format_square(sighting.x, sighting.y)}"
