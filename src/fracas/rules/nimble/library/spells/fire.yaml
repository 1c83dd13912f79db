# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Fire
features:
  - name: Flame Dart
    rank: 0
    abilities:
      - tags: fire school
        range: 8
        damage: 1d10 + 5*(LVL/5)
        type: fire
        on_hit: {if: crit, condition: smoldering}
  - name: Heart's Fire
    rank: 0
    abilities:
      - tags: fire school
        range: 4 + LVL/5
        target: ally
        if_target: target is not self
        gain: {actions: 1}
        options: {name: off turn, change: {cost: reaction, mana: 1}}
  - name: Ignite
    rank: 1
    abilities:
      - tags: fire school
        cost: 2
        range: 8
        if_target: smoldering
        damage: 4d10 + 10*UPCAST
        type: fire
        cures: smoldering
  - name: Enchant Weapon
    rank: 2
    abilities:
      - tags: fire school
        target: ally
        concentration: true
        until: 1 minute
        effect:
          one_weapon: true
          add: {damage: KEY*(1 + UPCAST)}
          abilities: &flaming_weapon {name: Flaming Weapon, when: crit, condition: smoldering}
  - name: Flame Barrier
    rank: 3
    abilities:
      - tags: fire school
        cost: reaction
        when: about to be hit
        grants: defend
        until: start of user's next turn
        effect: &flame_barrier
          name: Flame Barrier
          abilities:
            name: Barrier Flames
            when: [was hit, was missed]
            if: using melee
            target: attacker
            damage: KEY*(1 + UPCAST)
            type: fire
            ignores_armor: true
            condition: smoldering
  - name: Pyroclasm
    rank: 4
    abilities:
      - tags: fire school
        cost: 2
        area: {shape: cube, radius: 3 + UPCAST}
        damage: 2d20 + 10 + 2*UPCAST
        type: fire
        ignores_armor: true
        save: dex
        half: true
        save_fails_if: smoldering
  - name: Fiery Embrace
    rank: 5
    note: Enemies keep their resistances and immunities.
    abilities:
      - tags: fire school
        cost: 2
        concentration: true
        area: {shape: cube, radius: 8}
        target: enemy
        condition: smoldering
        zone: {until: 1 minute, follows: true, affects: enemy, on_enter: {condition: smoldering}}
        do:
          target: ally
          targets: 1 + UPCAST
          reach: 8
          until: 1 minute
          effect:
            {name: embraced, within: 8, one_weapon: true, add: {damage: KEY}, abilities: *flaming_weapon}
  - name: Living Inferno
    rank: 7
    abilities:
      - tags: fire school
        cost: 3
        target: self
        until: start of user's next turn
        effect: *flame_barrier
        do:
          - until: start of user's next turn
            ends_on: defended
            effect: {name: Flame Guard, hidden: true, abilities: {name: Flame Guard, when: about to be hit, grants: defend}}
          - until: end of user's next turn
            effect:
              abilities:
                name: Inferno Pyroclasm
                when: turn end
                area: {shape: cube, radius: 3 + UPCAST}
                damage: 2d20 + 10 + 2*UPCAST
                type: fire
                ignores_armor: true
                save: dex
                half: true
                save_fails_if: smoldering
  - name: Dragonform
    rank: 9
    note: If the form outlasts the fight, the drop to 0 HP afterwards is left to the GM.
    abilities:
      - tags: fire school
        cost: 5
        target: self
        gain: {actions: 3}
        temp_hp: 10*LVL
        until: 10 minutes
        effect:
          size: huge
          fly: 12
          defense: LVL
          attacks:
            - {name: Tooth & Claw, reach: 2, damage: 1d20 + LVL, ignores_armor: true, condition: smoldering}
            - name: Immolating Breath
              cost: 2
              area: {shape: cone, size: 8}
              damage: KEY d20
              type: fire
              save: dex
              dc: 20
              half: true
              save_fails_if: smoldering
          abilities: {name: Form Breaks, when: damaged, if: temp hp = 0, cures: dragonform}
          on_end: {set: {hp: 0, temp hp: 0}}
  - name: Firebrand
    rank: 0
    combat: false
  - name: Fire Step
    rank: 0
    combat: false
  - name: Kindle
    rank: 0
    combat: false
