"""Reflection over engine classes: their sheet attributes, state attributes and storage keys.

`__init__` assigns an object's sheet attributes, and `reset` assigns its state attributes. The
storage key of an attribute is its name in saved fights, sheets and `Game` declarations. It equals
the attribute name, unless the class or one of its bases declares otherwise:

    STORAGE_KEYS: ClassVar[dict[str, str]] = {"turn_index": "place"}

A class also declares the keys that it added after save format 1. If a saved fight lacks one of
them, the attribute keeps its initial value:

    ADDED_STORAGE_KEYS: ClassVar[tuple[str, ...]] = ("morale",)
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any, TypeVar

from fracas.engine.ability import Ability
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter

SheetObject = TypeVar("SheetObject", bound=Fighter | Ability)

STORAGE_DECLARATIONS = frozenset({"STORAGE_KEYS", "ADDED_STORAGE_KEYS"})


def list_assigned_attributes(instance: object) -> list[str]:
    """Return the names of the public data attributes of `instance` that have a value.

    Uses `dir`, because `vars` omits the attributes of compiled classes.
    """
    return [
        name
        for name in dir(instance)
        if not name.startswith("_") and name not in STORAGE_DECLARATIONS
        if hasattr(instance, name) and not callable(getattr(instance, name))
    ]


def create_default_instance(cls: Any) -> Any:
    """Return an instance of `cls` that has default sheet attributes and has not been reset."""
    from fracas.engine.ruleset import Ruleset

    return Fight(Ruleset(), []) if cls is Fight else cls()


@cache
def get_sheet_attributes(cls: Any) -> tuple[str, ...]:
    """Return the names of the attributes that `cls.__init__` assigns."""
    return tuple(list_assigned_attributes(create_default_instance(cls)))


@cache
def get_state_attributes(cls: Any) -> dict[str, str]:
    """Return the names of the attributes that only `cls.reset` assigns, by storage key."""
    instance = create_default_instance(cls)
    instance.reset()
    sheet_attributes = get_sheet_attributes(cls)
    names = (name for name in list_assigned_attributes(instance) if name not in sheet_attributes)
    return index_by_storage_key(cls, names)


def index_by_storage_key(cls: Any, attribute_names: Iterable[str]) -> dict[str, str]:
    """Return `attribute_names` by storage key, sorted by key so that renames keep the order."""
    attributes: dict[str, str] = {}
    for name in attribute_names:
        key = get_storage_key(cls, name)
        if attributes.setdefault(key, name) != name:
            raise TypeError(
                f"attributes {attributes[key]!r} and {name!r} of {cls.__name__} "
                f"have the same storage key {key!r}"
            )
    return dict(sorted(attributes.items()))


@cache
def get_declared_storage_keys(cls: Any) -> dict[str, str]:
    """Return `STORAGE_KEYS` merged along the MRO of `cls`. A subclass's entry takes precedence."""
    return {
        name: key
        for base in reversed(cls.__mro__)
        for name, key in vars(base).get("STORAGE_KEYS", {}).items()
    }


@cache
def get_renamed_attributes(cls: Any) -> dict[str, str]:
    """Return the inverse of `get_declared_storage_keys`: attribute names by storage key."""
    return {key: name for name, key in get_declared_storage_keys(cls).items()}


@cache
def get_added_storage_keys(cls: Any) -> frozenset[str]:
    """Return the union of `ADDED_STORAGE_KEYS` along the MRO of `cls`."""
    return frozenset(
        key for base in cls.__mro__ for key in vars(base).get("ADDED_STORAGE_KEYS", ())
    )


def get_storage_key(cls: Any, attribute_name: str) -> str:
    """Return the storage key of the attribute `attribute_name` of `cls`."""
    return get_declared_storage_keys(cls).get(attribute_name, attribute_name)


def resolve_attribute_name(cls: Any, name: str) -> str:
    """Return the attribute name for `name`, which is a storage key or an attribute of `cls`."""
    return get_renamed_attributes(cls).get(name, name)


def copy_sheet_attributes(original: SheetObject) -> SheetObject:
    """Return a new fighter or ability with the sheet attributes of `original`, and no state."""
    cls: Any = type(original)
    copy: SheetObject = cls()
    for name in get_sheet_attributes(cls):
        # `Fighter.alone` refers to its own instance.
        if name != "alone":
            setattr(copy, name, getattr(original, name))
    return copy
