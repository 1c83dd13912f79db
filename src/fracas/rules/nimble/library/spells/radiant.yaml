# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Radiant
features:
  - name: Rebuke
    rank: 0
    abilities:
      - tags: radiant school
        reach: 4
        damage: 1d6 + 2*(LVL/5)
        type: radiant
        ignores_armor: true
        during: {adjust: [cannot miss]}
      - name: Rebuke the Wicked
        when: about to deal damage
        if: using rebuke and (defender is undead or defender is frightened or defender is behind cover)
        quiet: true
        set_amount: 2*amount
  - name: True Strike
    rank: 0
    abilities:
      - tags: radiant school
        reach: 2 + LVL/5
        effect: {advantage: attack, once: true}
        until: end of target's next turn
  - name: Heal
    rank: 1
    abilities:
      - tags: radiant school
        heal: (1 + UPCAST)d6 + KEY
        options:
          - {name: more targets, change: {requires: UPCAST > 0, heal: 1d6 + KEY, targets: 1 + UPCAST}}
          - {name: farther, change: {requires: UPCAST > 0, heal: 1d6 + KEY, reach: 1 + 4*UPCAST}}
        one_of:
          by_level:
            10:
              - {name: Wound, if: UPCAST >= 4 and target wounds, target: target, lose: {wounds: 1}}
              - {name: Condition, if: UPCAST >= 4, cures: any}
  - name: Lifebinding Spirit
    rank: 1
    named_only: true
    values: {spirit_dice: 1, spirit_reach: 4, spirit_upcast: 0, spirit_damage: 0}
    # The spirit is its healing uses and its die, which last until a Safe Rest.
    pools:
      - {name: spirit, max: "max(1, TIER) + spirit_upcast", start: 0, refill: long rest}
      - {name: spirit die, max: 20, start: 0, refill: long rest, hidden: true}
    abilities:
      - tags: radiant school
        target: self
        set:
          spirit: 1 + UPCAST + spirit_upcast
          spirit die: >-
            min(12, 6 + 2*(UPCAST + spirit_upcast)) + 8*(spirit_upcast > 0 and UPCAST >= 3)
      - name: Spirit Heal
        tags: spirit action
        spend: {spirit: 1}
        reach: spirit_reach
        heal: (spirit_dice)d(spirit die) + WIL
      # A Primary Die has a fixed size, so there is one attack for each.
      - name: Spirit
        when: always
        effect:
          - if: spirit > 0 and spirit die = 6
            abilities:
              name: Spirit Attack
              tags: spirit action
              reach: spirit_reach
              damage: (spirit_dice)d6 + WIL + spirit_damage
              type: radiant
              ignores_armor: true
          - if: spirit > 0 and spirit die = 8
            abilities:
              name: Spirit Attack
              tags: spirit action
              reach: spirit_reach
              damage: (spirit_dice)d8 + WIL + spirit_damage
              type: radiant
              ignores_armor: true
          - if: spirit > 0 and spirit die = 10
            abilities:
              name: Spirit Attack
              tags: spirit action
              reach: spirit_reach
              damage: (spirit_dice)d10 + WIL + spirit_damage
              type: radiant
              ignores_armor: true
          - if: spirit > 0 and spirit die = 12
            abilities:
              name: Spirit Attack
              tags: spirit action
              reach: spirit_reach
              damage: (spirit_dice)d12 + WIL + spirit_damage
              type: radiant
              ignores_armor: true
          - if: spirit > 0 and spirit die = 20
            abilities:
              name: Spirit Attack
              tags: spirit action
              reach: spirit_reach
              damage: (spirit_dice)d20 + WIL + spirit_damage
              type: radiant
              ignores_armor: true
  - name: Warding Bond
    rank: 2
    abilities:
      - tags: radiant school
        target: ally
        targets: 1 + UPCAST
        reach: 100
        if_target: target is not self
        until: 1 minute
        effect:
          abilities:
            name: Share the Blow
            when: about to take damage
            if: (using attack or using area) and count(it is source)
            quiet: true
            target: self
            do:
              - {name: Warding Bond, target: source, if: amount > 1, damage: amount/2}
              - {name: Warding Bond, set_amount: (amount + 1)/2}
  - name: Shield of Justice
    rank: 3
    abilities:
      - tags: radiant school
        cost: reaction
        when: about to be hit
        if: self is able to defend
        grants: defend
        ends_on: [defended, was missed]
        effect:
          hidden: true
          defense: 5*UPCAST
          abilities:
            {name: Reflection, when: defended, target: attacker, damage: amount, type: radiant, ignores_armor: true}
  - name: Condemn
    rank: 4
    note: A trait that reduces damage of every type still reduces it.
    abilities:
      - tags: radiant school
        cost: 2
        reach: 4 + UPCAST
        if_target: my guilty
        attack_roll: false
        damage: 30
        ignores_armor: true
        defendable: false
        effect: {name: condemned, advantage: {attack against: 1 + UPCAST}, once: true}
      - name: Witness a Crit
        when: was crit
        who: [self, ally]
        quiet: true
        target: attacker
        effect: {name: guilty, hidden: true}
        until: end of user's next turn
  - name: Vengeance
    rank: 5
    abilities:
      - tags: radiant school
        cost: 2
        reach: 1 + UPCAST
        if_target: my merciless
        damage: 1d100
        type: radiant
        during: {if: UPCAST > 0, advantage: {attack: "max(1, UPCAST)"}}
      - name: Witness Cruelty
        when: [attacked, dropped]
        who: ally
        if: subject is dying
        quiet: true
        target: other
        effect: {name: merciless, hidden: true}
        until: end of user's next turn
  - name: Sacrifice
    rank: 6
    note: Reviving the dead, and staying at 0 HP until a Safe Rest, are left to the GM.
    pools: {name: life force, max: 1000, start: 0, hidden: true}
    abilities:
      - tags: radiant school
        target: self
        text: >-
          you drop to 0 HP, and divide healing equal to your maximum HP among other allies within 4 spaces, or 4
          more for each tier that you upcast it
        set: {hp: 0, life force: max hp}
        do:
          repeat: count(ally)
          target: ally
          reach: 4 + 4*UPCAST
          if_target: target is not self and hp < max hp
          spend: {life force: any}
          heal: spent
  - name: Redeem
    rank: 9
    combat: false
  - name: Beautify
    rank: 0
    combat: false
  - name: Bond of Peace
    rank: 0
    combat: false
  - name: Light
    rank: 0
    combat: false
