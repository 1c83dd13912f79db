rules: passes
title: The crypt door
note: Tomb robbers come back for what they left.
heroes:
  - name: Wren
    hp: 22
    ac: 15
    dex: 18
    attacks:
      - {name: Rapier, bonus: 5}
      - {name: Dagger, bonus: 5, count: 2}
  - name: Tobit
    hp: 28
    ac: 16
    str: 16
    attacks:
      - {name: Battleaxe, bonus: 5}
  - name: Una
    hp: 18
    ac: 13
    dex: 12
    slots: [3]
    attacks:
      - {name: Frost, level: 0, bonus: 5, damage: 1d8, type: cold, range: 60}
    abilities:
      - {name: Knit, level: 1, heal: 1d8+3}
monsters:
  - name: Robber
    count: 3
    hp: 3d8
    ac: 12
    dex: 12
    attacks:
      - {name: Crowbar, bonus: 3, damage: 1d6, type: bludgeoning}
  - name: Ringleader
    hp: 26
    ac: 14
    dex: 14
    attacks:
      - {name: Longsword, bonus: 4}
