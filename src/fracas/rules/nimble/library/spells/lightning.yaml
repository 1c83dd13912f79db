# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Lightning
features:
  - name: Zap
    rank: 0
    abilities:
      - tags: lightning school
        range: 12
        damage: 2d8 + 6*(LVL/5)
        type: lightning
        on_miss: {target: self, copies_damage: true}
  - name: Overload
    rank: 0
    abilities:
      - tags: lightning school
        requires: charged
        area: {shape: cube, radius: 2}
        damage: 2d8 + 4*(LVL/5)
        type: lightning
        do: {target: self, cures: charged}
      - name: Become Charged
        when: damaged
        if: about lightning
        quiet: true
        target: self
        condition: charged
        until: 1 minute
  - name: Arc Lightning
    rank: 1
    abilities:
      - tags: lightning school
        cost: 2
        range: 12
        damage: 3d8 + 4*UPCAST
        type: lightning
        on_hit:
          - {target: anyone, around: target, reach: 100, pick: nearest, includes_user: true, copies_damage: true}
        on_miss: {target: self, copies_damage: true}
  - name: Alacrity
    rank: 2
    abilities:
      - tags: lightning school
        cost: reaction
        when: about to be hit
        grants: defend
        ends_on: [was hit, was missed]
        effect:
          hidden: true
          on_end:
            - {condition: charged, until: 1 minute}
            - {name: Alacrity, move: {distance: 4 + 4*UPCAST, mode: teleport}}
  - name: Stormlash
    rank: 3
    abilities:
      - tags: lightning school
        cost: 2
        area: {shape: line, size: 12}
        damage: 3d8 + 4 + 4*UPCAST
        type: lightning
        ignores_metal_armor: true
        save: str
        save_disadvantage_if: metal
        on_hit:
          - {if: margin > -5, condition: dazed}
          - {if: margin <= -5, condition: incapacitated, until: end of target's next turn}
  - name: Electrickery
    rank: 4
    abilities:
      - tags: lightning school
        cost: free reaction
        when: attacked
        who: ally
        within: 8 + 2*UPCAST
        if: using single target
        spend: {actions: 3 - 2*(self is charged)}
        target: self
        cures: charged
        do:
          target: anyone
          range: 8 + 2*UPCAST
          if_target: target is not subject and target is not attacker
          save: wil
          redirect: true
          swap: subject
  - name: Electrocharge
    rank: 5
    abilities:
      - tags: lightning school
        cost: 2
        concentration: true
        target: ally
        reach: 1 + 4*UPCAST
        condition: charged
        until: 1 minute
        effect:
          actions: 1
          defense: 5
          speed_multiplier: 2
          advantage: dex save
  - name: Ride the Lightning
    rank: 6
    note: Trading places with a willing creature, and deafness, are not played.
    abilities:
      - tags: lightning school
        cost: 3
        target: self
        move: {distance: 12, mode: teleport}
        do:
          target: anyone
          targets: all
          reach: 1
          attack_roll: true
          damage: d88
          type: lightning
          save: str
          dc: DC + UPCAST
          push: 3
          condition: prone
  - name: Seething Storm
    rank: 9
    note: One Safe Rest, not a week of it, restores the spell.
    pools: {name: storm, max: 10, start: 0}
    abilities:
      - tags: lightning school
        cost: 3
        uses: 1
        concentration: true
        target: self
        until: 1 minute
        effect:
          fly: true
          disadvantage: attack against
          abilities:
            - {name: Storm Drift, cost: free, per_round: 1, move: speed}
            - name: Storm Bolts
              text: >-
                at the end of your turn, up to 4 enemies within 4 spaces each take d88 lightning damage. Each later
                round adds 2 enemies and 2 spaces
              when: turn end
              target: self
              do:
                - repeat: 4 + 2*storm
                  target: enemy
                  reach: 24
                  if_target: target is not struck and target distance <= 4 + 2*(self storm)
                  damage: d88
                  type: lightning
                  effect: {name: struck, hidden: true}
                  until: end of turn
                - gain: {storm: 1}
            - name: Storm Upkeep
              text: at the start of your turn, you spend 3 actions or the spell ends
              when: turn start
              optional: false
              one_of:
                - {name: Maintain, spend: {actions: 3}, optional: false}
                - {name: Release, cures: seething storm}
  - name: Spark Buddy
    rank: 0
    combat: false
  - name: Spark Step
    rank: 0
    combat: false
  - name: Tempest's Command
    rank: 0
    combat: false
