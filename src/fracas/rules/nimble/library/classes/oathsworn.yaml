# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Oathsworn
features:
  - name: Radiant Judgment
    aliases: [Radiant Judgement]
    values:
      judgment_dice: {by_level: {1: 2, 14: 3}}
      judgment_die: {by_level: {1: 6, 3: 8, 5: 10, 8: 12, 10: 20}}
      judges_attackers: 1
    pools: [{name: judgment, max: judgment_dice, die: judgment_die}]
    abilities:
      - when: [attacked, interpose, save roll]
        if: other is enemy and (using attack or using damaging)
        quiet: true
        do: {if: judges_attackers and judgment = 0, gain: {judgment: judgment_dice}}
      - name: Judgment
        when: hit
        if: using melee and judgment > 0
        spend: {judgment: all}
        optional: false
        damage: spent total
        type: radiant
      - name: Wasted Judgment
        when: miss
        if: using melee and judgment > 0
        quiet: true
        set: {judgment: 0}
  - name: Lay on Hands
    pools: [{name: healing power, max: 5*LVL}]
    abilities: [{spend: {healing power: any}, heal: spent}]
  - name: Mana and Radiant Spellcasting
    level: 2
    schools: [radiant]
    set: {tier: {by_level: {2: 1, 4: 2, 6: 3, 8: 4, 10: 5, 13: 6, 17: 7}}}
  - name: Zealot
    level: 2
    abilities:
      - modifies: melee and weapon
        options:
          - name: Condemning Strike
            up_to: TIER
            change: {mana: OLD + N, extra_damage: {damage: 5*N, type: radiant}}
          - name: Blessed Aim
            up_to: min(2, TIER)
            combines: true
            change:
              mana: OLD + N
              if: mana cost <= TIER
              during: {adjust: {armor piercing: N}}
  - name: Paragon of Virtue
    level: 2
    combat: false
  - name: "My Life, for My Friends"
    level: 4
    abilities: [{when: always, effect: {adjust: [interpose discount]}}]
  - name: Master of Radiance
    level: 7
    combat: false
  - name: Unending Judgment
    level: 18
    abilities:
      - when: always
        effect: {if: judgment = 0 and using melee and using attack, add: {damage: 5}}
  - name: Glorious Paragon
    level: 20
    abilities: [{when: interpose, if: able to defend, optional: true, grants: defend}]
