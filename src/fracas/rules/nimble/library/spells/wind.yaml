# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Wind
features:
  - name: Razor Wind
    rank: 0
    abilities:
      - tags: wind school
        range: 12
        damage: 1d4 + 2*(LVL/5)
        type: slashing
        vicious: true
        on_hit: {target: enemy, around: target, reach: 1, copies_damage: true}
  - name: Breath of Life
    rank: 0
    abilities: [{tags: wind school, range: 6 + 2*(LVL/5), if_target: dying, heal: 1}]
  - name: Vicious Mockery
    rank: 0
    named_only: true
    abilities:
      - tags: wind school
        range: 12
        damage: 1d4 + INT + 2*(LVL/5)
        type: psychic
        ignores_armor: true
        condition: taunted
        until: end of target's next turn
  - name: Blustery Gale
    rank: 1
    abilities:
      - tags: wind school
        cost: 2
        range: 12
        damage: 3d4
        type: bludgeoning
        during:
          - {if: target is flying or target size <= small, advantage: attack}
          - adjust: {collision damage: 5}
        on_hit:
          - {if_target: size <= small, push: 2*(2 + UPCAST)}
          - {if_target: size = medium, push: 2 + UPCAST}
          - {if_target: size = large, push: (2 + UPCAST)/2}
  - name: Barrier of Wind
    rank: 2
    abilities:
      - tags: wind school
        cost: reaction
        when: attacked
        if: using ranged
        until: end of round
        effect: {disadvantage: ranged attack against}
        do:
          ends_on: [was hit, was missed]
          effect:
            name: Wind Guard
            hidden: true
            defense: 3*UPCAST
            abilities: {name: Wind Guard, when: about to be hit, quiet: true, grants: defend}
  - name: Fly
    rank: 3
    abilities:
      - tags: wind school
        concentration: true
        target: ally
        targets: 1 + UPCAST
        until: 10 minutes
        effect: {fly: 12}
  - name: Eye of the Storm
    rank: 4
    note: Placing a creature within 1 space of the storm's Reach is not enforced.
    abilities:
      - tags: wind school
        cost: 2
        area: {shape: cube, radius: 3 + UPCAST}
        target: enemy
        damage: 4d4 + 10
        type: bludgeoning
        attack_roll: true
        save: str
        move: {distance: 7 + 2*UPCAST, mode: teleport}
  - name: Updraft
    rank: 5
    abilities:
      - tags: wind school
        cost: 3
        range: 12 + 2*UPCAST
        area: {shape: cube, size: 5 + UPCAST}
        target: enemy
        effect: {name: aloft, hidden: true}
        until: end of turn
        do:
          repeat: 100
          if_target: aloft
          save: dex
          damage: 1d6
          type: bludgeoning
          condition: prone
          on_miss: {cures: aloft}
  - name: Thousand Cuts
    rank: 6
    abilities:
      - tags: wind school
        cost: 3
        range: 12
        area: {shape: cube, size: 3 + 2*UPCAST}
        target: enemy
        damage: d44
        type: slashing
        during: {advantage: attack}
  - name: Boisterous Winds
    rank: 7
    abilities:
      - tags: wind school
        cost: 2
        concentration: true
        target: ally
        targets: 13
        reach: 12
        until: (1 + UPCAST) minutes
        effect:
          disadvantage: ranged attack against
          fly: 12
          abilities: {name: Ride the Wind, cost: free, per_round: 1, move: speed}
        options: {name: more targets, change: {requires: UPCAST > 0, targets: 13 + 2*UPCAST, until: 1 minute}}
  - name: Feather Fall
    rank: 0
    combat: false
  - name: Helpful Gust
    rank: 0
    combat: false
  - name: Wind Whisper
    rank: 0
    combat: false
