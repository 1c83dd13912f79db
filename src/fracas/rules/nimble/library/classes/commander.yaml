# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Commander
features:
  - name: Coordinated Strike!
    pools: [{name: Coordinated Strikes, max: INT + extra_strikes}]
    values: {extra_strikes: 0, extra_dice: 0}
    abilities:
      - tags: coordinated
        cost: free
        per_round: 1
        spend: coordinated strikes
        target: ally
        reach: 6
        if_target: target is ally
        grants: weapon or cantrip
        do: {target: self, grants: weapon or cantrip}
  - name: Field Medic
    level: 2
    abilities:
      - {name: Field Medic (rests), when: always, effect: {adjust: [treats wounds]}}
      - {modifies: '"healing potion"', change: {heal: OLD + 1d4}}
      - {name: Field Medic (greater), modifies: '"greater healing potion"', change: {heal: OLD + 1d6}}
      - {name: Field Medic (supreme), modifies: '"supreme healing potion"', change: {heal: OLD + 1d8}}
  - name: Fit for Any Battlefield
    level: 4
    pools:
      - {name: Combat Dice, max: STR + extra_dice, refill: fight}
      - {name: tactics this attack, max: 1, start: 0, hidden: true}
    abilities:
      - {name: One tactic an attack, when: attack, quiet: true, set: {tactics this attack: using "tactic"}}
  - name: Master Commander
    level: 5
    values: {extra_strikes: {by_level: {5: 0, 9: 1, 13: 2, 17: 3}}}
    abilities:
      # It follows every fight start trigger, so that only its own use expires.
      - {when: round start, if: round = 1 and coordinated strikes < max coordinated strikes, gain: {coordinated strikes: 1}, expires: true}
      - {name: Steady Orders, modifies: coordinated, change: {during: {name: Master Commander, adjust: [ignores disadvantage]}}}
  - name: Unparalleled Tactics
    level: 18
    abilities:
      - {when: used, if: using coordinated, per_encounter: 1, target: ally, pick: ask, reach: 100, if_target: target is ally, gain: {actions: 1}}
  - name: Captain of Legions
    level: 20
    replaces: [Unparalleled Tactics]
    abilities:
      - {when: used, if: using coordinated, per_encounter: 1, target: ally, targets: all, reach: 12, if_target: target is ally, gain: {actions: 1}}
