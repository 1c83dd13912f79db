"""Taking, leaving, revoking and transferring seats, and keeping their keys in step with a fight."""

from collections.abc import Mapping
from dataclasses import replace

from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.errors import Refusal
from fracas.live.participants import Participant
from fracas.web.access_keys import AccessKey, AccessKeyStore, generate_secret
from fracas.web.fight_identity import FightReference

MAX_DEVICE_COUNT = 32
BLOCKED_DEVICE_MESSAGE = "The GM has revoked this device's link. Ask the GM for a new one."


def build_stable_hero_id(hero: Fighter) -> str:
    """Return an id that survives a rename. After an undo, `id` alone can denote another hero."""
    return f"{hero.id}/{hero.creature_type}"


def get_hero_sheet_name(key: AccessKey) -> str:
    return key.hero_id.partition("/")[2]


def synchronize_key_with_hero(key: AccessKey, fight: Fight) -> AccessKey:
    """Return `key` with the current name of its hero, if its seat is a hero with no `player`."""
    heroes = {
        build_stable_hero_id(fighter): fighter
        for fighter in fight.fighters
        if fighter.is_hero and not fighter.player and fighter.master is None
    }
    players = {fighter.player.casefold() for fighter in fight.fighters}
    seat_name = key.player.casefold()
    matches = (
        [heroes[key.hero_id]]
        if key.hero_id in heroes
        else [hero for hero in heroes.values() if hero.name.casefold() == seat_name]
    )
    if not (matches or key.hero_id or seat_name in players):
        # The hero was renamed before this key was first used in the fight.
        matches = [hero for hero in heroes.values() if hero.creature_type.casefold() == seat_name]
    if len(matches) != 1:
        return key
    hero = matches[0]
    # Taking the name of another player would grant control of that player's fighters.
    is_name_in_use = hero.name.casefold() in players - {seat_name, hero.creature_type.casefold()}
    return replace(
        key, hero_id=build_stable_hero_id(hero), player=key.player if is_name_in_use else hero.name
    )


def synchronize_seats(
    key_store: AccessKeyStore, reference: FightReference, fight: Fight
) -> list[int]:
    """Update the keys of `reference` from `fight`, and return the ids of the seated fighters."""
    with key_store.lock:
        stored_keys = key_store.list_fight_keys(reference)
        keys = [
            synchronize_key_with_hero(key, fight) if key.role == "player" else key
            for key in stored_keys
        ]
        if keys != stored_keys or any(key.fight_id != reference.id for key in keys):
            key_store.store_keys_best_effort(replace(key, fight_id=reference.id) for key in keys)
    participants = [Participant(key.player) for key in keys if key.player and key.is_taken]
    return [
        fighter.id
        for fighter in fight.fighters
        if any(participant.can_control_fighter(fighter) for participant in participants)
    ]


def is_seat_available(key_store: AccessKeyStore, fight: FightReference, player: str) -> bool:
    seat_keys = key_store.list_seat_keys(fight, "player", player)
    return not any(key.is_taken or key.is_reserved for key in seat_keys)


def find_device_seat_key(
    key_store: AccessKeyStore, fight: FightReference, device_id: str
) -> AccessKey | None:
    keys = key_store.list_fight_keys(fight)
    return next((key for key in keys if key.player and device_id in key.device_ids), None)


def is_device_blocked(key_store: AccessKeyStore, fight: FightReference, device_id: str) -> bool:
    return any(device_id in key.blocked_device_ids for key in key_store.list_fight_keys(fight))


def copy_key_with_device_claim(key: AccessKey, device_id: str) -> AccessKey:
    device_ids = dict.fromkeys(filter(None, (*key.device_ids, device_id)))
    return replace(key, is_taken=True, device_ids=tuple(device_ids)[-MAX_DEVICE_COUNT:])


def claim_seat_key(
    key_store: AccessKeyStore,
    fight: FightReference,
    player: str,
    invitation: AccessKey,
    device_id: str,
) -> AccessKey:
    """Return the key of the seat `player`, or the view-only key if `player` is empty."""
    with key_store.lock:
        if is_device_blocked(key_store, fight, device_id):
            raise Refusal(BLOCKED_DEVICE_MESSAGE)
        if player and not is_seat_available(key_store, fight, player):
            raise Refusal(f"seat '{player}' is taken; if it is yours, ask the GM for your own link")
        key = key_store.get_or_create_seat_key(fight, "player" if player else "screen", player)
        return key_store.store_key(
            replace(copy_key_with_device_claim(key, device_id), invitation=invitation.secret)
        )


def revoke_seat(key_store: AccessKeyStore, key: AccessKey) -> None:
    """Replace all keys of the seat of `key`, and block their devices at the invitation."""
    fight = FightReference(key.fight, key.fight_id)
    with key_store.lock:
        seat_keys = key_store.list_seat_keys(fight, key.role, key.player)
        new_keys = [
            AccessKey(
                generate_secret(),
                key.role,
                key.fight,
                key.player,
                fight_id=key.fight_id,
                hero_id=key.hero_id,
                is_reserved=any(old_key.is_taken or old_key.is_reserved for old_key in seat_keys),
            )
        ]
        if device_ids := [device_id for old_key in seat_keys for device_id in old_key.device_ids]:
            invitation = key_store.get_or_create_seat_key(fight, "invitation")
            blocked_device_ids = tuple(dict.fromkeys((*invitation.blocked_device_ids, *device_ids)))
            new_keys.append(replace(invitation, blocked_device_ids=blocked_device_ids))
        key_store.update_keys(new_keys, removed_keys=seat_keys)


def transfer_seats(
    key_store: AccessKeyStore,
    source: FightReference,
    target: FightReference,
    target_seats: list[str],
    new_hero_names: Mapping[str, str],
) -> None:
    """Move the keys of `source` to `target`, which keeps its own.

    `new_hero_names` maps heroes' names in the source's encounter to those in the target's. A seated
    player who has no seat in `target_seats` follows too, and watches.
    """
    seats = {seat.casefold(): seat for seat in target_seats}
    with key_store.lock:
        moved_keys = []
        for key in key_store.list_fight_keys(source):
            sheet_name = get_hero_sheet_name(key)
            new_name = new_hero_names.get(key.player) or new_hero_names.get(sheet_name, "")
            names = (new_name if key.hero_id else "", key.player, sheet_name)
            seat = next((seats[name.casefold()] for name in names if name.casefold() in seats), "")
            if seat or key.is_taken or not key.player:
                player = seat or sheet_name or key.player
                moved_keys.append(
                    replace(key, fight=target.name, fight_id=target.id, player=player, hero_id="")
                )
        # Removing the keys first puts them last, so the target's own links stay on display.
        key_store.update_keys(moved_keys, removed_keys=moved_keys)
