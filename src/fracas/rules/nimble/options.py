"""The `options` of a Nimble encounter."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from fracas.sheets import fields
from fracas.sheets.fields import Flag, Sheet


class NimbleOptions(Sheet):
    dying_heroes_hold_out: Flag = Field(
        True, description="Heroes are beaten only when dead; else when all are Dying"
    )
    surprise: Annotated[
        str, fields.create_choice_validator("surprise", "roll", "actions", "monsters first")
    ] = Field(
        "roll",
        description="What 'surprised' does: roll (advantage or disadvantage on initiative), "
        "actions (3 or 1 without a roll) or monsters first",
    )
    legendary_teams: Annotated[
        str, fields.create_choice_validator("team mode", "together", "alternate")
    ] = Field("together", description="Several legends act together, or alternate")
    minion_overkill: Flag = Field(False, description="Spare damage fells further minions")
    defend_against_areas: Flag = Field(True, description="Heroes may Defend against an area")
    defend_against_psychic: Flag = Field(
        True, description="Heroes may Defend against psychic damage"
    )
