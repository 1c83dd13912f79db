rules: passes
title: Cellar
party: ../parties/us.yaml
map: |
  ....#...
  ........
  ........
heroes:
  - name: Ayla
    at: A1
  - name: Bo
    at: B2
monsters:
  - name: Rat
    hp: 6
    ac: 14
    attacks:
      - name: Mace
        bonus: 4
        damage: 1d6
    at: H3
