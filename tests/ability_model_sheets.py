"""Sheet fields that use pools, options and each type of question, and are valid in every game."""

import yaml

import fracas

HERO_FIELDS = yaml.safe_load("""
pools:
  - {name: fury, max: 3, die: d4}
  - {name: grace, max: 12}
  - {name: tally, max: 9, start: 0, hidden: true}
abilities:
  - {name: Rage, per_turn: 1, gain: {fury: 2, tally: 1}}
  - {name: Fury, when: always, effect: {if: using weapon, add: {damage: fury total}}}
  - {name: Mend, target: ally, spend: {grace: any}, heal: spent}
  - {name: Shrug, when: about to take damage, spend: {fury: any}, set_amount: amount - spent total}
  - {name: Parry, when: about to take damage, spend: {grace: any}, set_amount: amount - spent}
  - {name: Sting, when: hit, spend: {grace: 1}, damage: 1d4}
  - name: Mighty
    modifies: weapon
    options:
      - {name: Mighty, up_to: 2, change: {damage: OLD + N, spend: {grace: N}}}
      - {name: Reckless, combines: true, change: {damage: OLD + 1, spend: {fury: 1}}}
  - name: Stance
    one_of:
      - {name: Guard, target: self, temp_hp: 2}
      - name: Flame Form
        target: self
        effect:
          abilities:
            - {name: Spit, damage: 2}
            - {name: Scald, when: was hit, optional: true, target: attacker, damage: 1}
""")
# Each of these changes nothing that a player can observe.
SECRET_MONSTER_FIELDS = yaml.safe_load("""
pools: [{name: malice, max: 3}, {name: omens, max: 2, die: d6}]
abilities:
  - {name: Brood, when: damaged, quiet: true, gain: {omens: 1}, lose: {malice: 1}, note: it plots}
  - {name: Grudge, when: always, effect: {if: malice > 5, add: {damage taken: -1}}}
  - {name: Scales, when: about to take damage, quiet: true, set_amount: amount}
""")
WEAPON_FIELDS = {"passes": {"bonus": 0}, "dicemob": {"to_hit": "1d6"}}
GAME_FIELDS = {
    "nimble": ({"armor": 2}, {}),
    "passes": ({"ac": 12}, {"ac": 11}),
    "flarefall": ({"speed": 3}, {"speed": 2}),
    "dicemob": ({"defense": "1d6", "initiative": "1d6"}, {"defense": "1d6"}),
    "macchiato": ({"str": 12, "dex": 11, "shield": True}, {}),
}


def build_encounter_yaml(game_id):
    hero_fields, monster_fields = GAME_FIELDS[game_id]
    club = {"attacks": {"name": "Club", "damage": "1d6", **WEAPON_FIELDS.get(game_id, {})}}
    heroes = [
        {"name": name, "hp": 40, **club, **hero_fields, **HERO_FIELDS} for name in ("Ayla", "Bo")
    ]
    monster = {"name": "Orc", "count": 2, "hp": 60, **club, **monster_fields}
    data = {"rules": game_id, "heroes": heroes, "monsters": [monster | SECRET_MONSTER_FIELDS]}
    return yaml.safe_dump(data)


def load_encounter(game_id):
    return fracas.loads(build_encounter_yaml(game_id))
