rules: passes
title: Cellar
party: ../parties/us.yaml
map: |
  ....#...
  ........
  ........
heroes:
  - name: Maud
    at: B1
  - ac: 15
    at: A1
    attacks:
      - bonus: +4
        damage: 1d6+2
        name: Mace
    hp: 14
    name: Ayla
    player: Sam
  - ac: 13
    at: B2
    attacks:
      - bonus: 5
        damage: 1d8
        name: Bow
    hp: 12
    name: Bo
  - ac: 10
    at: A3
    attacks:
      - bonus: 1
        damage: 1d4
        name: Club
    hp: 9
    name: Guide
monsters:
  - ac: 11
    at: H3
    attacks:
      - bonus: 3
        condition:
          - poisoned
        damage: 1d8
        name: Bite
        until: end of Bo's next turn
    goes_for:
      - bo
    hp: 30
    name: Rat
