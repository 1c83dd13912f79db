"""`FieldOwner`, which locates a variable field on a sheet, an attack or an ability."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from fracas.dice.expression import DiceExpression
from fracas.encounters.encounter import RosterEntry
from fracas.features.expansion import LIBRARY_FIELDS
from fracas.features.merging import get_definition_name_key
from fracas.sheets import fields

FieldData = dict[str, Any]


@dataclass(frozen=True)
class FieldOwner:
    """A creature's sheet, or one of its attacks or abilities."""

    entry: RosterEntry
    # "attacks" or "abilities", and an index in that list. Empty for the creature's sheet.
    list_key: str = ""
    list_index: int = 0

    @property
    def name(self) -> str:
        return str(self.get_source_sheet().name)

    def list_ability_field_owners(self) -> list["FieldOwner"]:
        """Return an owner for each attack and each ability of the creature."""
        sheet = self.entry.sheet.fill_defaults()
        sheets_by_key = {"attacks": sheet.attacks, "abilities": sheet.abilities}
        return [
            FieldOwner(self.entry, key, index)
            for key in sheets_by_key
            for index in range(len(sheets_by_key[key]))
        ]

    def list_attack_field_owners(self) -> list["FieldOwner"]:
        """Return the creature's attacks or, if it has none, its abilities that deal damage."""
        return [
            owner for owner in self.list_ability_field_owners() if owner.list_key == "attacks"
        ] or [
            owner for owner in self.list_ability_field_owners() if owner.get_source_sheet().damage
        ]

    def get_source_sheet(self) -> Any:
        if not self.list_key:
            return self.entry.sheet
        return getattr(self.entry.sheet.fill_defaults(), self.list_key)[self.list_index]

    def get_sheet_with_defaults(self) -> Any:
        sheet = self.entry.sheet.fill_defaults()
        if not self.list_key:
            return sheet
        return self.get_source_sheet().fill_defaults(sheet, self.list_key == "attacks")

    def get_field_value(self, key: str) -> Any:
        """Return the sheet's value for `key`, else the default that the game supplies."""
        sheet = self.get_source_sheet()
        attribute_names = dict(zip(sheet.list_field_names(), type(sheet).model_fields, strict=True))
        is_explicit = attribute_names[key] in sheet.model_fields_set
        return getattr(
            sheet if is_explicit else self.get_sheet_with_defaults(), attribute_names[key]
        )

    def get_dice(self, key: str) -> DiceExpression | None:
        value = self.get_field_value(key)
        return value if isinstance(value, DiceExpression) else None

    def materialize_fields(self, sheet: FieldData) -> FieldData:
        """Return this owner's fields within `sheet`, after writing the game's defaults into it."""
        if not self.list_key:
            return sheet
        if (
            any(key in sheet for key in LIBRARY_FIELDS)
            and self.list_key in self.entry.expanded_data
        ):
            return self.materialize_library_ability(sheet)
        if not sheet.get(self.list_key):
            abilities = getattr(self.entry.sheet.fill_defaults(), self.list_key)
            sheet[self.list_key] = [
                {"name": ability.name, "damage": format_field_value(ability.damage)}
                for ability in abilities
            ]
        sheet[self.list_key] = fields.ensure_list(sheet[self.list_key])
        owner_data: FieldData = sheet[self.list_key][self.list_index]
        # A weapon given only by name loses its other defaults, such as range, once `damage` is set.
        source_sheet = self.get_source_sheet()
        if source_sheet.damage is None and self.get_sheet_with_defaults().damage is not None:
            source_values = (
                getattr(source_sheet, name) for name in type(source_sheet).model_fields
            )
            for key, value in zip(source_sheet.list_field_names(), source_values, strict=True):
                if owner_data.get(key) is None and self.get_field_value(key) != value:
                    owner_data[key] = format_field_value(self.get_field_value(key))
        return owner_data

    def materialize_library_ability(self, sheet: FieldData) -> FieldData:
        """Copy this ability onto `sheet`, where it replaces the library's, and return it."""
        expanded_entries = fields.ensure_list(self.entry.expanded_data[self.list_key])
        expanded_entry = expanded_entries[self.list_index]
        entries = {
            get_definition_name_key(data): data
            for data in fields.ensure_list(sheet.get(self.list_key) or [])
        }
        # One attack on the sheet turns off all default weapons, so every attack is copied.
        for data in expanded_entries if self.list_key == "attacks" else [expanded_entry]:
            key = get_definition_name_key(data)
            entries[key] = deepcopy(dict(data)) | entries.get(key, {})
        sheet[self.list_key] = list(entries.values())
        owner_data: FieldData = entries[get_definition_name_key(expanded_entry)]
        return owner_data


def format_field_value(value: Any) -> str:
    if isinstance(value, tuple):
        return "/".join(str(part) for part in value if part)
    return value.text if isinstance(value, DiceExpression) else str(value).lower()
