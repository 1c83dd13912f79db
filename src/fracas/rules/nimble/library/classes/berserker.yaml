# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Berserker
features:
  - name: Rage
    pools:
      - {name: Fury, max: KEY, die: {by_level: {1: 4, 6: 6, 9: 8, 13: 10, 17: 12}}}
      - {name: rage upkeep, max: 1, start: 0, hidden: true}
    values: {deep_rage: 0}
    abilities:
      - target: self
        per_turn: 1
        effect: {name: Raging}
        set: {rage upkeep: 1}
        do: {gain: {fury: {by_level: {1: 1, 5: 2}}}, exceeds_max: true}
      - {name: Fury Damage, when: always, if: using attack and using str and fury > 0, effect: {add: {damage: fury total}}}
      - {name: Keep the best Fury, when: pool gained, if: fury > max fury, quiet: true, lose: {fury: fury - max fury}}
      - {name: Sustain Rage, when: attack, if: is raging, quiet: true, set: {rage upkeep: 1}}
      - {name: Rage fades, when: turn end, if: is raging and rage upkeep = 0, target: self, cures: raging, set: {fury: 0}}
      - {name: Reset Rage upkeep, when: turn end, quiet: true, set: {rage upkeep: 0}}
      - {name: Rage ends, when: dropped, if: is raging and deep_rage = 0, target: self, cures: raging, set: {fury: 0}}
  - name: "That all you got?!"
    abilities:
      - {when: about to take damage, if: using attack, spend: {fury: any}, set_amount: amount - spent * (STR + DEX)}
  - name: Intensifying Fury
    level: 2
    abilities: [{when: turn start, if: is raging, gain: {fury: 1}, exceeds_max: true}]
  - name: One with the Ancients
    level: 2
    combat: false
  - name: Bloodlust
    level: 3
    abilities: [{cost: free, if: on a map, spend: {fury: any}, move: DEX * spent}]
  - name: Enduring Rage
    level: 4
    abilities:
      - {when: always, effect: {adjust: [dying actions, no exertion]}}
      - {name: Dying Rage, when: turn start, if: is dying, target: self, grants: rage}
  - name: Deep Rage
    level: 18
    values: {deep_rage: 1}
  - name: Boundless Rage
    level: 20
    pools: [{name: Fury, min_face: 6}]
