# The ambush at the ford. Émilie's notes 🐉
---
Rules:   d20      # the game
title: "Trouble: at the mill"
Notes: >
    Folded text that
    spans lines.

map: |   # drawn by hand
     ######
     #....#
     ######

heroes:
# the tank
-   name: 'Wren'   # played by Sam
    HP: 018
    ac : 16
    attacks:
        - &sword {name: Longsword, bonus: +5, damage: 1d8+3}   # heirloom
        -   name: Dagger
            Damage-Type: piercing
            # thrown, usually

# the healer
-
    name: Tam
    hp: 12
    note: a plain scalar
      on two lines
    mana:
    attacks: [*sword, {name: Sling, range: 30}]

# ---- enemies ----

monsters:
  # the leader
  - &bandit
    name: Bandit
    hp: &hp 2d8+2   # rolled
    tags: [ human,thief , "a, b" ]
  - <<: *bandit   # a copy
    name: Archer
    count: 3
  - Goblin  # bare name
  -
  - {name: Rat, hp: *hp, mana: , tags: []}
  - - nested
    - list
options: {
    flanking: yes,   # house rule
    # tried once
    morale: no,
    smile: "\ud83d\ude00 ok",
  }
last: |-
  no final newline
