rules: passes
title: Us
heroes:
  - name: Ayla
    hp: 14
    ac: 14
    attacks:
      - name: Mace
        bonus: 4
        damage: 1d6
  - name: Bo
    hp: 14
    ac: 14
    attacks:
      - name: Mace
        bonus: 4
        damage: 1d6
