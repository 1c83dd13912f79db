# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Zephyr
features:
  - name: Iron Defense
    set: {armor: {by_level: {1: DEX + STR, 13: 2 * (DEX + STR)}}}
  - name: Swift Fists
    abilities: [{when: always, if: using unarmed, effect: {adjust: [unrushed]}}]
  - name: Swift Feet
    level: 2
    set: {initiative: DEX + LVL}
    add: {speed: {by_level: {2: 2, 9: 4}}}
  - name: Burst of Speed
    level: 2
    pools:
      - {name: Bursts, max: DEX + extra_bursts, refill: fight}
      - {name: maneuver, max: 1, refill: turn, hidden: true}
      - {name: defends, max: 1, start: 0, refill: round, hidden: true}
    values: {extra_bursts: 0, windstep_bonus: 0, echoes: 0}
    abilities:
      - {name: Count Defends, when: defend, quiet: true, gain: {defends: 1}}
      - name: Slipstream
        when: about to be hit
        if: defends = 0
        spend: &burst {bursts: 1, maneuver: 1}
        target: self
        grants: defend
        cancel: true
      - {name: Whirling Defense, when: about to be hit, if: defends = 0, spend: *burst, target: self, effect: {name: Whirling}, until: start of user's next turn}
      - {name: Whirl, when: about to be hit, if: is whirling, quiet: true, target: self, grants: defend, ignores_limits: true}
      - name: Swiftstrike
        modifies: weapon
        options:
          name: Swiftstrike
          change:
            cost: free
            spend: *burst
            during: {name: Swiftstrike, adjust: [unrushed]}
            on_hit:
              - by_level: {7: {name: Share My Pain, if: echoes = 1, target: enemy, around: target, reach: 100, if_target: target distance <= 2, copies_damage: true}}
              - by_level: {15: {name: Echoed Agony, if: echoes > 1, target: enemy, targets: 2, around: target, reach: 100, if_target: target distance <= 4, copies_damage: true}}
      - name: Windstep
        cost: free
        spend: *burst
        target: self
        effect: {name: Windstepping, hidden: true}
        until: end of turn
        move: {distance: speed + windstep_bonus, ignores_terrain: true}
  - name: Kinetic Momentum
    level: 3
    abilities: [{when: wounded, gain: {bursts: amount}, exceeds_max: true}]
  - name: Ethereal Projection
    level: 3
    combat: false
  - name: Unyielding Resolve
    level: 4
    pools: [{name: Resolve, max: {by_level: {4: 1, 10: 2, 17: 3}}, refill: fight}]
    abilities:
      - {when: about to be wounded, if: resolve > 0, spend: {resolve: "min(amount, resolve)"}, optional: false, set_amount: amount - spent}
      - by_level: {17: {name: Unyielding Body, when: always, if: is dying, effect: {advantage: str save}}}
  - name: Reverberating Strikes
    level: 5
    abilities: [{modifies: melee and weapon, change: {extra_damage: {damage: LVL, type: bludgeoning}}}]
  - name: Infuse Strength
    level: 6
    abilities: [{target: ally, if_target: target is ally, spend: {hit dice: any}, heal: spent d8 + spent * STR}]
  - name: Windborne
    level: 20
    values: {extra_bursts: 1}
    abilities: [{when: always, effect: {actions: 1, adjust: [dying actions]}}]
choices:
  - name: Subclass
    levels: [3]
    options:
      - name: Way of Pain
        aliases: [Pain]
        features:
          - name: Bring the Pain
            level: 3
            abilities:
              - {when: attack roll against, if: using melee and not crit, optional: true, per_round: 1, set_outcome: crit}
              - {name: Endure the Pain, when: about to take damage, if: crit, set_amount: (amount + 1) / 2}
              - name: Return the Pain
                when: damaged
                if: crit
                target: attacker
                damage: amount
                ignores_armor: true
                do: {name: Double the Pain, if: target is standing, spend: wounds, damage: amount, ignores_armor: true}
          - name: Share My Pain
            level: 7
            values: {echoes: 1}
          - name: Pain Sharpens the Mind
            level: 11
            abilities:
              - {when: always, if: is bloodied, effect: [{advantage: save}, {if: attacks this turn = 0, advantage: attack}]}
              - {name: Count attacks, when: [hit, miss], quiet: true, gain: {attacks this turn: 1}}
            pools: [{name: attacks this turn, max: 1, start: 0, refill: turn, hidden: true}]
          - name: Echoed Agony
            level: 15
            replaces: [Share My Pain]
            values: {echoes: 2}
            note: The GM keeps the second target within Reach 2.
      - name: Way of Flame
        aliases: [Flame]
        features:
          - name: Exploding Soul
            level: 3
            abilities:
              - {name: Suffer a Wound, cost: free, per_round: 1, target: self, gain: {wounds: 1}}
              - {when: wounded, target: enemy, targets: all, pick: nearest, reach: 2, spares: all, damage: STR + wounds, ignores_armor: true, condition: smoldering}
          - name: Blazing Speed
            level: 7
            values: {windstep_bonus: 2}
            note: After a Windstep, the player names the enemies that were passed through.
            abilities:
              - cost: free
                per_turn: 1
                if: is windstepping
                targets: 20
                reach: 20
                target: enemy
                on_hit:
                  - {if_target: target is smoldering, name: Double Burn, optional: true, damage: STR + DEX, type: fire, cures: smoldering}
                  - {damage: STR + DEX, type: fire}
          - name: Chain Reaction
            level: 11
            note: The fire spreads only to enemies within 2 spaces of the target; the GM deals further jumps.
            abilities:
              - {when: crit, per_turn: 1, target: enemy, targets: all, around: defender, reach: 2, spares: all, damage: STR + wounds, type: fire}
          - name: Burning Soul
            level: 15
            abilities: [{when: about to deal damage, if: about fire, set_amount: 2 * amount}]
  - name: Martial Arts
    levels: [4, 6, 8, 10, 12, 14, 16, 18]
    options:
      - name: Kinetic Barrage
        abilities: [{when: miss, target: self, effect: {add: {damage: STR}, stacks: true}, until: end of fight}]
      - name: Quickstrike
        abilities:
          - {when: interpose, target: self, grants: unarmed, against: attacker, do: {if: attacker is not standing, cancel: true}}
      - name: Bodily Discipline
        abilities: [{target: self, cures: any}]
      - name: Vital Rejuvenation
        abilities: [{when: healed, per_turn: 1, target: ally, pick: ask, reach: 6, if_target: target is ally, heal: STR}]
      - name: Mighty Soul
        abilities:
          - {name: Unmoved, when: always, effect: {adjust: [immovable]}}
          - {when: save roll, if: failure and die > 1, spend: {wounds: any}, set_amount: amount + spent * STR}
      - name: Blur
        abilities:
          - when: defend
            optional: true
            per_encounter: 1
            move: {distance: speed / 2, away_from: attacker}
            do: {if: is not reachable or (not on a map and using melee), cancel: true}
      - name: Enduring Soul
        abilities: [{when: round start, if: round = 1, gain: {hit dice: actions}, expires: true, exceeds_max: true}]
      - name: Use Momentum
        note: After a miss, the new target takes only the dice that were rolled. The attack's other effects are not passed on.
        abilities:
          - when: [defended, attack roll against]
            if: miss and using melee
            optional: true
            target: attacker
            swap: self
            do: {target: enemy, around: attacker, reach: 1, damage: amount}
      - name: Airshift
        note: Walls, ceilings, water and hazards are left to the GM.
        abilities:
          - {when: always, effect: {adjust: [ignores difficult terrain]}}
          - {name: Slip Free, when: about to gain effect, if: about grappled and is not unconscious, cancel: true}
      - name: I Jump On His Back!
        note: It is used beside an enemy after a Windstep. The GM checks that the move could have entered its space.
        abilities:
          - cost: free
            if: is windstepping
            target: enemy
            if_target: target size >= self size
            mounts: true
          - {name: Rider's Advantage, when: always, if: using melee and target is carrier, effect: {advantage: attack}}
          - {name: Deflect to Carrier, when: defended, if: is riding, target: anyone, pick: nearest, reach: 2, if_target: target is carrier, damage: amount}
      - name: Windstrider
        note: The GM checks that the ally was on the path, and ends beside it.
        abilities: [{cost: free, per_turn: 1, if: is windstepping, target: ally, targets: 6, reach: 20, if_target: target is ally, move: {distance: speed, provokes: false}}]
  - name: Epic Boon
    levels: [19]
    from: [epic-boons]
  - name: Weapon
    levels: [1, 1]
    from: [weapons]
    defaults: [Unarmed Strike, Staff]
    unless: attacks
