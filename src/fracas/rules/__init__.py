"""Game discovery. Each subpackage is a game; other packages add games through an entry point."""

import pkgutil
from importlib import import_module

from fracas.contract.game import Game
from fracas.contract.override_validation import validate_installed_game
from fracas.errors import BadInput, format_suggestion

ENTRY_POINT_GROUP = "fracas.games"


def list_built_in_game_ids() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__) if module.ispkg]


def list_game_ids() -> list[str]:
    from importlib.metadata import entry_points

    installed_ids = sorted(entry_points(group=ENTRY_POINT_GROUP).names)
    return list(dict.fromkeys([*list_built_in_game_ids(), *installed_ids]))


def find_game(game_id: str) -> Game:
    normalized_id = game_id.strip().casefold()
    if normalized_id in list_built_in_game_ids():
        game = import_module(f"{__name__}.{normalized_id}").GAME
    elif normalized_id in list_game_ids():
        from importlib.metadata import entry_points

        game = entry_points(group=ENTRY_POINT_GROUP)[normalized_id].load()
    else:
        raise BadInput(
            f"unknown game '{game_id[:40]}'{format_suggestion(normalized_id, list_game_ids())}"
        )
    if not isinstance(game, Game):
        raise BadInput(
            f"the plug-in for '{normalized_id}' gives a {type(game).__name__}, not a Game"
        )
    validate_installed_game(game)
    return game
