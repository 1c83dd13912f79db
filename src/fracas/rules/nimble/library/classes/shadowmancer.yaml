# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Shadowmancer
features:
  - name: Conduit of Shadow
    spells: [Shadow Blast, Summon Shadow]
  - name: Master of Darkness
    level: 2
    schools: [necrotic]
    set: {tier: {by_level: {2: 1, 5: 2, 7: 3, 10: 4, 13: 5, 16: 6, 19: 7}}}
  - name: Pilfered Power
    level: 2
    values: {greedy_pact: 0}
    pools: [{name: pilfered power, max: "max(0, DEX)"}, {name: free spell, max: 0, hidden: true}]
    abilities:
      - {modifies: tiered, change: {mana: 0, cast_at: TIER}}
      - name: Patron's Due
        text: >-
          Each tiered spell uses up a Free Spell or 1 Pilfered Power. If you have neither, you take damage
          equal to half your maximum HP, which cannot be Defended against. With Greedy Pact, you first make a
          STR save, and take only 10 damage on 10 to 19, and none on 20 or more.
        when: used
        if: using tiered and not using "unpilfered"
        quiet: true
        target: self
        do:
          - name: Patron's Wrath
            if: not (pilfered power or free spell or greedy_pact)
            damage: &wrath max hp/2
            defendable: false
          - by_level:
              12:
                name: Patron's Wrath
                if: not (pilfered power or free spell) and greedy_pact
                save: str
                dc: 10
                on_hit: {damage: *wrath, defendable: false}
                on_miss: {if: margin < 10, damage: 10, defendable: false}
          - {if: not free spell, lose: {pilfered power: 1}}
          - lose: {free spell: 1}
  - name: Shadowmastery
    level: 6
    combat: false
  - name: Greedy Pact
    level: 12
    note: On a 20 or more, the spell is not raised by a tier.
    values: {greedy_pact: 1}
  - name: Dire Shadows
    level: 17
    abilities:
      - when: attacked
        who: summon
        if: subject is not dire shadows
        quiet: true
        target: subject
        effect: {hidden: true, disadvantage: attack against}
      - name: Dire Evasion
        when: saved
        who: summon
        if: using damaging
        target: subject
        effect: {hidden: true, abilities: {name: Dire Evasion, when: about to take damage, cancel: true}}
        until: end of turn
        ends_on: about to take damage
  - name: Eldritch Usurper
    level: 20
    values: {extra_shadows: 1}
    abilities: [{when: about to take damage, who: summon, if: amount < 12, cancel: true}]
