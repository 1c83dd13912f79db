rules: macchiato
title: The reading room
note: The silverfish count as 3 HD for as long as they keep formation.
heroes:
  - name: Pell
    hd: 2
    hp: 9
    str: 13
    dex: 11
    cha: 12
    armor: Δ6
    shield: true
    attacks:
      - {name: Sabre, damage: d8}
  - name: Moth
    hd: 1
    hp: 7
    str: 10
    dex: 13
    int: 14
    attacks:
      - {name: Sling, damage: d6, range: 30, ammo: Δ8}
    abilities:
      - {name: Flash of insight, spell: true, damage: d10, range: 30, flashy: true}
  - name: Nib
    henchling: Δ8
    serves: Pell
    hp: 3
    attacks:
      - {name: Poker, damage: d4}
monsters:
  - name: Silverfish
    count: 3
    hd: 1
    hp: 3
    morale: Δ6
    formation: true
    attacks:
      - {name: Nip, damage: d4}
  - name: Shelver
    hd: 3
    hp: 9
    armor: Δ4
    morale: Δ10
    attacks:
      - {name: Ladder, damage: d8}
