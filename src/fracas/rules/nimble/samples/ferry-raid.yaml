rules: nimble
title: The ferry raid
note: River thieves rush the ferry in midstream.
heroes:
  - name: Ayla
    hp: 17
    armor: 6
    str: 2
    dex: 1
    attacks:
      - {name: Longsword, damage: 1d8+2}
    abilities:
      - {name: Healing potion}
  - name: Bo
    hp: 13
    armor: 5
    dex: 2
    attacks:
      - {name: Shortbow, damage: 1d6+2, range: 12}
  - name: Cress
    hp: 10
    armor: 2
    int: 3
    mana: 4
    attacks:
      - {name: Spark, damage: 1d10, type: lightning, range: 8, tier: 0}
    abilities:
      - {name: Squall, tier: 1, cost: 2, damage: 2d6+3, area: {shape: cone, size: 3}}
monsters:
  - name: Thief
    count: 3
    level: 1/2
    hp: 18
    attacks:
      - {name: Boathook, damage: 1d6+3}
  - name: Captain
    level: 2
    hp: 27
    armor: medium
    attacks:
      - {name: Cutlass, damage: 2d8+4}
