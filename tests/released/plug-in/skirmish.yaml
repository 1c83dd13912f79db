rules: d20
title: Trouble at the mill
heroes:
  - name: Wren
    hp: 18
    ac: 16
    initiative: 1
    attacks:
      - {name: Longsword, bonus: 5, damage: 1d8+3}
  - name: Tam
    hp: 12
    ac: 13
    initiative: 3
    mana: 2
    attacks:
      - {name: Sling, bonus: 4, damage: 1d4+2, range: 30}
    abilities:
      - {name: Mend, heal: 1d8+2, mana: 1}
      - {name: Dazzle, save: wis, dc: 12, condition: blinded, until: save, mana: 1}
monsters:
  - name: Bandit
    count: 3
    hp: 2d8+2
    ac: 12
    attacks:
      - {name: Cudgel, bonus: 3, damage: 1d6+1}
