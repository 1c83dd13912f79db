# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Songweaver
features:
  - name: Wind Spellcasting
    aliases: [Wind Spellcasting and...]
    schools: [wind]
    spells: [Vicious Mockery]
  - name: Songweaver's Inspiration
    values: {inspiration_uses: 2*WIL}
    pools: [{name: inspiration, max: inspiration_uses}]
    abilities:
      - tags: inspire
        cost: free reaction
        when: [attack roll, area roll, save roll]
        who: ally
        if: miss or (lowest die < sides and not (about str or about dex or about int or about wil))
        spend: {inspiration: 1}
        target: subject
        reroll_dice: 1
        reroll: higher
  - name: Mana and Unlock Tier 1 Spells
    level: 2
    set: {tier: {by_level: {2: 1, 4: 2, 6: 3, 8: 4, 10: 5, 12: 6, 14: 7, 16: 8, 18: 9}}}
  - name: Jack of All Trades
    level: 2
    combat: false
  - name: Song of Rest
    level: 2
    combat: false
  - name: Quick Wit
    level: 3
    abilities: [{when: fight start, quiet: true, gain: {inspiration: 2}, expires: true}]
  - name: Windbag
    level: 3
    combat: false
  - name: I'm So Famous!
    level: 20
    abilities:
      - name: Famous Inspiration
        when: [attack roll, save roll]
        who: ally
        if: miss and subject is "inspired"
        target: subject
        cures: inspired
        set_outcome: hit
      - modifies: inspire
        change:
          do: {if: miss, effect: {name: inspired, hidden: true}}
choices:
  - name: Subclass
    levels: [3]
    options:
      - name: Herald of Courage
        aliases: [Courage]
        features:
          - name: Inspiring Presence
            level: 3
            abilities:
              - modifies: inspire
                change:
                  do:
                    name: Inspiring Presence
                    target: ally
                    targets: all
                    reach: 12
                    if_target: target is ally
                    temp_hp: WIL
          - name: Unfailing Courage
            level: 7
            abilities: [{modifies: inspire, change: {do: {reroll_dice: 1, reroll: higher}}}]
          - name: Fire in my Bones
            level: 11
            abilities: [{modifies: inspire, change: {gain: {actions: 1}}}]
          - name: Chorus of Champions
            level: 15
            abilities:
              - cost: free reaction
                per_encounter: 1
                do: {target: ally, targets: all, reach: 100, if_target: hero, gain: {actions: 1}}
      - name: Herald of Snark
        aliases: [Snark]
        features:
          - name: Opportunistic Snark
            level: 3
            abilities:
              - cost: reaction
                when: miss
                who: enemy
                within: 12
                target: self
                grants: vicious mockery
                against: subject
                during:
                  abilities:
                    name: Snark
                    when: about to deal damage
                    quiet: true
                    set_amount: 2*amount
          - name: Fight Picker
            level: 7
            abilities:
              - when: hit
                if: using vicious mockery and amount > 0 and defender is standing
                per_turn: 1
                optional: true
                target: ally
                pick: ask
                reach: 100
                if_target: target is ally
                effect:
                  hidden: true
                  abilities:
                    name: Picked Fight
                    cost: free
                    target: enemy
                    reach: 100
                    cures: taunted
                    condition: taunted
                    until: end of target's next turn
                ends_on: used
                grants: '"picked fight"'
                against: defender
          - name: Chord of Chaos
            level: 11
            abilities:
              - per_encounter: 1
                target: self
                move: {distance: 3, provokes: false}
                do:
                  target: anyone
                  targets: all
                  reach: 100
                  move: {distance: 3, steered: true, provokes: false}
          - name: Words Like Swords
            level: 15
            abilities: [{modifies: vicious mockery, change: {damage: 1d6+INT+WIL+2*(LVL/5)}}]
  - name: Second School
    levels: [1]
    options:
      - name: Radiant School
        aliases: [Radiant]
        schools: [radiant]
      - name: Fire School
        aliases: [Fire]
        schools: [fire]
      - name: Ice School
        aliases: [Ice]
        schools: [ice]
      - name: Lightning School
        aliases: [Lightning]
        schools: [lightning]
      - name: Necrotic School
        aliases: [Necrotic]
        schools: [necrotic]
  - name: Lyrical Weaponry
    levels: [4, 9, 13, 17]
    options:
      - name: Heroic Ballad
        values: {inspiration_uses: 2}
        abilities:
          - modifies: inspire
            change:
              do:
                name: Heroic Ballad
                if: using attack and not (about str or about dex or about int or about wil)
                effect: {add: {damage: WIL}, once: true, hidden: true}
                ends_on: miss
      - name: Inspiring Anthem
        abilities:
          - per_encounter: 1
            requires: dying or count(ally and it is dying) > 0
            target: self
            do:
              target: ally
              targets: all
              reach: 100
              if_target: dying
              heal: 1
              gain: {actions: 1}
      - name: Song of Domination
        abilities:
          - cost: 2
            per_encounter: 1
            target: enemy
            targets: all
            reach: 6
            save: wil
            on_hit:
              - {target: target, move: {distance: 6, provokes: false}}
              - {effect: {name: dominated, speed: -100}, until: end of target's next turn}
      - name: Not My Beautiful Faaace!
        note: >-
          The attack keeps its roll on a new target, which is the nearest ally beside the attacker.
          After a save, the worse of two whole rolls stands for disadvantage.
        abilities:
          - when: defend
            if: using attack and using single target
            per_encounter: 1
            optional: true
            target: attacker
            save: wil
            on_miss: {reroll: lower}
            on_hit:
              - {if: margin <= -5, target: attacker, redirect: true}
              - if: defender is self
                target: ally
                around: attacker
                reach: 1
                pick: nearest
                if_target: target is ally
                redirect: true
              - {if: defender is self, cancel: true}
      - name: Rhapsody of the Normal
        abilities:
          - name: Rhapsody
            note: The target keeps its speed, flight, resistances and always-on traits.
            when: attack roll
            if: using vicious mockery and die >= 4
            spend: {inspiration: 1}
            target: defender
            effect:
              name: ordinary
              defense: -2
              forbids: not "villager strike"
              attacks: {name: Villager Strike, damage: 1d4, per_turn: 1}
            until: end of target's next turn
  - name: A People Person
    levels: [5, 5]
    options:
      - name: Gran Gran (NOT a hag)
        aliases: [Gran Gran]
        combat: false
      - name: "Linos, the Everfriendly"
        aliases: [Linos]
        combat: false
      - name: Stompy
        note: Only the first stomp is played; the GM runs those that others call for that round.
        abilities:
          - cost: 3
            target: enemy
            reach: 6
            check: influence
            check_dc: 10
            do:
              - {if: success and on a map, area: {shape: line, size: 6}, damage: LVL + 10 + margin}
              - {if: success and not on a map, damage: LVL + 10 + margin}
              - {if: failure, target: self, damage: LVL + 10 + margin}
      - name: "Mal, the Malevolent Imp"
        aliases: [Mal]
        combat: false
  - name: Epic Boon
    levels: [19]
    from: [epic-boons]
  - name: Weapon
    levels: [1, 1]
    from: [weapons]
    defaults: [Dagger]
    unless: attacks
  - name: Armor
    levels: [1]
    from: [cloth, leather, unarmored]
    defaults: {by_level: {1: Adventurer's Garb, 5: Ox Hide, 15: Wyrmhide}}
