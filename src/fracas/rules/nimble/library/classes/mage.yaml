# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Mage
features:
  - name: Elemental Spellcasting
    schools: [fire, ice, lightning]
  - name: Mana and Unlock Tier 1 Spells
    level: 2
    set: {tier: {by_level: {2: 1, 4: 2, 6: 3, 8: 4, 10: 5, 12: 6, 14: 7, 16: 8, 18: 9}}}
  - name: Talented Researcher
    level: 2
    combat: false
  - name: Elemental Mastery
    level: 3
    combat: false
  - name: Elemental Surge
    level: 5
    abilities:
      - when: fight start
        expires: true
        gain: {mana: {by_level: {5: WIL, 10: WIL + 1d4, 17: WIL + 2d4}}}
  - name: Archmage
    level: 20
    pools: {name: first spell, max: 1, refill: fight, hidden: true}
    abilities:
      - when: always
        effect: {if: using tiered and first spell > 0, adjust: {mana discount: 5, action discount: 1}}
      - {name: Archmage Spent, when: about to use, if: using tiered, quiet: true, lose: {first spell: 1}}
choices:
  - name: Subclass
    levels: [3]
    options:
      - name: Invoker of Control
        aliases: [Control]
        features:
          - name: Force of Will
            level: 3
            # A bot would answer the GM's questions in the hero's favor.
            add: {never_uses: [Lose Control (GM answers)]}
            values: {supreme_control: 0}
            pools:
              - {name: control, max: 1000, start: 0, hidden: true}
              - {name: insist, max: 1, refill: fight, hidden: true}
              - {name: afflict, max: 1, refill: fight, hidden: true}
              - {name: refuse, max: 1, refill: fight, hidden: true}
              - {name: unravel, max: 1, refill: fight, hidden: true}
            abilities:
              - {cost: free, per_round: 1, gain: {control: 1}}
              - name: Demand Control
                text: >-
                  Choose one that you have not yet chosen; all return once you have chosen all four. I Insist:
                  cast a cantrip for free; it cannot miss and ignores disadvantage. Elemental Affliction: an
                  enemy within 12 spaces is Smoldering or Slowed, or an ally is Charged. Say No: choose an
                  enemy and an ally; until your next turn, the ally ignores the damage and effects of that
                  enemy's next turn. Lose Control: all three happen, and the GM or the dice choose the
                  targets. With Supreme Control, you may repeat your choice.
                when: pool gained
                if: about control
                target: self
                optional: false
                one_of:
                  - name: I Insist
                    if: insist
                    lose: {insist: 1}
                    do:
                      - &insist
                        name: I Insist
                        grants: cantrip
                        during: &unerring {adjust: [cannot miss, ignores disadvantage]}
                      - {name: Insist Again, if: supreme_control, optional: true, target: self, do: *insist}
                  - name: Elemental Affliction
                    if: afflict
                    target: self
                    lose: {afflict: 1}
                    do:
                      - &afflict
                        name: Elemental Affliction
                        target: self
                        one_of:
                          - {name: Smoldering, target: enemy, range: 12, condition: smoldering}
                          - {name: Slowed, target: enemy, range: 12, condition: slowed}
                          - {name: Charged, target: ally, range: 12, condition: charged, until: 1 minute}
                      - {name: Afflict Again, if: supreme_control, optional: true, target: self, do: *afflict}
                  - name: Say No
                    if: refuse
                    lose: {refuse: 1}
                    do:
                      - &refuse
                        name: Say No
                        target: self
                        do:
                          - {target: enemy, range: 100, effect: {name: denied}, until: end of target's next turn}
                          - target: ally
                            range: 100
                            until: start of user's next turn
                            effect: &protected
                              name: protected
                              abilities:
                                name: Say No
                                when: [about to take damage, about to gain effect]
                                if: attacker is denied and attacker is acting
                                cancel: true
                      - {name: Say No Again, if: supreme_control, optional: true, target: self, do: *refuse}
                  - name: Lose Control
                    if: unravel
                    target: self
                    lose: {unravel: 1}
                    do:
                      - &random_insist
                        target: enemy
                        pick: random
                        reach: 12
                        do: {name: I Insist, target: self, grants: cantrip and harmful, against: target, during: *unerring}
                      - &random_afflict
                        name: Elemental Affliction
                        target: anyone
                        pick: random
                        reach: 12
                        at_random: true
                        one_of:
                          - {name: Smoldering, condition: smoldering}
                          - {name: Slowed, condition: slowed}
                          - {name: Charged, condition: charged, until: 1 minute}
                      - &random_refuse
                        name: Say No
                        target: self
                        do:
                          - {target: enemy, pick: random, reach: 100, effect: {name: denied}, until: end of target's next turn}
                          - {target: ally, pick: random, reach: 100, effect: *protected, until: start of user's next turn}
                      - name: Lose Control Again
                        if: supreme_control
                        optional: true
                        target: self
                        do: [*random_insist, *random_afflict, *random_refuse]
                  - name: Lose Control (GM answers)
                    if: unravel
                    target: self
                    lose: {unravel: 1}
                    do:
                      - *insist
                      - *afflict
                      - *refuse
                      - name: Lose Control Again
                        if: supreme_control
                        optional: true
                        target: self
                        do: [*insist, *afflict, *refuse]
                do:
                  if: not (insist or afflict or refuse or unravel)
                  set: {insist: 1, afflict: 1, refuse: 1, unravel: 1}
          - name: Deny Fate
            level: 3
            requires: Force of Will
            abilities:
              - {when: miss, if: using spell, gain: {control: 1}}
              - {name: Deny a Save, when: saved, who: [ally, enemy], if: other is self, gain: {control: 1}}
          - name: Nullify
            level: 7
            note: Only disadvantage on an attack is ignored; other negative effects are left to the GM.
            requires: Force of Will
            abilities:
              - cost: free
                per_encounter: 1
                target: self
                effect: {adjust: [ignores disadvantage], on_end: {gain: {control: 1}}}
                until: end of turn
                ends_on: [hit, miss]
          - name: At Any Cost
            level: 7
            choices:
              - name: Necrotic Cantrip
                levels: [7]
                spells: {schools: [necrotic], max_rank: 0}
              - name: Necrotic Spell
                levels: [7]
                spells: {schools: [necrotic], min_rank: 1}
          - name: Steel Will
            level: 11
            abilities:
              - {when: save roll, if: failure, uses: 1, optional: true, set_outcome: success}
              - name: Elemental Surge
                when: fight start
                expires: true
                gain: {mana: {by_level: {11: WIL + 1d4ro1, 17: WIL + 2d4ro1}}}
          - name: Supreme Control
            level: 15
            requires: Force of Will
            values: {supreme_control: 1}
            abilities: [{cost: reaction, gain: {control: 1}}]
      - name: Invoker of Chaos
        aliases: [Chaos]
        features:
          - name: Force of Chaos
            level: 3
            note: >-
              On the Chaos Table, the GM plays 4, 7 and 11, the forced cantrips of 8, the enemy that 2 helps,
              the choice of target for 13, the Assess of 17, the Armor of 18, and the upcasting of 19.
            pools:
              - {name: chaos, max: 1000, start: 0, hidden: true}
              - {name: chaos die, max: 1, die: d20}
            abilities:
              - modifies: tiered
                options: {name: chaotic, combines: true, change: {mana: OLD - 1, do: {target: self, gain: {chaos: 1}}}}
              - {name: Chaotic Crit, when: crit, quiet: true, gain: {chaos: 1}}
              - name: Invoke Chaos
                when: pool gained
                if: about chaos
                target: self
                cures:
                  - aetherlings
                  - graviturgical grace
                  - liquefied legs
                  - entanglement
                  - reality warp
                  - wings
                  - unbiggen
                  - embiggen
                  - awakening
                  - diamond skin
                  - mighty mana
                  - elemental overload
                gain: {chaos die: 1}
              - name: Chaos Table
                when: pool gained
                if: about chaos die
                quiet: true
                spend: {chaos die: 1}
                optional: false
                target: self
                do:
                  - name: Elemental Eruption
                    if: spent total = 1
                    target: anyone
                    includes_user: true
                    targets: all
                    reach: 6
                    damage: INT d10
                    type: fire
                    save: dex
                    half: true
                    save_fails_if: target is self
                  - {name: Backfire, if: spent total = 2, gain: {wounds: 1}, recast: target}
                  - {if: spent total = 3, effect: {name: squirrel, forbids: spell}, until: 1 minute, ends_on: damaged}
                  - {if: spent total = 4, effect: {name: aetherlings}, until: 1 minute}
                  - if: spent total = 5
                    until: 1 minute
                    effect:
                      name: graviturgical grace
                      abilities: {name: Gravity, when: turn end, target: enemy, pick: random, reach: 100, pull: 100}
                  - {if: spent total = 6, condition: prone, effect: {name: liquefied legs, speed: -100}, until: 1 minute}
                  - {if: spent total = 7, effect: {name: entanglement}, until: 1 minute}
                  - if: spent total = 8
                    condition: prone
                    effect: {name: ethereal cocoon, speed: -100, immune: all}
                    until: end of user's next turn
                  - {name: Manastorm, if: spent total = 9, recast: random}
                  - name: Reality Warp
                    if: spent total = 10
                    area: {shape: cube, radius: 6}
                    zone: {until: 1 minute, follows: true, difficult: true}
                  - {if: spent total = 11, effect: {name: displacement}, until: end of turn}
                  - {name: Chaos Step, if: spent total = 12 and on a map, target: anyone, range: 100, swap: self}
                  - name: Mindfire
                    if: spent total = 13
                    target: enemy
                    range: 16
                    damage: INT d6
                    type: psychic
                    ignores_armor: true
                    condition: smoldering
                  - if: spent total = 14
                    until: 1 minute
                    effect:
                      name: wings
                      fly: true
                  - if: spent total = 15
                    until: 1 minute
                    effect:
                      name: unbiggen
                      size: small
                      advantage: stealth check
                      disadvantage: attack against
                  - if: spent total = 16
                    temp_hp: INT d10
                    until: 1 minute
                    effect:
                      name: embiggen
                      size: large
                      advantage: {str save: 2}
                  - {if: spent total = 17, effect: {name: awakening, advantage: attack}, until: 1 minute}
                  - {if: spent total = 18, effect: {name: diamond skin, adjust: [defend discount]}, until: 1 minute}
                  - {if: spent total = 19, effect: {name: mighty mana}, until: 1 minute}
                  - {name: Elemental Overload, if: spent total = 20, target: enemy, targets: all, reach: 12, damage: INT d8, type: lightning}
                  - if: spent total = 20
                    until: 1 minute
                    effect:
                      name: elemental overload
                      abilities: {name: Overflow, when: turn end, gain: {mana: INT}, expires: true}
          - name: Chaos Lash
            level: 7
            requires: Force of Chaos
            abilities:
              - cost: reaction
                per_encounter: 1
                when: approached
                target: attacker
                push: 2
                do: [{save: wil, condition: prone}, {target: self, gain: {chaos: 1}}]
          - name: Tempest Mage
            level: 7
            choices:
              - name: Wind Cantrip
                levels: [7]
                spells: {schools: [wind], max_rank: 0}
              - name: Wind Spell
                levels: [7]
                spells: {schools: [wind], min_rank: 1}
          - name: Thrive in Chaos
            level: 11
            note: Choosing between the two rolls, once per Safe Rest, is left to the GM.
            requires: Force of Chaos
            abilities: [{when: pool gained, if: about chaos, optional: true, gain: {chaos die: 1}}]
          - name: Master of Chaos
            level: 15
            requires: Force of Chaos
            pools: {name: chaos die, advantage: 1}
  - name: Spellshaper
    levels: [4, 4, 9, 13]
    options:
      - name: Stretch Time
        pools: &spellshaper {name: spellshaper, max: 1, refill: turn, hidden: true}
        abilities:
          - modifies: spell and multi action
            options:
              {name: stretched, change: {cost: OLD - 1, mana: OLD + 2, spend: spellshaper}}
          - by_level:
              8:
                name: Stretched Reaction
                modifies: '"electrickery"'
                options:
                  name: stretched
                  change:
                    requires: self is not charged
                    mana: OLD + 2
                    spend: {actions: 2, spellshaper: 1}
      - name: Echo Casting
        pools: *spellshaper
        abilities:
          - modifies: tiered and single target and not reaction
            options:
              name: echoed
              change: {mana: "max(1, 2*OLD)", spend: spellshaper, do: {name: Echo, recast: another}}
      - name: Methodical Spellweaver
        pools: *spellshaper
        abilities:
          - modifies: tiered and not reaction
            options:
              {name: methodical, change: {cost: OLD + 1, mana: "max(1, OLD - 2)", spend: spellshaper}}
          - name: Methodical Reaction
            modifies: tiered and reaction and not "electrickery"
            options:
              name: methodical
              change: {requires: actions >= 2, mana: "max(1, OLD - 2)", spend: {actions: 1, spellshaper: 1}}
          - by_level:
              8:
                name: Methodical Electrickery
                modifies: '"electrickery"'
                options:
                  name: methodical
                  change:
                    mana: max(1, OLD - 2)
                    spend: {actions: 4 - 2*(self is charged), spellshaper: 1}
      - name: Elemental Destruction
        pools: *spellshaper
        abilities:
          - when: [attack roll, area roll]
            if: using spell and hit and lowest die < sides
            spend: {mana: 1 to WIL, spellshaper: 1}
            reroll_dice: spent
      - name: Precise Casting
        note: It spares creatures in an area, but not from Arc Lightning or Ride the Lightning.
        pools: *spellshaper
        abilities:
          - modifies: spell and area
            options:
              {name: precise, change: {spend: {mana: any, spellshaper: 1}, spares: spent}}
      - name: Dimensional Compression
        note: At most 4 mana can be spent on it, and none on a reaction.
        pools: *spellshaper
        abilities:
          - modifies: spell and with range and not reaction
            options:
              {name: compressed, up_to: 4, change: {range: OLD + 4*N, mana: OLD + N, spend: spellshaper}}
      - name: Elemental Transmutation
        note: Damage that comes later, as from Flame Barrier or Ride the Lightning, keeps its type.
        pools: *spellshaper
        abilities:
          - modifies: spell and damaging
            options:
              - {name: as fire, change: {type: fire, mana: OLD + 1, spend: spellshaper}}
              - {name: as cold, change: {type: cold, mana: OLD + 1, spend: spellshaper}}
              - {name: as lightning, change: {type: lightning, mana: OLD + 1, spend: spellshaper}}
              - {name: as necrotic, change: {type: necrotic, mana: OLD + 1, spend: spellshaper}}
              - {name: as radiant, change: {type: radiant, mana: OLD + 1, spend: spellshaper}}
      - name: Extra-Dimensional Vision
        note: It cannot be used on a reaction.
        pools: *spellshaper
        abilities:
          - modifies: spell and aimed and not reaction
            options:
              name: phased
              change: {ignores_obstacles: true, during: {adjust: [ignores cover]}, mana: OLD + 2, spend: spellshaper}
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
    from: [cloth, unarmored]
    defaults: {by_level: {1: Adventurer's Garb, 5: Cloth (Minor Enchantment), 10: Cloth (Major Enchantment)}}