choices:
  - name: Subclass
    levels: [1]
    options:
      - name: Pact of the Red Dragon
        level: 3
        aliases: [Red Dragon]
        features:
          - name: Draconic Crimson Rite
            level: 3
            schools: [fire]
            values: {fire_pact: 1}
            abilities:
              - modifies: '"shadow blast"'
                options: {name: fire, change: {type: fire}}
              - name: Fire Shadows
                cost: free
                target: self
                if: self is not "fire shadows"
                effect: {name: fire shadows}
              - {name: Necrotic Shadows, cost: free, target: self, if: self is "fire shadows", cures: fire shadows}
              - {name: Crimson Blast, when: crit, if: using "blast", quiet: true, condition: smoldering}
              - {name: Crimson Shadows, when: attack roll, who: summon, if: die = sides, target: defender, condition: smoldering}
          - name: We'll ALL Burn!
            level: 7
            spells: [Pyroclasm]
            ignores_rank: true
            abilities:
              - modifies: '"pyroclasm"'
                # Pilfered Power cannot pay for tier 4 before level 10.
                change:
                  by_level:
                    7: &self_burn
                      tags: unpilfered
                      do:
                        target: self
                        damage: rolled
                        type: fire
                        save: dex
                        half: true
                        save_advantage_if: 1
                        save_fails_if: smoldering
                    10: {}
                options: {by_level: {10: {name: including self, change: *self_burn}}}
          - name: Heart of Burning Fire
            level: 11
            abilities: [{when: fight start, gain: {pilfered power: 1}, expires: true}]
          - name: Enveloped by the Master
            level: 15
            spells: [Dragonform]
            ignores_rank: true
            abilities:
              - modifies: '"dragonform"'
                change: {tags: unpilfered, do: {target: self, gain: {wounds: 1d4}}}
      - name: Pact of the Abyssal Depths
        level: 3
        aliases: [Abyssal Depths]
        features:
          - name: Master of Nightfrost
            level: 3
            schools: [ice]
            values: {frost_pact: 1}
            abilities:
              - modifies: '"shadow blast"'
                options: {name: cold, change: {type: cold}}
              - name: Frost Shadows
                cost: free
                target: self
                if: self is not "cold shadows"
                effect: {name: cold shadows}
              - {name: Necrotic Shadows, cost: free, target: self, if: self is "cold shadows", cures: cold shadows}
              - {name: Frost Blast, when: crit, if: using "blast", target: self, temp_hp: INT + LVL}
              - {name: Nightfrost, when: attack roll, who: summon, if: die = sides, target: self, temp_hp: INT + LVL}
          - name: Shadowfrost
            level: 7
            spells: [Rimeblades]
            ignores_rank: true
            abilities:
              - {modifies: '"shadow blast"', change: {condition: slowed}}
              - name: Frost Sleep
                modifies: '"cryosleep"'
                options: &frost_option
                  {name: with temp HP, change: &frost_payment {tags: unpilfered, spend: {temp hp: 10}}}
              - name: Frost Blades
                modifies: '"rimeblades"'
                # Pilfered Power cannot pay for tier 4 before level 10.
                change: {by_level: {7: *frost_payment, 10: {}}}
                options: {by_level: {10: *frost_option}}
          - name: Glacial Resilience
            level: 11
            note: It cannot answer a condition that stops the hero from acting.
            abilities:
              - cost: reaction
                uses: 1
                when: [attacked, gained effect]
                if: >-
                  using attack or about blinded or about charmed or about dazed or about frightened or about
                  grappled or about poisoned or about prone or about restrained or about slowed or about taunted
                target: self
                temp_hp: 10*LVL
                cures: [blinded, charmed, dazed, frightened, grappled, poisoned, prone, restrained, silenced, slowed, smoldering, taunted]
                effect: {on_end: {set: {temp hp: 0}}}
                until: end of user's next turn
          - name: Cryomancer's Reprisal
            level: 15
            schools: [ice]
            ignores_rank: true
            abilities:
              - modifies: tiered and ice school and not "glacier strike" and not "arctic annihilation"
                options:
                  name: with HP
                  change: &reprisal
                    tags: unpilfered
                    spend: {hp: max hp/2}
                    do:
                      name: Reprisal
                      target: self
                      effect:
                        abilities:
                          name: Reprisal
                          when: was hit
                          if: using melee
                          target: attacker
                          damage: max hp/4
                          type: cold
                          do: {target: self, cures: reprisal}
              - {name: Forbidden Ice, modifies: '"glacier strike" or "arctic annihilation"', change: *reprisal}
      - name: Reaver
        named_only: true
        features:
          - name: Hollow One
            replaces: [Pilfered Power, Greedy Pact]
            removes_spells: [Shadow Blast]
          - name: Bonescythe
            abilities:
              - target: self
                if: self is not bonescythe
                effect:
                  attacks:
                    name: Scythe
                    tags: blast
                    reach: 2
                    damage: (2 + LVL/5)d12
                    type: slashing
                    extra_damage: {damage: DEX*(2 + LVL/5 + exploded dice), type: necrotic}
                    on_hit: {target: self, cures: bonescythe}
                until: end of fight
          - name: Shadow Exploit
            level: 3
            pools: {name: exploits, max: 99, start: 0}
            abilities:
              - modifies: tiered
                change:
                  mana: 0
                  cast_at: TIER
                  spend: {summons: 1 + exploits}
                  do: {target: self, gain: {exploits: 1}}
          - name: Martyr Spawn
            level: 3
            abilities:
              - when: defend
                spend: summons
                set_amount: 0
          - name: Grim Harrow
            level: 7
            note: Dividing the dice among several targets is left to the GM.
          - name: Reap
            level: 7
            abilities:
              - when: crit
                if: using "scythe"
                summoning: {commanded: true}
                summons: &shadow
                  name: Shadow
                  count: 1 + extra_shadows
                  minion: true
                  attacks: &claws
                    - {name: Fire Claw, if: fire_pact and summoner is "fire shadows", reach: 1 + 4*shadow_magus, damage: 1d(12 - 2*shadow_magus), type: fire}
                    - {name: Frost Claw, if: frost_pact and summoner is "cold shadows", reach: 1 + 4*shadow_magus, damage: 1d(12 - 2*shadow_magus), type: cold}
                    - {name: Claw, reach: 1 + 4*shadow_magus, damage: 1d(12 - 2*shadow_magus), type: necrotic}
              - name: Reap the Slain
                when: kill
                if: using "scythe" and not crit
                summoning: {commanded: true}
                summons: *shadow
          - name: "My Blood, My Power"
            level: 11
            requires: Shadow Exploit
            abilities:
              - modifies: tiered
                options: {name: with blood, change: {spend: {summons: 0, wounds: 1}}}
          - name: Otherworldly Might
            level: 11
            abilities:
              - when: always
                effect: {if: summons > 0 and self is concentrating and not using forces save, advantage: str save}
          - name: I'm the Patron Now!
            level: 15
            abilities:
              - when: fight start
                summoning: {commanded: true}
                summons: {name: Shadow, count: 2, minion: true, attacks: *claws}
  - name: Greater Invocation
    levels: [4, 6, 9, 14, 18]
    options:
      - name: Armor of Shadows
        abilities: [{when: about to take damage, if: summons > 0, quiet: true, set_amount: amount - summons}]
      - name: Swarming Shadows
        abilities:
          - when: attack roll
            who: summon
            if: die = sides and subject is standing
            summoning: {commanded: true, beside: defender}
            summons: *shadow
      - name: Hungering Shadows
        pools: {name: free spell, max: 1, start: 0, hidden: false}
        abilities:
          - {when: attack roll, who: summon, if: die = sides and subject is standing, gain: {free spell: 1}}
      - name: Vengeful Blast
        abilities:
          - {cost: reaction, when: died, who: summon, target: self, grants: '"blast"', ignores_limits: true}
      - name: Shadow Spear
        abilities:
          - modifies: '"blast" and ranged'
            change:
              range: 2*OLD
              during: [&ignore_cover {adjust: [ignores cover]}, {if: target is prone, advantage: {attack: 2}}]
          - {name: Long Scythe, modifies: '"blast" and melee', change: {reach: 2*OLD, during: *ignore_cover}}
      - name: Repelling Blast
        abilities:
          - modifies: '"blast"'
            change:
              on_hit:
                name: Repelling Blast
                if: on a map and target size <= medium and target is standing
                one_of: [{name: 2 spaces, push: 2}, {name: 1 space, push: 1}]
      - name: Shadow Magus
        values: {shadow_magus: 1}
      - name: Shadow Rush
        note: The first minions to attack are those that rush, and their dice can still be would-be crits.
        abilities:
          - modifies: '"command shadows"'
            options:
              name: rush
              up_to: 10
              change:
                during:
                  abilities:
                    name: Shadow Rush
                    text: >-
                      one of your summoned creatures hits for its maximum damage instead of rolling, and dies
                    when: attack roll
                    who: summon
                    per_turn: N
                    target: subject
                    set_amount: sides*(1 + (subject is "greater")*TIER)
                    set_outcome: hit
                    set: {hp: 0}
      - name: Shadow Warp
        abilities:
          - target: anyone
            range: 12
            if_target: necrotized
            swap: self
          - name: Warp Trace
            when: damaged
            who: [ally, enemy]
            if: about necrotic and on a map and self is acting
            quiet: true
            target: subject
            effect: {name: necrotized, hidden: true}
            until: end of turn
      - name: One with Shadows
        note: The GM judges whether the light is dim enough.
        abilities:
          - target: self
            condition: invisible
            ends_on: [hit, miss, moved]
      - name: Fiendish Boon
        add: {lost_hit_dice: 1}
        choices:
          - name: Fiendish Boon Stat
            levels: [1]
            options:
              - name: +1 INT
                add: {int: 1}
              - name: +1 DEX
                add: {dex: 1}
  - name: Lesser Invocation
    levels: [3, 8, 11]
    options:
      - name: Eldritch Sense
        combat: false
      - name: Abhorrent Speech
        combat: false
      - name: Beguiling Influence
        combat: false
      - name: Blood Sight
        combat: false
      - name: Devoted Acolyte
        combat: false
      - name: Gaze of Two Minds
        combat: false
      - name: Knowledge from Beyond
        combat: false
      - name: My Favored Pet
        combat: false
      - name: Voice of the Dark
        combat: false
      - name: Whispers of the Grave
        combat: false
  - name: Epic Boon
    levels: [19]
    from: [epic-boons]
  - name: Weapon
    levels: [1, 1]
    from: [weapons]
    defaults: [Sickle]
    unless: attacks
  - name: Armor
    levels: [1]
    from: [cloth, unarmored]
    defaults: {by_level: {1: Adventurer's Garb, 5: Cloth (Minor Enchantment), 10: Cloth (Major Enchantment)}}
