# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: The Cheat
features:
  - name: Sneak Attack
    # The dice are banked before they are added, so that other features can change them.
    pools: [{name: Sneak Dice, max: {by_level: {1: 1, 7: 2, 17: 3}}, die: &sides {by_level: {1: 6, 3: 8, 9: 10, 11: 12, 15: 20}}, refill: turn}]
    # The class starts with a second dagger.
    values: {sneak_sides: *sides, free_twists: 0, dagger_count: 1}
    abilities:
      - {name: Roll Sneak Attack, when: attack roll against, who: enemy, if: attacker is self and crit, per_turn: 1, quiet: true, target: self, gain: {sneak dice: max sneak dice}}
      - {when: crit, if: sneak dice > 0, damage: sneak dice total}
      - {name: Clear Sneak Dice, when: attack, if: sneak dice > 0, quiet: true, set: {sneak dice: 0}}
  - name: Vicious Opportunist
    values: {supreme_execution: 0}
    abilities:
      - when: attack roll
        if: >-
          hit and not crit and using melee and (target is "exploited" or (supreme_execution > 0 and using blade)
          or target is distracted or self is invisible or self is "hiding" or (not on a map and count(ally and standing) > 0))
        optional: true
        per_turn: 1
        set_die: sides
  - name: Cheat!
    level: 2
    abilities:
      - cost: free
        per_round: 1
        if: on a map or able to hide
        one_of: [{name: Move, if: on a map, move: speed}, {name: Hide, if: self is able to hide, target: self, grants: hide}]
      - {name: Cheat a Check, when: check roll, if: failure and amount - margin <= 10 + INT, uses: 1, optional: true, set_amount: 10 + INT}
      - {name: Cheat Initiative, when: initiative roll, if: amount < 10, set_amount: 10}
  - name: Thieves' Cant
    level: 3
    combat: false
  - name: Twist the Blade
    level: 5
    aliases: [Twist the Blade (1)]
    abilities:
      - {name: Free Twist, when: pool gained, if: free_twists > 0 and about sneak dice, per_turn: 1, maximize: {sneak dice: 1}}
      - {when: pool gained, if: about sneak dice and sneak dice total < sneak dice * sneak_sides and is not "cunning", cost: 1, maximize: {sneak dice: 1}}
  - name: Quick Read
    level: 5
    abilities:
      - {per_encounter: 1, during: {advantage: check}, target: self, grants: assess}
      - {name: Quick Read (Examination), cost: free, uses: 1, target: self, effect: {advantage: examination check, once: true}}
  - name: THAT'S Not What Happened!
    level: 6
    abilities:
      - when: attack roll against
        if: hit and (attacker is distracted or self is invisible or self is "hiding" or (not on a map and count(ally and standing) > 0))
        cost: reaction
        uses: 1
        set_die: 1
  - name: Twist the Blade (2)
    level: 13
    values: {free_twists: 1}
  - name: Supreme Execution
    level: 20
    values: {supreme_execution: 1}
