# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Stormshifter
features:
  - name: Master of Storms
    schools: [lightning, wind]
  - name: Beastshift
    values: {beastshift_uses: DEX, casts_in_form: 0, swiftshift: 0, boon_count: {by_level: {1: 0, 6: 1}}}
    pools: [{name: beastshift, max: beastshift_uses}]
    abilities:
      - name: Harmless Beast
        tags: shift
        spend: {beastshift: 1}
        target: self
        effect: {group: form, forbids: weapon}
      - {name: End Beastshift, cost: free, requires: form, target: self, cures: form}
      - {name: Lose Form, when: dropped, if: form, quiet: true, cures: form}
      - {name: Lose Form (spell), when: about to use, if: form and using spell and not casts_in_form, quiet: true, cures: form}
      - name: Shifting
        modifies: shift
        change: {cures: form, during: {name: shifting}}
        text: none
  - name: Mana and Unlock Tier 1 Spells
    level: 2
    set: {tier: {by_level: {2: 1, 4: 2, 6: 3, 8: 4, 10: 5, 12: 6, 14: 7, 16: 8, 18: 9}}}
  - name: Fearsome Beast
    level: 2
    # The temporary HP that are left of those that the form gave.
    pools: [{name: hide, max: DEX+LVL, start: 0, hidden: true}]
    abilities:
      - tags: [shift, direbeast]
        spend: {beastshift: 1}
        target: self
        effect:
          group: form
          size: large
          forbids: weapon and not gore
          attacks: {name: Gore, damage: 1d6+LVL, on_hit: {target: self, temp_hp: LVL}}
          abilities:
            - {name: Fearsome, when: [interpose, defend], if: using attack, mana: 1, reroll: lower}
            - {name: Hide Worn, when: damaged, quiet: true, lose: {hide: amount}}
          on_end: {if: temp hp = hide, set: {temp hp: 0, hide: 0}, text: you lose what is left of its temporary HP}
        do:
          if: not (swiftshift and using "swift") and temp hp < DEX+LVL
          temp_hp: DEX+LVL
          set: {hide: DEX+LVL}
  - name: Beast of the Pack
    level: 3
    pools:
      - {name: thunder, max: 99, start: 0}
      - {name: thunder due, max: 1, start: 0, refill: turn, hidden: true}
    abilities:
      - tags: [shift, direbeast]
        spend: {beastshift: 1}
        target: self
        effect:
          group: form
          speed: DEX
          forbids: weapon and not thunderfang
          attacks:
            name: Thunderfang
            damage: 1d4+LVL
            type: piercing
            extra_damage: {damage: (thunder)d4, type: lightning}
            options:
              name: Supercharge
              up_to: max(1, WIL)
              change:
                mana: N
                extra_damage: {damage: (N)d8, type: lightning}
                on_miss: {name: Supercharge, target: self, damage: (N)d8, type: lightning, defendable: false}
          abilities:
            - {name: Blood Drawn, when: [crit, kill], quiet: true, set: {thunder due: 1}}
            - name: Thunder Builds
              when: used
              spend: {thunder due: 1}
              optional: false
              quiet: true
              gain: {thunder: 1}
  - name: Stormcaller
    level: 4
    combat: false
  - name: Beast of Nightmares
    level: 5
    abilities:
      - tags: [shift, direbeast]
        spend: {beastshift: 1}
        target: self
        effect:
          group: form
          size: tiny
          speed: -4
          forbids: defend or interpose or (weapon and not sting)
          attacks:
            name: Sting
            per_round: 1
            damage: 1d4
            type: piercing
            extra_damage: {damage: 3*LVL, type: acid}
            ignores_armor: true
          abilities: {name: Deep Sting, when: crit, only_with: Sting, damage: LVL, type: acid}
        do:
          if: self is "hiding" or invisible or count(enemy and in sight) = 0
          effect: {name: inconspicuous, adjust: [untargetable], ends_with: form}
          ends_on: attack
  - name: Expert Shifter
    level: 6
    values: {beastshift_uses: {by_level: {6: 1, 9: 2, 12: 3}}}
  - name: Chimeric Form
    level: 6
    abilities:
      - modifies: direbeast
        change: {do: {name: Chimeric Boon, repeat: boon_count, target: self, grants: '"boon"'}}
  - name: Stormborn
    level: 8
    aliases: [Stormborn (1)]
    add: {resist: [lightning]}
    abilities:
      - when: save roll
        if: concentrating and about str and failure and not other is enemy
        note: The advantage is offered after the Concentration save has failed.
        uses: 1
        optional: true
        reroll: higher
  - name: Stormborn (2)
    level: 13
    abilities:
      - name: Storm's Peak
        modifies: wind school and damaging
        options:
          name: Maximized
          change: {spend: {beastshift: 1}, during: {adjust: [maximum damage]}}
      - name: Parting Cantrip
        modifies: end beastshift
        change: {do: {name: Parting Cantrip, optional: true, target: self, grants: cantrip}}
  - name: Archdruid
    level: 20
    note: The free spell is cast at its base tier.
    abilities:
      - when: used
        if: using shift or using end beastshift
        per_encounter: 1
        optional: true
        grants: spell and spell level <= 4 and mana cost <= 4
        ignores_limits: true
