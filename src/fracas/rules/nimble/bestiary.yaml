heroes:
  - name: Brannoch
    class: oathsworn
    level: 2
    hp: 24
    armor: 9
    str: 2
    wil: 2
    int: -1
    attacks:
      - {name: Battleaxe}
    abilities:
      - {name: Vow of embers, when: hit, damage: 1d6, type: radiant, per_round: 1}
      - {name: Steady hand, tier: 1, heal: 1d8+2}
  - name: Sefa
    class: cheat
    level: 2
    hp: 15
    armor: 6
    dex: 3
    int: 1
    str: -1
    wil: -1
    attacks:
      - {name: Rapier}
      - {name: Shortbow}
    abilities:
      - {name: Twist the knife, when: crit, damage: 2d6, per_turn: 1}
      - {name: Healing potion}
  - name: Ondry
    class: mage
    level: 2
    hp: 14
    armor: 3
    int: 3
    dex: 1
    str: -1
    wil: -1
    attacks:
      - {name: Cinder, tier: 0, damage: 1d10, type: fire, range: 8}
    abilities:
      - {name: Hailstorm, tier: 1, cost: 2, damage: 3d6, type: cold, area: {shape: cone, size: 3}}
      - {name: Muddle, tier: 1, save: wil, condition: dazed, range: 6}
  - name: Hazel
    class: shepherd
    level: 2
    hp: 23
    armor: 7
    wil: 2
    str: 2
    int: -1
    attacks:
      - {name: Crook, damage: 1d6+2, type: bludgeoning}
    abilities:
      - {name: Mend, tier: 1, heal: 2d6+2, range: 4}
monsters:
  - name: Mudlark
    level: 1/2
    hp: 18
    attacks:
      - {name: Boathook, damage: 1d6+3, type: piercing}
  - name: Reed slinger
    level: 1/3
    hp: 15
    attacks:
      - {name: Sling, damage: 1d6+2, type: bludgeoning, range: 8}
  - name: Lock-keeper
    level: 3
    hp: 33
    armor: medium
    attacks:
      - {name: Windlass, damage: 1d8+4, type: bludgeoning, times: 2}
  - name: Bilge rat
    minion: true
    size: tiny
    attacks:
      - {name: Bite, damage: 1d4, type: piercing}
  - name: The Weir Mother
    level: 2
    legendary: true
    size: large
    hp: 110
    armor: medium
    last_stand: 25
    dc: 11
    attacks:
      - {name: Lash, damage: 2d6+2, type: bludgeoning, reach: 2}
    abilities:
      - name: Undertow
        area: {shape: line, size: 6}
        damage: 2d6
        save: str
        half: true
        condition: prone
        per_encounter: 2
      - {name: Spate, when: bloodied, effect: {add: {damage: 2}}}
