"""Under fog of war, the autopilot and `fog skip` pass the turns of unaware creatures."""

from functools import partial

from fracas.engine.fighter import STATUS_GONE, Fighter
from fracas.engine.vision import can_locate
from fracas.live.fog.tracker import FogTracker, get_fog
from fracas.live.live_fight import LiveFight


def is_alerted(live_fight: LiveFight, fog: FogTracker, fighter: Fighter) -> bool:
    """Return whether `fighter` has taken part, has been seen by the players, or is hurt."""
    return (
        str(fighter.id) in live_fight.settings.waiting.alerted_fighter_ids
        or not (fighter.is_out_of_sight() or fighter.is_hidden)
        or fighter.id in fog.state.sightings
        or fighter.damage_taken > 0
    )


def perceives_fight(live_fight: LiveFight, fog: FogTracker, fighter: Fighter) -> bool:
    """Return whether `fighter` sees or hears an enemy or an alerted ally, even through allies."""
    fight = live_fight.fight
    observers = [fighter]
    remaining_fighters = [other for other in fight.fighters if other.status != STATUS_GONE]
    while observers:
        observer = observers.pop()
        for other in list(filter(partial(can_locate, fight, observer), remaining_fighters)):
            if other.side != fighter.side or is_alerted(live_fight, fog, other):
                return True
            remaining_fighters.remove(other)
            observers.append(other)
    return False


def is_unaware(live_fight: LiveFight, fighter: Fighter) -> bool:
    """Return whether the fog covers `fighter`, and it has not noticed the fight."""
    fog = get_fog(live_fight.fight)
    return fog is not None and not (
        live_fight.is_handed_to_bots(fighter)
        or is_alerted(live_fight, fog, fighter)
        or perceives_fight(live_fight, fog, fighter)
    )


def is_skipped_as_unaware(live_fight: LiveFight, fighter: Fighter) -> bool:
    """Return whether `fog skip` passes the turn of `fighter`."""
    fog = get_fog(live_fight.fight)
    return fog is not None and fog.state.skips_unaware and try_stay_dormant(live_fight, fighter)


def try_stay_dormant(live_fight: LiveFight, fighter: Fighter) -> bool:
    """Return whether the turn of `fighter` is passed. If not, it is alerted from now on."""
    fog, alerted_ids = get_fog(live_fight.fight), live_fight.settings.waiting.alerted_fighter_ids
    if (
        fog is None
        or str(fighter.id) in alerted_ids
        or fighter.get_controller()
        or not (fog.state.skips_unaware or live_fight.is_on_autopilot(fighter))
    ):
        return False
    fog.refresh_sight()
    if is_unaware(live_fight, fighter):
        return True
    alerted_ids.append(str(fighter.id))
    return False
