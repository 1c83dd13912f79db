heroes:
  - name: Gisla
    hp: 36
    initiative: 2d6
    actions: {attack: 1, defense: 2}
    defense: 4d6
    attacks:
      - {name: Flail, to_hit: 4d6, damage: 2d6}
  - name: Tam
    hp: 24
    initiative: 3d6
    actions: {attack: 2}
    defense: 3d6
    attacks:
      - {name: Dirk, to_hit: 3d6, damage: 1d6, residual: {name: poison, damage: 1d4, rounds: 2}}
  - name: Yrsa
    hp: 20
    mana: 8
    mana_regeneration: 1
    initiative: 2d6
    defense: 2d6
    attacks:
      - {name: Rod, to_hit: 3d6, damage: 1d8, range: 30}
    abilities:
      - name: Rime
        spell: true
        mana: 3
        range: 30
        to_hit: 4d6
        damage: 2d6
        type: cold
        residual: {name: freezing, actions: {attack: -1}}
  - name: Corin
    hp: 26
    mana: 6
    initiative: 2d6
    actions: {free: 1}
    defense: 3d6
    attacks:
      - {name: Sabre, to_hit: 3d6, damage: 1d8}
    abilities:
      - {name: Rally, cost: free, targets: all, effect: {add: {attack: 2}}, until: end of round}
      - {name: Restore, spell: true, mana: 2, heal: 2d6}
monsters:
  - name: Cinder imp
    hp: 12
    initiative: 3d6
    defense: 3d6
    immune: fire
    attacks:
      - name: Hot claw
        to_hit: 3d6
        damage: 1d4
        residual: {name: burning, damage: 1d4, type: fire, rounds: 2}
  - name: Kiln guard
    hp: 26
    initiative: 2d6
    defense: 3d6
    defers: an intruder comes through the door
    attacks:
      - {name: Tongs, to_hit: 3d6, damage: 2d6}
  - name: Slag troll
    hp: 60
    regeneration: 1d4
    initiative: 1d6
    actions: {attack: 2}
    defense: 2d6
    attacks:
      - {name: Fist, to_hit: 4d6, damage: 2d6+1}
  - name: Loft spider
    hp: 17
    initiative: 2d6
    defense: 2d6
    attacks:
      - {name: Fangs, to_hit: 3d6, damage: 1d4, residual: {name: poison, damage: 1d4, rounds: 2}}
  - name: Stoker
    hp: 20
    mana: 4
    initiative: 2d6
    defense: 2d6
    attacks:
      - {name: Live coal, to_hit: 3d6, damage: 1d6, type: fire, range: 20}
    abilities:
      - {name: Stoke, spell: true, mana: 2, heal: 2d6}
