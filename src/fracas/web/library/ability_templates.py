"""The abilities that the builder offers as starting points."""

from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel

from fracas.contract.game import Game

TEMPLATE_FILE_NAME = "ability_templates.yaml"


class AbilityTemplate(BaseModel):
    title: str
    ability: dict[str, Any]
    # The pools that the creature needs for it.
    pools: list[dict[str, Any]] = []


def read_template_file(directory: Path | None) -> dict[str, Any]:
    file = directory and directory / TEMPLATE_FILE_NAME
    if not (file and file.is_file()):
        return {}
    return dict(yaml.load(file.read_bytes(), Loader=yaml.CBaseLoader))


def load_ability_templates(game: Game, form_name: str) -> list[AbilityTemplate]:
    """Return the shared templates, with the fields that `game` adds for the form `form_name`."""
    game_sections = read_template_file(game.folder)
    additions = game_sections.get("anyone", {}) | game_sections.get(form_name, {})
    return [
        AbilityTemplate(
            title=title,
            ability=template["ability"] | additions.get(title, {}),
            pools=template.get("pools", []),
        )
        for title, template in read_template_file(Path(__file__).parent).items()
    ]