choices:
  - name: Subclass
    levels: [1]
    options:
      - name: Oath of Vengeance
        level: 3
        aliases: [Vengeance]
        features:
          - name: Aura of Zeal
            level: 3
            values: {aura: 4, judgment_dice: 1}
            abilities:
              - when: [attacked, save roll]
                who: ally
                within: aura
                if: judgment = 0 and other is enemy and (using attack or using damaging)
                target: self
                gain: {judgment: judgment_dice}
          - name: Avenger
            level: 7
            abilities:
              - when: wounded
                who: [self, ally]
                within: aura
                target: self
                maximize: {judgment: amount}
                do: {move: speed/2}
          - name: Unerring Judgment
            level: 11
            abilities: [{when: always, effect: {if: judgment > 0, add: {melee attack: 1}}}]
          - name: Maximum Judgment
            level: 15
            abilities: [{when: [attacked, interpose], quiet: true, maximize: {judgment: 1}}]
      - name: Oath of Refuge
        level: 3
        aliases: [Refuge]
        features:
          - name: Aura of Refuge
            level: 3
            values: {aura: 4}
            add: {armor: "WIL * min(shield, 1)"}
            abilities: [{when: always, effect: {adjust: {interpose range: aura - 2}}}]
          - name: "Face Me, Foul Creature!"
            level: 7
            abilities:
              - when: interpose
                target: attacker
                condition: taunted
                until: end of target's next turn
          - name: Glorious Reprieve
            level: 11
            abilities:
              - when: down
                who: [self, ally]
                within: aura
                if: subject is hero and subject hp = 0
                target: subject
                set: {hp: 1}
                gain: {wounds: 1}
          - name: Divine Grace
            level: 15
            abilities: [{when: interpose, effect: {resist: all}, ends_on: [was hit, was missed]}]
      - name: Oathbreaker
        named_only: true
        features:
          - name: Aura of Suffering
            values: {aura: 4, judges_attackers: -1}
            abilities:
              - {when: always, effect: {adjust: {interpose range: aura - 2}}}
              - name: Suffering
                when: was hit
                who: ally
                if: judgment = 0 and using single target and subject is interposable
                target: self
                gain: {judgment: judgment_dice}
          - name: Dark Benediction
            level: 2
            spells: [Entice, Shadow Trap, Dread Visage]
            removes_spells: [True Strike, Heal, Warding Bond]
          - name: Paragon of Power
            level: 2
            combat: false
            replaces: [Paragon of Virtue]
          - name: We All Suffer
            level: 3
            add: {max_wounds: 2}
            abilities:
              - when: [about to be wounded, save roll]
                who: ally
                within: aura
                if: (attacker is not subject) or (failure and other is enemy)
                optional: true
                target: self
                redirect: true
                do: {if: judgment = 0, gain: {judgment: judgment_dice}}
          - name: Bring Me Your Pain
            level: 3
            abilities:
              - cost: reaction
                when: down
                who: ally
                within: aura
                if: hp > 0 and subject hp = 0
                target: subject
                set: {hp: "min(hp, subject max hp)"}
                do:
                  - {if: hp > subject max hp, temp_hp: hp - subject max hp}
                  - {target: self, set: {hp: 0}}
          - name: Torment
            level: 7
            abilities:
              - when: about to deal damage
                if: defender is enemy
                spend: {healing power: any}
                set_amount: amount + spent
              - name: Tormented Hands
                when: about to heal
                only_with: Lay on Hands
                quiet: true
                set_amount: (defender is self) * 2 * amount + (defender is not self) * amount / 2
          - name: Exploit
            level: 11
            note: The enemy that takes the hit is not moved.
            abilities:
              - cost: reaction
                when: defend
                who: ally
                within: aura
                if: judgment > 0
                spend: {judgment: all}
                target: enemy
                pick: ask
                reach: aura
                if_target: target is not attacker
                redirect: true
          - name: Bloody Terror
            level: 15
            abilities:
              - when: always
                effect:
                  - {if: wounds >= 1, disadvantage: attack against}
                  - {if: wounds >= 2, disadvantage: attack against}
                  - {if: wounds >= 3, disadvantage: attack against}
  - name: Sacred Decree
    levels: [3, 6, 9, 12, 14, 16]
    options:
      - name: Courage!
        abilities:
          - when: down
            who: [self, ally]
            within: aura
            if: subject hp = 0
            per_encounter: 1
            optional: true
            target: subject
            set: {hp: 1}
      - name: Reliable Justice
        pools: [{name: judgment, advantage: 1}]
      - name: "Stand Fast, Friends!"
        abilities:
          - when: fight start
            target: ally
            targets: all
            if_target: target is ally
            temp_hp: STR+WIL
          - name: Standing Fast
            when: always
            target: ally
            targets: all
            effect:
              within: aura
              if: using frightened or using prone or using forced movement
              advantage: save
      - name: Well Armored
        abilities: [{when: interpose, temp_hp: STR}]
      - name: Explosive Judgment
        abilities:
          - cost: 2
            per_encounter: 1
            requires: judgment > 0
            spend: {judgment: all}
            target: enemy
            targets: all
            reach: aura
            attack_roll: false
            damage: spent total
            type: radiant
      - name: Improved Aura
        values: {aura: 2}
      - name: Blinding Aura
        abilities:
          - uses: 1
            target: enemy
            targets: all
            reach: aura
            condition: blinded
            until: end of target's next turn
      - name: Radiant Aura
        pools: [{name: radiant aura, max: WIL}]
        abilities: [{spend: {radiant aura: 1}, target: ally, reach: aura, cures: any}]
      - name: Shining Mandate
        abilities:
          - modifies: radiant judgment
            change:
              on_hit:
                name: Shining Mandate
                if: judgment > 0
                per_round: 1
                target: ally
                reach: aura
                if_target: target is ally
                effect:
                  stacks: true
                  abilities: {name: Mandate, when: hit, damage: 1d(judgment_die), type: radiant}
                ends_on: [hit, miss]
      - name: Unstoppable Protector
        add: {speed: 1}
        abilities:
          - {when: always, effect: {adjust: [unstoppable interpose]}}
          # It does not use up the round's Interpose, which is free from level 4.
          - name: Protect Bystander
            when: about to be hit
            who: ally
            if: subject is "noncombatant" and using single target and subject is interposable
            spend: {actions: LVL < 4}
            target: self
            grants: interpose
            against: subject
            ignores_limits: true
  - name: Epic Boon
    levels: [19]
    from: [epic-boons]
  - name: Weapon
    levels: [1, 1]
    from: [weapons]
    defaults: {by_level: {1: [Mace], 5: [Longsword]}}
    unless: attacks
  - name: Armor
    levels: [1]
    from: [mail, plate, leather, cloth, unarmored]
    defaults: {by_level: {1: Rusty Mail, 5: Half Plate, 10: Full Plate, 15: Mithril Plate}}
  - name: Shield
    levels: [1]
    from: [shields]
    defaults: {by_level: {1: Wooden Buckler, 5: Iron Shield, 10: Tower Shield}}