choices:
  - name: Subclass
    levels: [1]
    options:
      - name: Champion of the Bulwark
        level: 3
        aliases: [Bulwark]
        features:
          - name: Armor Master
            level: 3
            replaces: [Armor]
            choices:
              - name: Mail or Plate Armor
                levels: [3]
                from: [mail, plate, unarmored]
                defaults: {by_level: {3: Rusty Plate, 5: Half Plate, 10: Full Plate, 15: Mithril Plate}}
          - name: Shield Expert
            level: 3
            pools: [{name: defends, max: 2, start: 0, refill: round, hidden: true}]
            abilities:
              - {name: Second Defend, when: about to be hit, if: shield > 0 and defends = 1, cost: reaction, target: self, grants: defend, ignores_limits: true}
              - {name: Count Defends, when: defend, quiet: true, gain: {defends: 1}}
              - when: defended
                if: shield > 0 and miss
                per_round: 1
                optional: true
                target: self
                during: {name: opportunity attack, disadvantage: attack}
                grants: melee and weapon
                against: attacker
          - name: Juggernaut
            level: 7
            abilities: [{modifies: coordinated, change: {during: {name: Juggernaut, if: is acting, add: {damage: armor, attack: 1}}}}]
          - name: Taunting Strike
            level: 11
            abilities: [{when: hit, optional: true, per_turn: 1, condition: taunted, until: end of target's next turn}]
          - name: Shield Wall
            level: 15
            note: Allies gain only the shield's Armor.
            abilities: [{when: always, target: ally, targets: all, if_target: target is ally, effect: {within: 2, defense: shield}}]
      - name: Champion of the Vanguard
        level: 3
        aliases: [Vanguard]
        features:
          - name: Advance!
            level: 3
            abilities:
              - when: attack
                if: using melee and defender distance closed > 0
                per_round: 1
                target: self
                effect: {advantage: melee attack, once: true}
                until: end of turn
              - name: Advance Together
                when: about to use
                if: using coordinated and on a map
                target: ally
                targets: all
                reach: 12
                move: target speed / 2
          - name: Experienced Commander
            level: 7
            values: {extra_strikes: 1}
            abilities: [{modifies: coordinated, change: {targets: 2}}]
          - name: Survey the Battlefield
            level: 11
            values: {extra_dice: 1}
            abilities: [{when: fight start, gain: {coordinated strikes: 1}}]
          - name: As One!
            level: 15
            abilities: [{modifies: coordinated, change: {during: {name: As One!, advantage: attack}, gain: {actions: 1}}}]
      - name: Spellblade
        named_only: true
        replaces: [Fit for Any Battlefield, Combat Tactic, Combat Ability, Weapon Mastery]
        set: {tier: {by_level: {1: 1, 7: 2, 11: 3, 15: 4}}}
        choices:
          - name: Order or Spell
            levels: [4, 6, 6, 8, 10, 10, 12, 14, 16]
            from: [Commander's Orders]
            spells: {max_rank: 1}
        features:
          - name: Arcane Command
            set: {mana: "max(0, INT)"}
            abilities: [{when: fight start, gain: {mana: INT}}]
          - name: Withering Strike
            requires: [Coordinated Strike!]
            abilities:
              - modifies: coordinated
                change:
                  during:
                    name: Withering Strike
                    abilities:
                      - name: Withering Strike
                        when: hit
                        damage: {by_level: {1: 6, 5: 8, 9: 10, 13: 12, 17: 20}}
                        type: necrotic
                        effect: {name: undead}
                        until: 1 round
          - name: Glimmering Decree
            requires: [Face Me!]
            replaces: [Face Me!]
            abilities:
              - when: was crit
                who: ally
                within: 12
                cost: reaction
                target: attacker
                damage: STR d8
                type: radiant
                ignores_armor: true
                move: {distance: 4, toward: self, steered: true}
                condition: taunted
                until: user falls
          - name: Borne Upon the Wind
            requires: [Move it! Move it!]
            replaces: [Move it! Move it!]
            abilities:
              - when: fight start
                target: self
                effect: &wind {advantage: initiative, speed: 3, fly: true}
                until: end of target's next turn
                move: speed
                do: {target: ally, reach: 100, if_target: target is ally, effect: *wind, until: end of target's next turn, move: target speed}
          - name: Crystalline Armor
            requires: [Hold the Line!]
            replaces: [Hold the Line!]
            abilities:
              - when: ally down
                cost: reaction
                per_encounter: 1
                target: ally
                set: {hp: 3 * LVL}
                temp_hp: 3 * LVL
                effect:
                  abilities:
                    - {name: Crystal Shards, when: about to take damage, if: using melee and temp hp > 0, target: attacker, condition: slowed}
                    - {name: Crystal Shatters, when: damaged, if: temp hp = 0, target: self, cures: crystalline armor}
          - name: Flashstep
            requires: [Reposition!]
            replaces: [Reposition!]
            abilities:
              - target: ally
                reach: 100
                if_target: target is ally
                move: target speed
                on_hit: {name: Exchange Places, if: on a map, optional: true, per_turn: 1, target: target, swap: self}
                options: {name: Two allies, change: {targets: 2, move: target speed / 2}}
              - name: Flashstep (reaction)
                cost: reaction
                requires: count(ally and acting) > 0
                target: ally
                reach: 100
                if_target: target is ally
                move: target speed
                on_hit: {name: Exchange Places, if: on a map, optional: true, per_turn: 1, target: target, swap: self}
                options: {name: Two allies, change: {targets: 2, move: target speed / 2}}
          - name: Rising Phoenix
            requires: [I Can Do This ALL DAY!]
            replaces: [I Can Do This ALL DAY!]
            abilities:
              - when: down
                cost: reaction
                per_encounter: 1
                spend: {hit dice: any}
                target: self
                heal: spent d10
                do: {target: enemy, targets: all, reach: 2, damage: hp, type: fire, condition: smoldering}
          - name: Firebrand
            level: 3
            note: The free casting cannot be upcast, and the spell can also be cast for mana.
            spells: [Enchant Weapon]
            ignores_rank: true
            abilities: [{when: fight start, target: self, grants: enchant weapon, ignores_limits: true}]
          - name: Deep Knowledge
            level: 3
            choices:
              - name: Deep Knowledge (tier 1)
                levels: [3]
                spells: {max_rank: 1}
                defaults: [Frost Shield]
              - name: Deep Knowledge (tier 2)
                levels: [7]
                spells: {max_rank: 2}
                defaults: [Shatter]
              - name: Deep Knowledge (tier 3)
                levels: [11]
                spells: {max_rank: 3}
                defaults: [Stormlash]
              - name: Deep Knowledge (tier 4)
                levels: [15]
                spells: {max_rank: 4}
                defaults: [Pyroclasm]
  - name: Commander's Orders
    levels: [2, 2]
    options:
      - name: Hold the Line!
        abilities: [{when: ally down, cost: reaction, per_encounter: 1, target: ally, set: {hp: 3 * LVL}}]
      - name: I Can Do This ALL DAY!
        abilities: [{when: down, cost: reaction, per_encounter: 1, spend: {hit dice: any}, target: self, heal: spent d10}]
      - name: Face Me!
        abilities: [{when: was crit, who: ally, within: 12, cost: reaction, target: attacker, condition: taunted, until: user falls}]
      - name: Move it! Move it!
        abilities:
          - when: fight start
            target: self
            effect: &haste {advantage: initiative, speed: 3}
            until: end of target's next turn
            do: {target: ally, reach: 100, if_target: target is ally, effect: *haste, until: end of target's next turn}
      - name: Reposition!
        abilities:
          - target: ally
            reach: 100
            if_target: target is ally
            move: target speed
            options: {name: Two allies, change: {targets: 2, move: target speed / 2}}
          - name: Reposition! (reaction)
            cost: reaction
            requires: count(ally and acting) > 0
            target: ally
            reach: 100
            if_target: target is ally
            move: target speed
            options: {name: Two allies, change: {targets: 2, move: target speed / 2}}
  - name: Combat Tactic
    levels: [4]
    options:
      - name: Heavy Strike
        abilities:
          - when: hit
            if: tactics this attack = 0
            spend: combat dice
            damage: &combat_die {by_level: {1: 1d6, 5: 1d8, 9: 1d10, 13: 1d12, 17: 1d20}}
            on_hit:
              - {if_target: target size < medium, push: 2 * STR}
              - {if_target: target size = medium, push: STR}
              - {if_target: target size = large, push: STR / 2}
      - name: Inerrant Strike
        abilities:
          - when: attack roll
            if: miss and tactics this attack = 0
            spend: combat dice
            target: self
            set: {tactics this attack: 1}
            reroll: new
            set_die: die + 1
            effect: {hidden: true, add: {damage: *combat_die}}
            ends_on: [hit, miss]
      - name: Lunging Strike
        note: It is not offered on a granted attack or an opportunity attack.
        abilities:
          - modifies: melee and weapon
            options:
              name: Lunging Strike
              change:
                tags: tactic
                spend: combat dice
                reach: OLD + 1
                during: {name: Lunging Strike, add: {damage: {by_level: {1: 2*1d6, 5: 2*1d8, 9: 2*1d10, 13: 2*1d12, 17: 2*1d20}}}}
      - name: Sweeping Strike
        abilities:
          - modifies: melee and weapon
            options: {name: Sweeping Strike, change: {tags: tactic, spend: combat dice, cost: 2, targets: all}}
      - name: Commanding Presence
        note: The GM plays the commanded turn.
        abilities:
          - spend: combat dice
            reach: 100
            if_target: target is not "wary of commands"
            save: wil
            dc: 10 + STR
            target: enemy
            effect: {name: Obeying}
            until: end of target's next turn
            on_hit: {effect: {name: Wary of commands}}
  - name: Combat Ability
    levels: [6, 8, 10, 12, 16]
    from: [Combat Tactic, Commander's Orders]
    defaults: [Inerrant Strike, +1 Max Combat Die, Sweeping Strike, Lunging Strike, +1 Max Combat Die]
    options:
      - name: +1 Max Combat Die
        values: {extra_dice: 1}
        repeatable: true
  - name: Weapon Mastery
    levels: [6, 10, 14]
    options:
      - name: Slashing Mastery
        aliases: [Slashing]
        abilities: [{when: always, if: using weapon and using slashing and target armor = 0, effect: {adjust: [cannot miss]}}]
      - name: Piercing Mastery
        aliases: [Piercing]
        abilities: [{when: always, if: using weapon and using piercing and target armor = 1, effect: {adjust: [armor piercing]}}]
      - name: Bludgeoning Mastery
        aliases: [Bludgeoning]
        abilities:
          - when: attack roll against
            who: enemy
            if: attacker is self and using weapon and using bludgeoning and die >= 7 and defender armor = 2
            target: self
            effect: {adjust: {armor piercing: 2}}
            ends_on: [hit, miss]
  - name: Epic Boon
    levels: [19]
    from: [epic-boons]
  - name: Weapon
    levels: [1, 1]
    from: [weapons]
    defaults: [Hand Axe, Javelins]
    unless: attacks
  - name: Armor
    levels: [1]
    from: [mail, unarmored]
    defaults: {by_level: {1: Rusty Mail, 5: Chain Shirt, 10: Scale Mail, 15: Dragonscale}}
  - name: Shield
    levels: [1]
    from: [shields]
    defaults: {by_level: {1: No Shield, 3: Wooden Buckler, 5: Iron Shield, 10: Tower Shield}}
