# This work includes material taken from the System Reference Document 5.1 ("SRD 5.1") by Wizards of
# the Coast LLC and available at https://dnd.wizards.com/resources/systems-reference-document. The
# SRD 5.1 is licensed under the Creative Commons Attribution 4.0 International License available at
# https://creativecommons.org/licenses/by/4.0/legalcode. Its rules are restated here as data.
name: Abjuration
features:
  - name: Resistance
    rank: 0
    abilities:
      - concentration: true
        target: ally
        effect: {name: Resistance, add: {save: 1d4}, once: true}
        until: 1 minute
  - {name: Alarm, rank: 1, combat: false}
  - name: Mage Armor
    rank: 1
    abilities:
      - target: ally
        if_target: ac <= 10 + dex modifier
        effect: {name: Mage Armor, if: ac <= 10 + dex modifier, defense: 3}
        until: end of fight
  - name: Protection from Evil and Good
    rank: 1
    abilities:
      - concentration: true
        target: ally
        effect:
          - name: Protection from Evil and Good
            if: target is celestial or target is elemental or target is fey or target is fiend or target
              is undead or target is aberration
            disadvantage: attack against
          - name: Protection from Evil and Good
            if: (target is celestial or target is elemental or target is fey or target is fiend or target
              is undead or target is aberration) and (using charmed or using frightened)
            advantage: save
          - name: Protection from Evil and Good
            abilities:
              name: Warded mind
              when: about to gain effect
              if: (about charmed or about frightened) and (other is celestial or other is elemental or
                other is fey or other is fiend or other is undead or other is aberration)
              cancel: true
        until: 10 minutes
  - name: Sanctuary
    rank: 1
    abilities:
      - cost: bonus action
        range: 30
        target: ally
        effect:
          name: Sanctuary
          abilities:
            - name: Sanctuary ward
              when: attacked
              target: attacker
              save: wis
              dc: DC
              on_hit: {retargets: true}
              tags: magical
            - name: Sanctuary spell ward
              when: about to use
              who: enemy
              if: using spell and using harmful and using single target and not using attack and other
                is self
              target: subject
              save: wis
              dc: DC
              on_hit: {retargets: true}
              tags: magical
            - name: Sanctuary ends
              when: used
              quiet: true
              if: using attack or (using spell and using harmful)
              cures: sanctuary
        until: 1 minute
  - name: Shield
    rank: 1
    abilities:
      - cost: reaction
        target: self
        when: about to be hit
        until: start of user's next turn
        effect:
          name: Shield
          defense: 5
          abilities:
            name: Missile Ward
            when: about to take damage
            if: using "magic missile"
            cancel: true
      - name: Shield against darts
        text: you can also cast Shield when Magic Missile would damage you, and it stops that damage
        level: 1
        cost: reaction
        when: about to take damage
        if: using "magic missile" and not "shield"
        target: self
        cancel: true
        until: start of user's next turn
        effect:
          name: Shield
          defense: 5
          abilities:
            name: Missile Ward
            when: about to take damage
            if: using "magic missile"
            cancel: true
  - name: Shield of Faith
    rank: 1
    abilities:
      - cost: bonus action
        range: 60
        concentration: true
        target: ally
        effect: {name: Shield of Faith, defense: 2}
        until: 10 minutes
  - name: Aid
    rank: 2
    note: Castings add up, and the gain lasts until a long rest.
    abilities:
      - range: 30
        target: ally
        targets: 3
        exceeds_max: true
        gain: {max hp: 5 + 5*UPCAST}
        on_hit: {heal: 5 + 5*UPCAST}
  - {name: Arcane Lock, rank: 2, combat: false}
  - name: Lesser Restoration
    rank: 2
    abilities:
      - target: ally
        optional: false
        one_of:
          - name: End paralysis
            if_target: paralyzed
            if: target is paralyzed
            cures: paralyzed
          - name: End blindness
            if: target is blinded
            cures: blinded
          - {name: End poison, if: target is poisoned, cures: poisoned}
          - name: End deafness
            if: target is deafened
            cures: deafened
          - {name: End disease, if: target is "diseased", cures: any}
  - name: Pass Without Trace
    rank: 2
    abilities:
      - concentration: true
        target: ally
        range: 30
        targets: all
        effect:
          name: Pass Without Trace
          within: 30
          add: {stealth check: 10}
        until: end of fight
  - name: Protection from Poison
    rank: 2
    abilities:
      - target: ally
        cures: poisoned
        effect:
          - {name: Protection from Poison, resist: poison}
          - name: Protection from Poison
            if: using poisoned
            advantage: save
        until: end of fight
  - name: Warding Bond
    rank: 2
    note: Beyond 60 feet, or while the caster is down, it pauses instead of ending.
    abilities:
      - target: ally
        if_target: target is not self
        effect:
          name: Warding Bond
          within: 60
          if: source is standing
          defense: 1
          add: {save: 1}
          resist: all
          abilities:
            name: Shared wound
            when: damaged
            target: source
            damage: amount
            tags: magical
        until: end of fight
  - name: Beacon of Hope
    rank: 3
    note: Healing is not maximized, and death saves gain no advantage.
    abilities:
      - range: 30
        concentration: true
        target: ally
        targets: all
        effect: {name: Beacon of Hope, advantage: wis save}
        until: 1 minute
  - name: Counterspell
    rank: 3
    pools:
      - {name: spell roll, max: 100, start: 0, hidden: true}
    abilities:
      - cost: reaction
        when: about to use
        who: enemy
        within: 60
        if: using spell and subject is visible
        target: self
        do:
          - {if: spell level <= 3 + UPCAST, cancel: true}
          - name: Counterspell check
            if: spell level > 3 + UPCAST
            set: {spell roll: 1d20 + MOD}
            do: {if: spell roll >= 10 + spell level, cancel: true}
  - name: Dispel Magic
    rank: 3
    abilities:
      - {range: 120, target: anyone, dispels: 3 + UPCAST}
  - name: Glyph of Warding
    rank: 3
    note: The GM applies the ward when it is set off.
  - name: Magic Circle
    rank: 3
    note: The GM places the barrier and enforces it.
  - {name: Nondetection, rank: 3, combat: false}
  - name: Protection From Energy
    rank: 3
    abilities:
      - concentration: true
        target: ally
        optional: false
        one_of:
          - name: Protection from fire
            until: end of fight
            effect: {resist: fire}
          - name: Protection from cold
            until: end of fight
            effect: {resist: cold}
          - name: Protection from lightning
            until: end of fight
            effect: {resist: lightning}
          - name: Protection from acid
            until: end of fight
            effect: {resist: acid}
          - name: Protection from thunder
            until: end of fight
            effect: {resist: thunder}
  - name: Remove Curse
    rank: 3
    abilities:
      - target: ally
        removes: curse
  - name: Banishment
    rank: 4
    abilities:
      - range: 60
        concentration: true
        save: cha
        dc: DC
        targets: 1 + UPCAST
        condition: banished
        until: end of fight
        on_hit:
          until: 1 minute
          effect:
            name: Banishment
            on_end:
              - target: self
                if: banished and (celestial or elemental or fey or fiend)
                expels: true
              - {target: self, cures: banished}
        if_target: visible
  - name: Death Ward
    rank: 4
    note: Of the effects that kill without damage, it stops only Power Word Kill.
    abilities:
      - target: ally
        effect:
          name: Death Ward
          abilities:
            - name: Death ward saves
              when: down
              target: self
              heal: 1
              cures: death ward
            - name: Death ward is spent
              when: used
              who: enemy
              if: using "power word kill" and other is self and hp <= 100
              target: self
              cures: death ward
        until: end of fight
  - name: Freedom of Movement
    rank: 4
    abilities:
      - target: ally
        effect:
          name: Freedom of Movement
          adjust: [ignores difficult terrain, unslowed]
          abilities:
            - name: Unhindered
              when: about to gain effect
              if: (about paralyzed or about restrained) and (using spell or using magical)
              cancel: true
            - name: Slip free
              when: turn start
              if: grappled or restrained
              target: self
              cures: [grappled, restrained]
              do: {target: self, lose: {movement: 5}}
        until: end of fight
  - {name: Private Sanctum, rank: 4, combat: false}
  - name: Stoneskin
    rank: 4
    abilities:
      - concentration: true
        target: ally
        effect:
          name: Stoneskin
          if: not (using spell or using magical)
          resist: [bludgeoning, piercing, slashing]
        until: end of fight
  - name: Antilife Shell
    rank: 5
    note: The GM places the barrier and enforces it.
  - name: Dispel Evil and Good
    rank: 5
    abilities:
      - concentration: true
        target: self
        effect:
          - name: Dispel Evil and Good
            if: &outsider target is celestial or target is elemental or target is fey or target is fiend
              or target is undead
            disadvantage: attack against
          - name: Dispel Evil and Good
            abilities:
              - name: Break enchantment
                target: ally
                removes: [charmed, frightened, possess]
                removes_from: celestial or elemental or fey or fiend or undead
                do: {target: self, cures: dispel evil and good}
              - name: Dismissal
                bonus: spell attack
                attack_roll: true
                adds_bonus: false
                tags: magical
                if_target: *outsider
                save: cha
                dc: DC
                expels: true
                do: {target: self, cures: dispel evil and good}
        until: 1 minute
  - name: Greater Restoration
    rank: 5
    abilities:
      - target: ally
        optional: false
        one_of:
          - {name: End petrification, if: target is petrified, removes: petrified, removes_count: 1}
          - {name: End charm, if: target is charmed, removes: charmed, removes_count: 1}
          - name: Restore maximum HP
            if: target drained hp > 0
            target: target
            set: {max hp: target max hp + target drained hp}
          - {name: Reduce exhaustion, if: target is exhaustion, removes: exhaustion, removes_count: 1}
          - {name: End curse, removes: curse, removes_count: 1}
  - name: Planar Binding
    rank: 5
    note: The GM decides what the target does.
  - name: Forbiddance
    rank: 6
    note: The GM applies the ward when it is set off.
  - name: Globe of Invulnerability
    rank: 6
    abilities:
      - concentration: true
        target: self
        do:
          target: self
          area: {shape: sphere, radius: 10}
          zone:
            until: 1 minute
            effect:
              name: Inside the globe
              if: target is not "inside the globe"
              adjust: {spell barrier: 5 + UPCAST}
  - name: Guards and Wards
    rank: 6
    note: The GM applies the ward when it is set off.
  - name: Symbol
    rank: 7
    note: The GM applies the ward when it is set off.
  - name: Antimagic Field
    rank: 8
    note: The GM suppresses magic near the caster.
  - name: Holy Aura
    rank: 8
    note: The blindness lasts a minute, even if the spell ends.
    abilities:
      - concentration: true
        range: 30
        target: ally
        targets: all
        effect:
          name: Holy Aura
          adjust: {dim light: 5}
          advantage: save
          disadvantage: attack against
          abilities:
            name: Holy flash
            when: was hit
            if: using melee and (attacker is fiend or attacker is undead)
            target: attacker
            save: con
            dc: DC
            condition: blinded
            until: 1 minute
            tags: magical
        until: 1 minute
  - name: Mind Blank
    rank: 8
    abilities:
      - target: ally
        effect: {name: Mind Blank, immune: [psychic, charmed]}
        until: end of fight
  - name: Imprisonment
    rank: 9
    note: The GM takes the target out of the fight.
  - name: Prismatic Wall
    rank: 9
    note: The GM places the barrier and enforces it.