choices:
  - name: Subclass
    levels: [3]
    options:
      - name: Circle of Sky & Storm
        aliases: [Sky & Storm, Sky and Storm, Circle of Sky and Storm]
        features:
          - name: Deepening Study
            level: 3
            choices:
              - name: Third School
                levels: [3]
                options:
                  - name: Ice School
                    aliases: [Ice]
                    schools: [ice]
                  - name: Radiant School
                    aliases: [Radiant]
                    schools: [radiant]
          - name: Creature of the Fey
            level: 3
            values: {casts_in_form: 1}
          - name: Attuned to Nature
            level: 3
            combat: false
          - name: Raging Tempest
            level: 7
            note: The cantrip does not inherit the spell's advantage or disadvantage.
            pools:
              - {name: third cast, max: 1, start: 0, refill: turn, hidden: true}
              - {name: lightning cast, max: 1, start: 0, refill: turn, hidden: true}
              - {name: wind cast, max: 1, start: 0, refill: turn, hidden: true}
            abilities:
              - when: crit
                if: using tiered
                quiet: true
                one_of:
                  - name: Lightning
                    if: lightning cast = 0
                    grants: cantrip and lightning school
                  - {name: Wind, if: wind cast = 0, grants: cantrip and wind school}
                  - name: Third School
                    if: third cast = 0
                    grants: cantrip and (ice school or radiant school)
              - name: Schools Cast
                when: about to use
                if: using spell
                quiet: true
                gain:
                  third cast: using ice school or using radiant school
                  lightning cast: using lightning school
                  wind cast: using wind school
          - name: Primordial Force
            level: 11
            abilities:
              - when: used
                if: using spell and mana cost >= 2
                quiet: true
                do:
                  - {if: using ice school, target: self, temp_hp: WIL}
                  - {if: using radiant school, target: ally, reach: 6, heal: WIL}
                  - if: using wind school
                    target: self
                    effect: {fly: true}
                    until: end of turn
                    do: {target: self, move: 6}
              - name: Primordial Lightning
                when: always
                effect: {if: using lightning school and mana cost >= 2, add: {damage: WIL}}
          - name: Master of Storm
            level: 15
            note: A second concentration is left to the GM.
            pools: [{name: free ride, max: 1}]
            abilities:
              - spend: {free ride: 1}
                cost: 3
                target: self
                grants: ride the lightning
                ignores_limits: true
      - name: Circle of Fang & Claw
        aliases: [Fang & Claw, Fang and Claw, Circle of Fang and Claw]
        choices:
          - name: Additional Chimeric Boon
            levels: [15, 15]
            from: [Chimeric Boon]
        features:
          - name: Swiftshift
            level: 3
            values: {swiftshift: 1}
            abilities:
              - when: fight start
                quiet: true
                one_of:
                  - {name: Shift, grants: swift or harmless beast, ignores_limits: true}
                  - {name: Move, if: on a map, move: speed}
              - name: Swift Forms
                modifies: direbeast
                options:
                  - name: Swift
                    change:
                      cost: free
                      spend: {beastshift: 0}
                      requires: >-
                        form and self is not harmless beast
                        and not (using fearsome beast and self is fearsome beast)
                        and not (using beast of the pack and self is beast of the pack)
                        and not (using "beast of nightmares" and self is "beast of nightmares")
                  - name: Reactive
                    change:
                      tags: swift
                      cost: reaction
                      mana: 1
                      spend: {beastshift: 0}
                      requires: >-
                        form and self is not harmless beast
                        and not (using fearsome beast and self is fearsome beast)
                        and not (using beast of the pack and self is beast of the pack)
                        and not (using "beast of nightmares" and self is "beast of nightmares")
          - name: Windborne Protector
            level: 3
            abilities:
              - cost: reaction
                when: about to be hit
                who: [self, ally]
                within: 12
                if: attacker is enemy
                per_encounter: 1
                mana: 2
                target: self
                grants: fearsome beast
                ignores_limits: true
                do:
                  - name: Free Interpose
                    if: defender is not self and using single target
                    optional: true
                    grants: interpose
                    against: defender
                  - name: Free Defend
                    if: defender is self and able to defend
                    optional: true
                    grants: defend
          - name: Friend of Beasts
            level: 3
            note: The GM keeps beasts from attacking until they are harmed.
            abilities: [{modifies: harmless beast, change: {spend: {beastshift: 0}}}]
          - name: Unleash the Beast
            level: 7
            abilities:
              - {when: attack roll, if: miss, per_encounter: 1, optional: true, set_outcome: crit}
          - name: Storm Wake
            level: 7
            note: The player names the creatures beside the path, and keeps the path straight.
            abilities:
              - per_encounter: 1
                mana: 3
                target: enemy
                targets: all
                reach: 13
                attack_roll: false
                damage: WIL d8
                type: lightning
                do:
                  - {target: self, grants: beast of the pack, ignores_limits: true}
                  - {target: self, move: {distance: 12, mode: teleport}}
          - name: Master of Forms
            level: 11
            values: {boon_count: 1}
          - name: Venomous Gaze
            level: 11
            note: The target saves once, and is stung if it ends up adjacent.
            abilities:
              - per_encounter: 1
                mana: 2
                target: self
                grants: beast of nightmares
                ignores_limits: true
                do:
                  target: enemy
                  reach: 12
                  save: wil
                  save_disadvantage_if: 1
                  pull: 2*WIL
                  on_hit: {if: target is adjacent, target: self, grants: sting}
          - name: Master of Forms (2)
            level: 15
            values: {beastshift_uses: 2, boon_count: 1}
  - name: Chimeric Boon
    levels: [6, 6, 9, 12, 17]
    options:
      - name: Fleet Footed
        abilities:
          - tags: boon
            cost: free
            requires: self is "shifting" and self is not fleet footed
            target: self
            effect:
              - {ends_with: form, speed: 2, advantage: stealth check}
              - ends_with: form
                if: using grappled or using grapple or using escape
                advantage: save
      - name: Keen Senses
        abilities:
          - tags: boon
            cost: free
            requires: self is "shifting" and self is not keen senses
            target: self
            cures: blinded
            effect:
              - {ends_with: form, immune: blinded}
              - {ends_with: form, if: not using assess, advantage: perception check}
              - {ends_with: form, if: using assess, advantage: check}
      - name: Leader of the Pack
        abilities:
          - tags: boon
            cost: free
            requires: self is "shifting" and self is not leader of the pack
            target: self
            effect:
              ends_with: form
              on_end: {target: ally, targets: all, reach: 100, cures: pack courage}
            do:
              target: ally
              targets: all
              reach: 100
              effect:
                name: pack courage
                within: 6
                if: source is leader of the pack and (using frightened or using charmed)
                advantage: save
      - name: Earthwalker
        note: Burrowing is left to the GM.
        abilities:
          - tags: boon
            cost: free
            requires: self is "shifting" and self is not earthwalker
            target: self
            effect:
              - {ends_with: form, defense: 2}
              - {ends_with: form, if: using prone, advantage: save}
      - name: Winged
        note: Forced movement is not doubled in flight.
        abilities:
          - tags: boon
            cost: free
            requires: self is "shifting" and self is not winged
            target: self
            effect:
              ends_with: form
              fly: true
      - name: Prehensile Tail
        note: Moving along with a larger creature is left to the GM.
        abilities:
          - tags: boon
            cost: free
            requires: self is "shifting" and self is not prehensile tail
            target: self
            effect:
              ends_with: form
              abilities:
                name: Tail Grip
                when: hit
                if: using melee and defender size <= size
                condition: grappled
                dc: DC
      - name: Phasebeast
        note: The teleport is also offered on a change from one Direbeast form to another.
        abilities:
          - tags: boon
            cost: free
            requires: self is "shifting" and self is not phasebeast
            target: self
            move: {distance: 6, mode: teleport}
            effect:
              ends_with: form
              on_end: {if: self is not "shifting", move: {distance: 6, mode: teleport}}
      - name: Climber
        note: Walking on walls and ceilings is left to the GM.
        abilities:
          - tags: boon
            cost: free
            requires: self is "shifting" and self is not climber
            target: self
            effect:
              ends_with: form
              adjust: [ignores difficult terrain]
      - name: Beast of the Sea
        note: Water is left to the GM.
  - name: Epic Boon
    levels: [19]
    from: [epic-boons]
  - name: Weapon
    levels: [1, 1]
    from: [weapons]
    defaults: [Staff]
    unless: attacks
  - name: Armor
    levels: [1]
    from: [leather, cloth, unarmored]
    defaults: {by_level: {1: Cheap Hides, 5: Ox Hide, 10: Hard Leather, 15: Wyrmhide}}
