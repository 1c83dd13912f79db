# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Hunter
features:
  - name: Hunter's Mark
    values: {resolve: 0}
    abilities:
      - {tags: mark, target: enemy, reach: 100, effect: {name: Quarry, unique: true}}
      - name: Quarry Bonus
        text:
          by_level:
            1: Your weapon attacks against your Quarry deal extra damage equal to your level (except areas), or have advantage instead.
            5: >-
              Your weapon attacks against your Quarry deal extra damage equal to your level (except areas), or
              have advantage instead. While you are Resolute, so do all your melee weapon attacks.
        when: always
        if: using weapon and (target is my quarry or (resolve and self is "resolute" and using melee))
        effect:
          - {if: not using advantage and not using area and self is not "taking aim", add: {damage: LVL}}
          - {if: using advantage or self is "taking aim", advantage: attack}
      - name: Quarry in Sight
        when: always
        if: target is my quarry and target is "hiding"
        effect: {disadvantage: attack against}
      # A granted attack or an opportunity attack has no options, so it asks.
      - name: Advantage instead of damage
        text: none
        when: attack
        if: (not acting or self is "rolling") and using weapon and (target is my quarry or (resolve and self is "resolute" and using melee))
        optional: true
        target: self
        effect: {name: Taking Aim, hidden: true}
        until: end of turn
        ends_on: [hit, miss]
      - name: Quarry Advantage
        modifies: weapon
        options: {name: Advantage, combines: true, change: {if: not using area, if_target: '(target is my quarry or (resolve and self is "resolute" and using melee))'}}
  - name: Forager
    combat: false
  - name: Thrill of the Hunt
    level: 2
    pools:
      - {name: Thrill, max: 99, start: 0}
      - {name: thrill attacks, max: 1, start: 0, refill: turn, hidden: true}
    abilities:
      - when: hit
        if: using weapon and (using melee or crit) and not using "thrill attack" and (target is my quarry or (resolve and self is "resolute" and using melee))
        target: self
        gain: {thrill: 1}
      - {name: Thrill of the Kill, when: died, who: enemy, if: subject is my quarry and thrill attacks = 0, target: self, gain: {thrill: 1}}
      - {name: Track Thrill attacks, when: attack, quiet: true, set: {thrill attacks: using "thrill attack"}}
      - {name: Sure Shot, when: always, if: using "thrill attack", effect: {adjust: [cannot miss]}}
  - name: Roll & Strike
    level: 2
    abilities:
      - text:
          by_level:
            2: >-
              if you have no Thrill, you move up to your speed toward your Quarry. If you end next to it, you make a free
              melee weapon attack against it
            5: >-
              if you have no Thrill, you move up to your speed toward your Quarry. If you end next to it, you make a free
              melee weapon attack against it. While you are Resolute, any enemy counts as your Quarry for this
        if: thrill = 0 and ((resolve and self is "resolute") or count(it is my quarry) > 0)
        during: {name: Rolling, hidden: true}
        move: {distance: speed, toward: it is my quarry or (resolve and self is "resolute" and it is enemy)}
        do:
          target: enemy
          reach: 1
          if_target: target is my quarry or (resolve and self is "resolute")
          do: {target: self, grants: melee and weapon, against: target}
  - name: Tracker's Intuition
    level: 3
    combat: false
  - name: Explorer of the Wilds
    level: 4
    add: {speed: 2}
    set: {climb: 8}
  - name: Hunter's Resolve
    level: 5
    values: {resolve: 1}
    abilities:
      - {when: [turn start, pool spent], if: thrill = 0 and is acting, quiet: true, target: self, effect: {name: Resolute, hidden: true}, until: end of turn}
      - {name: Resolve on other turns, when: about to use, if: thrill = 0 and using melee and using weapon and not acting, target: self, quiet: true, effect: {name: Resolute, hidden: true}, until: end of turn}
  - name: Final Takedown
    level: 5
    abilities:
      - modifies: melee and weapon
        options:
          name: Final Takedown
          change:
            tags: thrill attack
            spend: thrill
            if_target: target is bloodied and (target is my quarry or (resolve and self is "resolute" and using melee))
            during: {name: Final Takedown, if: using final takedown and not using advantage, add: {damage: LVL}}
            do:
              - {if: target is standing, target: self, effect: {name: Exposed, hidden: true}, until: end of turn, text: none}
              - {target: target, grants: attack, against: self, text: "the attack is a crit, and a target that survives crits you with a free attack"}
              - {target: self, cures: exposed, text: none}
      - {name: Takedown Crit, when: attack roll, if: using "final takedown", quiet: true, set_outcome: crit, text: none}
      - {name: Crit Back, when: attack roll against, if: is "exposed", quiet: true, set_outcome: crit, text: none}
  - name: Versatile Bowmaster
    level: 6
    abilities:
      - {modifies: longbow, options: {name: Small dice, combines: true, change: {damage: 2d4+DEX}}}
      - {name: Versatile Crossbow, modifies: crossbow, options: {name: Large dice, combines: true, change: {damage: 2d8+DEX}}}
  - name: No Escape
    level: 9
    abilities:
      - {when: used, who: ally, if: using make an opportunity attack and subject is in sight, cost: reaction, target: enemy, pick: nearest, reach: 100, if_target: target is acting,
         during: {name: opportunity attack, disadvantage: attack}, do: {target: self, grants: ranged and weapon, against: target}}
      - name: One opportunity attack a round
        when: used
        if: using make an opportunity attack or using "no escape"
        quiet: true
        target: self
        effect: {name: Opportunity taken, hidden: true, forbids: make an opportunity attack or "no escape"}
        until: start of user's next turn
  - name: Veteran Stalker
    level: 10
    abilities:
      - {when: bloodied, gain: {thrill: 1}}
      - {name: Veteran Stalker (Wounds), when: wounded, gain: {thrill: amount}}
  - name: "Keen Eye, Steady Hand"
    level: 10
    abilities: [{when: always, if: using ranged and using weapon, effect: {add: {damage: WIL}}}]
  - name: Keen Sight
    level: 13
    combat: false
  - name: Peerless Hunter
    level: 17
    abilities: [{when: always, if: target is my quarry, effect: {adjust: {defend discount: 2}}}]
  - name: Wild Endurance
    level: 18
    abilities: [{when: turn start, gain: {thrill: 1}}]
  - name: Nemesis
    level: 20
    abilities: [{name: Hunter's Mark, tags: mark, target: enemy, reach: 100, effect: {name: Quarry}}]
choices:
  - name: Subclass
    levels: [1]
    options:
      - name: Keeper of the Shadowpath
        level: 3
        aliases: [Shadowpath]
        features:
          - name: Ambusher
            level: 3
            abilities:
              - {when: fight start, target: self, grants: mark}
              - {name: Ambush, when: fight start, target: self, effect: {advantage: attack, once: true}, until: end of fight}
          - name: Skilled Tracker
            level: 3
            combat: false
          - name: Skilled Navigator
            level: 3
            combat: false
          - name: Primal Predator
            level: 7
            abilities:
              - cost: free
                per_encounter: 1 + apex
                target: self
                effect: {if: using weapon, adjust: {ignores cover: 1, armor piercing: 2}}
                until: end of turn
            values: {apex: 0}
          - name: Pack Hunter
            level: 11
            abilities:
              - when: used
                if: using mark
                target: enemy
                around: other
                reach: 6
                effect: {name: Second Quarry, group: quarry, unique: true}
          - name: Apex Predator
            level: 15
            values: {apex: 1}
            abilities: [{when: fight start, gain: {thrill: 1}}]
      - name: Keeper of the Wild Heart
        level: 3
        aliases: [Wild Heart]
        features:
          - name: Impressive Form
            level: 3
            add: {hp: {by_level: {3: 5, 4: 6, 5: 8, 6: 9, 7: 10, 8: 12, 9: 13, 10: 14, 11: 16, 12: 17, 13: 18, 14: 20, 15: 21, 16: 22, 17: 24, 18: 25, 19: 26, 20: 28}}}
            set: {hit_die: 10}
          - name: I Have the High Ground
            level: 3
            abilities:
              - {when: fight start, if: on a map, move: {distance: speed / 2, ignores_terrain: true}}
              - {name: High Ground (Thrill), when: pool gained, if: about thrill and on a map, move: {distance: speed / 2, ignores_terrain: true}}
          - name: Resourceful Herbalist
            level: 7
            combat: false
          - name: Healing Salve
            level: 7
            abilities: [{uses: "max(1, WIL)", heal: WIL d6}]
          - name: Ha! I'm Over Here!
            level: 11
            abilities:
              - when: about to take damage
                if: using attack and hp > 0 and amount >= hp + temp hp
                uses: 1
                optional: true
                cancel: true
                move: {distance: speed, away_from: attacker}
          - name: Unparalleled Survivalist
            level: 15
            add: {armor: WIL}
            note: The target must be in range before the move.
            abilities: [{when: about to use, if: using ranged and using weapon and on a map, move: speed / 2}]
      - name: Beastmaster
        named_only: true
        choices:
          - name: Companion
            levels: [1]
            options:
              - name: Medium Companion
                level: 3
                aliases: [Medium]
                features:
                  - name: Ferocious
                    aliases: [Medium - Ferocious]
                    abilities:
                      - when: crit
                        if: target is my quarry
                        target: defender
                        damage: LVL
                        ignores_armor: true
                        do: {target: self, move: {by_level: {1: 2, 7: 4, 15: 6}}}
              - name: Small Companion
                aliases: [Small]
                features:
                  - name: Keen Eyes
                    aliases: [Small - Keen Eyes]
                    abilities: [{cost: free, per_encounter: {by_level: {1: 1, 7: 2, 11: 3}}, target: self, grants: mark}]
              - name: Large Companion
                level: 3
                aliases: [Large]
                features:
                  - name: Alpha Protector
                    aliases: [Large - Alpha Protector]
                    pools: [{name: attacks suffered, max: 9, start: 0, refill: round, hidden: true}]
                    abilities:
                      - {name: Count attacks, when: attacked, quiet: true, gain: {attacks suffered: 1}}
                      - {when: about to be hit, if: attacks suffered = 1, set_amount: (amount + 1) / 2}
  - name: Thrill of the Hunt Abilities
    levels: [2, 2, 4, 6, 8, 12, 14]
    options:
      - name: Go for the Throat!
        requires: [Beastmaster]
        features:
          - name: Go for the Throat! (Small)
            aliases: [Small - Go for the Throat!]
            requires: [Small Companion]
            abilities:
              - name: Go for the Throat!
                tags: thrill attack
                per_encounter: {by_level: {1: 1, 11: 2, 15: 3}}
                cost: free
                per_round: 1
                spend: thrill
                target: enemy
                reach: 100
                if_target: target is my quarry
                during: {adjust: [unrushed]}
                do:
                  attack_roll: true
                  damage: 1d4+LVL
                  ignores_armor: true
          - name: Go for the Throat! (Medium)
            aliases: [Medium - Go for the Throat!]
            requires: [Medium Companion]
            abilities:
              - name: Go for the Throat!
                tags: thrill attack
                per_encounter: {by_level: {1: 1, 11: 2}}
                spend: thrill
                target: enemy
                reach: 100
                if_target: target is my quarry
                during: {adjust: [unrushed]}
                do:
                  attack_roll: true
                  damage: 1d8+3*LVL
                  ignores_armor: true
          - name: Go for the Throat! (Large)
            aliases: [Large - Go for the Throat!]
            requires: [Large Companion]
            abilities:
              - name: Go for the Throat!
                tags: thrill attack
                per_encounter: {by_level: {1: 1, 11: 2}}
                cost: 2
                spend: {thrill: 2}
                target: enemy
                reach: 100
                if_target: target is my quarry
                during: {adjust: [unrushed]}
                do:
                  attack_roll: true
                  damage: 1d12+4*LVL
                  ignores_armor: true
                  on_hit: {if: target is not standing, target: enemy, around: target, reach: 4, damage: rolled / 2, ignores_armor: true}
      - name: Protect Me!
        requires: [Beastmaster]
        features:
          - name: Protect Me! (Small)
            aliases: [Small - Protect Me!]
            requires: [Small Companion]
            abilities:
              - name: Protect Me!
                when: defend
                optional: true
                per_encounter: {by_level: {1: 1, 7: 2}}
                cancel: true
                move: {distance: speed / 2, away_from: attacker}
          - name: Protect Me! (Medium)
            aliases: [Medium - Protect Me!]
            requires: [Medium Companion]
            abilities:
              - {name: Protect Me!, when: defend, target: attacker, attack_roll: true, damage: 1d4+LVL, do: {if: attacker is not standing, cancel: true}}
          - name: Protect Me! (Large)
            aliases: [Large - Protect Me!]
            requires: [Large Companion]
            abilities:
              - by_level:
                  1: {name: Protect Me!, when: wounded, if: on a map, optional: true, per_encounter: 1, move: {distance: 12, mode: leap}}
                  7: {name: Protect Me!, when: about to be wounded, optional: true, per_encounter: 1 + LVL / 15, cancel: true, move: {distance: 12, mode: leap}}
      - name: Incendiary Shot
        abilities:
          - modifies: ranged and weapon
            options:
              name: Incendiary Shot
              change:
                tags: thrill attack
                spend: thrill
                range: OLD / 2
                extra_damage: {damage: WIL d8, type: fire}
      - name: Decoy
        abilities: [{when: defend, spend: thrill, cancel: true, move: {distance: speed / 2, away_from: attacker}}]
      - name: Sharpshooter
        abilities:
          - modifies: weapon
            options:
              name: Sharpshooter
              change:
                tags: thrill attack
                spend: thrill
                if_target: target is my quarry and target distance >= 4
                requires: distance moved = 0
          - {name: Double Damage, when: about to deal damage, if: using "sharpshooter", set_amount: 2 * amount}
      - name: Multishot
        abilities:
          - modifies: ranged and weapon
            options:
              name: Multishot
              change:
                tags: thrill attack
                spend: thrill
                range: OLD / 2
                if_target: target is my quarry
                on_hit: {target: enemy, around: target, reach: 2, copies_damage: true}
      - name: Hail of Arrows
        abilities:
          - modifies: ranged and weapon
            options:
              name: Hail of Arrows
              change:
                tags: thrill attack
                spend: thrill
                range: OLD / 2
                cost: OLD + 1
                area: {shape: cube, size: 3}
                condition: slowed
                # The roll is shared, so only the quarry takes this. Armor ignores such a bonus.
                on_hit: {name: Quarry Damage, if: not using advantage, if_target: target is my quarry and target armor = 0, damage: LVL}
      - name: Vital Shot
        abilities:
          - modifies: ranged and weapon
            options:
              name: Vital Shot
              change:
                tags: thrill attack
                spend: thrill
                range: OLD / 2
                if_target: target is my quarry and target is hampered
                ignores_armor: true
                during: {name: Vital Shot, if: target armor = 0 and not using advantage, add: {damage: LVL}}
      - name: Pinning Shot
        abilities:
          - modifies: ranged and weapon
            options:
              name: Pinning Shot
              change:
                tags: thrill attack
                spend: thrill
                cost: 3
                if_target: target is my quarry
                condition: restrained
                until: escape
                dc: 10 + WIL
      - name: Heavy Shot
        abilities:
          - modifies: ranged and weapon
            options:
              name: Heavy Shot
              change:
                tags: thrill attack
                spend: thrill
                range: OLD / 2
                on_hit:
                  - {if_target: target size < medium, push: 4}
                  - {if_target: target size = medium, push: 2}
                  - {if_target: target size = large, push: 1}
      - name: Come Get Some!
        abilities:
          - modifies: weapon
            options:
              name: Come Get Some!
              change:
                tags: thrill attack
                spend: thrill
                condition: taunted
                until: end of target's next turn
      - name: Addling Arrow
        abilities:
          - modifies: ranged and weapon
            options:
              name: Addling Arrow
              change:
                tags: thrill attack
                spend: thrill
                effect:
                  name: Addled
                  abilities:
                    - name: Addled
                      text: >-
                        when it makes an attack, the creature nearest to it takes the attack instead
                      when: attack
                      target: anyone
                      pick: random
                      reach: 100
                      if_target: count(not it is self and it distance < target distance) = 0
                      redirect: true
                ends_on: attack
      - name: Fleet Feet
        abilities: [{cost: free, if: on a map, spend: thrill, move: {distance: speed, ignores_terrain: true}}]
      - name: Snare Trap
        abilities:
          - when: approached
            who: [self, ally]
            within: 6
            cost: reaction
            per_encounter: 1
            spend: thrill
            target: attacker
            move: {distance: 1, away_from: subject, steered: true}
            do: {condition: restrained, until: escape, dc: 10 + WIL}
      - name: Grease Trap
        abilities:
          - when: approached
            who: [self, ally]
            within: 6
            cost: reaction
            per_encounter: 1
            spend: thrill
            target: attacker
            condition: [prone, smoldering]
            effect:
              name: Greased
              vulnerable: fire
              abilities: {name: Grease Burns, when: damaged, if: about fire, target: self, cures: greased}
      - name: Wild Instinct
        abilities:
          - {cost: free, per_round: 1, spend: {thrill: "min(1, thrill)"}, during: {advantage: check}, target: self, grants: assess}
  - name: Epic Boon
    levels: [19]
    from: [epic-boons]
  - name: Weapon
    levels: [1, 1]
    from: [weapons]
    defaults: {by_level: {1: [Shortbow, Dagger], 5: [Longbow, Dagger]}}
    unless: attacks
  - name: Armor
    levels: [1]
    from: [leather, unarmored]
    defaults: {by_level: {1: Cheap Hides, 5: Ox Hide, 10: Hard Leather, 15: Wyrmhide}}