choices:
  - name: Subclass
    levels: [3]
    options:
      - name: Path of the Mountainheart
        aliases: [Mountainheart]
        features:
          - name: Stone's Resilience
            level: 3
            abilities:
              # It replaces the class's ability, since the choice of dice now matters.
              - name: "That all you got?!"
                when: about to take damage
                if: using attack
                spend: {fury: any}
                set_amount: amount - spent * (STR + DEX) - spent total
                options: {name: Highest dice, change: {highest_first: true}}
          - name: Mountainous Tenacity
            level: 3
            combat: false
          - name: Unbreakable
            level: 7
            pools: [{name: Unbreakable, max: 1, refill: fight}]
            abilities:
              - when: about to be wounded
                if: is raging and wounds + amount >= max wounds
                spend: unbreakable
                set_amount: max wounds - wounds - 1
                text: when a Wound would kill you while you are Raging, you may spend 1 use of Unbreakable to negate it
              - name: Unbreakable (condition)
                when: about to gain effect
                if: >-
                  is raging and (about blinded or about charmed or about dazed or about frightened or about grappled
                  or about incapacitated or about paralyzed or about petrified or about poisoned or about prone
                  or about restrained or about silenced or about slowed or about stunned or about taunted or about unconscious)
                spend: unbreakable
                cancel: true
          - name: Titan's Fury
            level: 11
            abilities: [{when: [miss, was crit], target: self, grants: rage}]
          - name: Mountain's Endurance
            level: 15
            note: If the reroll is no crit, only Titan's Fury still triggers.
            abilities: [{when: attack roll against, if: crit and is dying, reroll: new, do: {if: not crit, target: self, grants: rage}}]
      - name: Path of the Red Mist
        aliases: [Red Mist]
        features:
          - name: Blood Frenzy
            level: 3
            abilities: [{when: [crit, kill], if: is raging and fury > 0, per_turn: 1, maximize: {fury: 1}}]
          - name: Savage Awareness
            level: 3
            abilities:
              - when: always
                if: is raging and target distance <= 2
                effect:
                  - {if: is blinded, advantage: attack, disadvantage: attack against}
                  - {if: target is invisible, advantage: attack, disadvantage: attack against}
          - name: Unstoppable Brutality
            level: 7
            abilities:
              - {when: attack roll, if: is raging and not crit, spend: wounds, reroll: new}
              - {name: Unstoppable Brutality (save), when: save roll, if: is raging and failure, spend: wounds, reroll: new}
          - name: Opportunistic Frenzy
            level: 11
            note: The attack on an approaching enemy needs it adjacent, whatever the weapon's Reach.
            abilities:
              - {when: always, if: is raging, effect: {adjust: [opportunity advantage]}}
              - {name: Frenzied Attack, when: approached, if: is raging, cost: reaction, target: self, grants: melee and weapon, against: attacker}
              - name: One opportunity attack a round
                when: used
                if: using make an opportunity attack or using "frenzied attack"
                quiet: true
                target: self
                effect: {name: Opportunity taken, hidden: true, forbids: make an opportunity attack or "frenzied attack"}
                until: start of user's next turn
          - name: Onslaught
            level: 15
            abilities:
              - {when: always, if: is raging, effect: {speed: 2}}
              - {name: Onslaught Move, cost: free, per_round: 1, if: is raging and on a map, move: speed}
  - name: Savage Arsenal
    levels: [4, 6, 8, 10, 12, 14, 16]
    options:
      - name: Death Blow
        abilities:
          - when: crit
            target: defender
            if_target: target is standing
            spend: {fury: any}
            highest_first: true
            options: {name: Lowest dice, change: {highest_first: false}}
            quiet: true
            do: {damage: 2 * spent total, ignores_armor: true}
      - name: Whirlwind
        abilities: [{modifies: melee and weapon, options: {name: Whirlwind, change: {cost: 2, targets: all}}}]
      - name: Mighty Endurance
        add: {max_wounds: 4}
      - name: MORE BLOOD!
        abilities: [{when: was crit, if: attacker is enemy, gain: {fury: 1}, exceeds_max: true}]
      - name: Unstoppable Force
        abilities: [{when: about to be wounded, if: about dying and is raging, set_amount: amount - 1}]
      - name: Eager for Battle
        abilities:
          - {when: always, effect: {advantage: initiative}}
          - {name: Eager Advance, cost: free, per_encounter: 1, if: round = 1 and on a map, move: 2 * DEX}
      - name: Deathless Rage
        abilities: [{cost: free, per_turn: 1, requires: dying, spend: wounds, gain: {actions: 1}}]
      - name: Rampage
        pools:
          - {name: last die, max: 100, start: 0, refill: turn, hidden: true}
          - {name: last roll, max: 1000, start: 0, refill: turn, hidden: true}
          - {name: last crit, max: 1000, start: 0, refill: turn, hidden: true}
        abilities:
          - {when: attack, if: last die > 0, optional: true, per_turn: 1, target: self, effect: {name: Rampaging, hidden: true}, until: end of turn, ends_on: [hit, miss], text: "when you attack after a hit in the same turn, you may use that hit's roll again instead of rolling"}
          - {name: Repeat the roll, when: attack roll, if: is rampaging, quiet: true, set_die: last die, set_amount: last roll, text: none}
          - {name: Repeat the crit, when: about to be hit, who: enemy, if: attacker is self and crit and is rampaging, quiet: true, set_amount: last crit, text: none}
          - {name: Store the roll, when: attack roll against, who: enemy, if: attacker is self, quiet: true, target: self, set: {last die: die * hit, last roll: amount}}
          - {name: Store the crit, when: about to be hit, who: enemy, if: attacker is self and crit, quiet: true, target: self, set: {last crit: amount}}
      - name: Into the Fray
        abilities:
          - move: {distance: 2 * DEX, mode: leap, toward: enemy}
            do: {if: count(enemy and adjacent) >= 2, target: self, grants: weapon}
      - name: Swift Fury
        abilities: [{when: pool gained, if: about fury and on a map, move: {distance: DEX, ignores_terrain: true}}]
      - name: Thunderous Steps
        abilities:
          - when: moved
            if: is raging and amount >= 4 and not about forced
            optional: true
            target: anyone
            targets: all
            pick: nearest
            reach: 1
            damage: STR
            type: bludgeoning
      - name: You're Next!
        abilities:
          - {requires: raging, target: enemy, reach: 12, check: might, check_dc: target hp, do: {if: success, target: target, flees: true}}
  - name: Epic Boon
    levels: [19]
    from: [epic-boons]
  - name: Weapon
    levels: [1, 1]
    from: [weapons]
    defaults: [Battleaxe]
    unless: attacks