choices:
  - name: Subclass
    levels: [3]
    options:
      - name: Tools of the Silent Blade
        aliases: [Silent Blade]
        features:
          - name: Amidst All This Commotion
            level: 3
            abilities:
              - {when: kill, if: using attack and sneak dice > 0, target: self, condition: invisible, until: start of user's next turn, ends_on: attack roll}
          - name: Leave No Trace
            level: 3
            abilities: [{when: always, if: hp = max hp, effect: {advantage: stealth check}}]
          - name: Cunning Strike
            level: 7
            pools: [{name: Cunning Strikes, max: 2, refill: fight}]
            abilities:
              # It replaces the class's ability, so that the choice precedes the dice.
              - name: Roll Sneak Attack
                when: attack roll against
                who: enemy
                if: attacker is self and crit
                per_turn: 1
                quiet: true
                target: self
                do:
                  - name: Cunning Strike
                    optional: true
                    spend: cunning strikes
                    target: defender
                    save: str
                    dc: 10 + INT
                    on_hit: {target: self, effect: {name: Cunning, hidden: true}, until: end of turn}
                    on_miss: {target: self, gain: {cunning strikes: 1}}
                  - {target: self, gain: {sneak dice: max sneak dice}}
                  - {if: is "cunning", target: self, maximize: {sneak dice: 3}}
          - name: Professional Skulker
            level: 11
            replaces: [Leave No Trace]
            set: {climb: 6}
            abilities: [{when: always, effect: {advantage: stealth check}}]
          - name: KILL
            level: 15
            abilities: [{when: crit, target: defender, if_target: target max hp < self max hp, set: {hp: 0}}]
      - name: Tools of the Scoundrel
        aliases: [Scoundrel]
        features:
          - name: Low Blow
            level: 3
            abilities:
              - when: crit
                if: sneak dice > 0
                cost: 2
                if_target: target is standing
                save: str
                dc: 10 + INT
                condition: incapacitated
                until: end of target's next turn
                on_hit: &taunt {condition: taunted, until: user falls}
                on_miss: *taunt
          - name: Sweet Talk
            level: 3
            combat: false
          - name: Pocket Sand
            level: 7
            note: The reroll does not have the disadvantage of Blinded.
            abilities:
              - {when: defend, if: using melee, optional: true, per_encounter: 2, target: attacker, condition: blinded, until: start of target's next turn, reroll: new}
          - name: Escape Plan
            level: 11
            pools: [{name: Escape Plan, max: 1}]
            abilities:
              - when: about to take damage
                if: hp > 0 and amount >= hp + temp hp
                spend: escape plan
                target: self
                cancel: true
                condition: invisible
                until: 1 minute
                ends_on: attack roll
              - {name: Escape Plan (Wound), when: about to be wounded, spend: escape plan, target: self, cancel: true, condition: invisible, until: 1 minute, ends_on: attack roll}
          - name: "Heads I Win, Tails You Lose"
            level: 15
            abilities:
              - {cost: free, per_encounter: 1, target: self, temp_hp: LVL, effect: {adjust: [cannot miss, crit range]}, until: start of user's next turn}
  - name: Underhanded Abilities
    levels: [4, 6, 8, 10, 12, 14, 16, 18]
    options:
      - name: Misdirection
        add: {armor: INT}
        abilities:
          - {when: defend, if: amount / 2 > armor, target: self, set_amount: (amount + 1) / 2, effect: {name: Armor unused, hidden: true, defense: -50}, ends_on: defended, until: end of turn, text: "when you Defend, you halve the damage (rounded up) instead of using your Armor, if that is better"}
      - name: Feinting Attack
        pools: [{name: misses, max: 9, start: 0, refill: round, hidden: true}]
        abilities:
          - {name: Count misses, when: attack roll, if: miss, quiet: true, gain: {misses: 1}}
          - {when: attack roll, if: miss and misses = 2, set_die: sides}
      - name: Steal Tempo
        pools: [{name: crits, max: 9, start: 0, refill: turn, hidden: true}]
        abilities:
          - {name: Count crits, when: crit, quiet: true, gain: {crits: 1}}
          - when: crit
            if: crits = 2
            gain: {actions: 1}
            target: self
            do: {target: defender, effect: {actions: -1}, until: end of target's next turn}
      - name: Sunder Armor (Medium)
        values: {sunders_heavy: 0}
        abilities:
          - name: Sunder Armor
            when: crit
            cost: 1
            target: defender
            if_target: target is standing and target is not "sundered" and ((sunders_heavy and target armor > 0) or (not sunders_heavy and target armor = 1))
            effect: {name: Sundered, if: using melee, defense: -2}
            until: start of user's next turn
      - name: Sunder Armor (Heavy)
        requires: [Sunder Armor (Medium)]
        values: {sunders_heavy: 1}
      - name: Exploit Weakness
        abilities:
          - {target: enemy, reach: 100, check: int, do: {if: success, target: target, effect: {name: Exploited, unique: true}, until: 1 minute}}
      - name: "How'd YOU get here?!"
        abilities:
          - cost: 2
            target: enemy
            reach: 5
            if_target: target is distracted or self is invisible or self is "hiding" or (not on a map and count(ally and standing) > 0)
            during: {abilities: {name: Vanish Again, when: crit, if: on a map, move: {distance: 4, mode: teleport}}}
            do: {target: self, move: {distance: 4, mode: teleport, toward: target}, grants: melee and weapon, against: target}
      - name: I'm Outta Here!
        abilities:
          - {when: was crit, who: ally, within: 4, target: self, condition: invisible, until: end of user's next turn, move: speed / 2}
      - name: Trickshot
        values: {dagger_count: 0}
        pools: [{name: Daggers, max: "max(1, dagger_count)", refill: fight}]
        attacks: [{name: Thrown Dagger, damage: 1d4+DEX, type: piercing, range: 4, spend: daggers, tags: [dex, blade, light, thrown, dagger]}]
        abilities:
          - modifies: dagger and ranged
            change: {on_hit: {name: Ricochet, target: enemy, around: target, reach: 2, damage: rolled / 2, type: piercing}}
          - {name: Daggers return, when: turn end, if: daggers < max daggers, set: {daggers: max daggers}}
      - name: '"Creative" Accounting'
        pools: [{name: actions to steal, max: INT, refill: turn, hidden: true}]
        abilities:
          - name: Creative Accounting
            text: >-
              you gain up to INT actions, and have that many fewer until the start of your next turn. You
              cannot do so again until the end of that turn.
            cost: free
            if: is not "audited"
            spend: {actions to steal: any}
            gain: {actions: spent}
            target: self
            effect: {name: Audited}
            until: end of user's next turn
            do: {repeat: spent, target: self, effect: {name: Action debt, actions: -1, stacks: true}, until: start of user's next turn}
  - name: Epic Boon
    levels: [19]
    from: [epic-boons]
  - name: Weapon
    levels: [1, 1]
    from: [weapons]
    defaults: [Dagger, Sling]
    unless: attacks
  - name: Armor
    levels: [1]
    from: [leather, unarmored]
    defaults: {by_level: {1: Cheap Hides, 5: Ox Hide, 10: Hard Leather, 15: Wyrmhide}}
