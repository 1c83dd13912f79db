# This work includes material taken from the System Reference Document 5.1 ("SRD 5.1") by Wizards of
# the Coast LLC and available at https://dnd.wizards.com/resources/systems-reference-document. The
# SRD 5.1 is licensed under the Creative Commons Attribution 4.0 International License available at
# https://creativecommons.org/licenses/by/4.0/legalcode. Its rules are restated here as data.
name: Conjuration
features:
  - name: Acid Splash
    rank: 0
    abilities:
      - range: 60
        save: dex
        dc: DC
        damage: (min(4, (LVL+7)/6))d6
        type: acid
        options:
          - name: on two
            change:
              do:
                target: enemy
                around: target
                reach: 5
                save: dex
                dc: DC
                damage: rolled
                type: acid
  - {name: Mage Hand, rank: 0, combat: false}
  - name: Poison Spray
    rank: 0
    abilities:
      - range: 10
        save: con
        dc: DC
        damage: (min(4, (LVL+7)/6))d12
        type: poison
        if_target: visible
  - name: Produce Flame
    rank: 0
    abilities:
      - bonus: spell attack
        range: 30
        damage: (min(4, (LVL+7)/6))d8
        type: fire
  - name: Entangle
    rank: 1
    abilities:
      - range: 90
        concentration: true
        area: {shape: cube, size: 20}
        save: str
        dc: DC
        on_hit: {condition: restrained, dc: DC, until: escape}
        zone: {difficult: true, until: 1 minute}
  - name: Find Familiar
    rank: 1
    note: The GM adds the creatures to the fight.
  - {name: Floating Disk, rank: 1, combat: false}
  - name: Fog Cloud
    rank: 1
    abilities:
      - range: 120
        concentration: true
        area: {shape: sphere, radius: 20 + 20*UPCAST}
        zone: {obscures: fog}
  - name: Grease
    rank: 1
    abilities:
      - range: 60
        area: {shape: cube, size: 10}
        save: dex
        dc: DC
        condition: prone
        until: removed
        zone:
          difficult: true
          on_enter: {save: dex, dc: DC, condition: prone}
          on_turn_end: {save: dex, dc: DC, condition: prone}
          until: 1 minute
  - name: Unseen Servant
    rank: 1
    note: The GM adds the creatures to the fight.
  - name: Find Steed
    rank: 2
    note: The GM adds the creatures to the fight.
  - name: Flaming Sphere
    rank: 2
    note: 'The sphere has no square: it hits one creature within 60 feet a turn, and burns nobody beside
      it.'
    abilities:
      - range: 60
        concentration: true
        save: dex
        dc: DC
        half: true
        damage: (2+UPCAST)d6
        type: fire
        do:
          target: self
          until: 1 minute
          effect:
            abilities:
              name: Ram the sphere
              cost: bonus action
              range: 60
              tags: magical
              save: dex
              dc: DC
              half: true
              damage: (2+UPCAST)d6
              type: fire
  - name: Misty Step
    rank: 2
    abilities:
      - cost: bonus action
        target: self
        move: {distance: 30, mode: teleport, away_from: enemy}
  - name: Web
    rank: 2
    note: The webs do not burn.
    abilities:
      - range: 60
        concentration: true
        area: {shape: cube, size: 20}
        zone:
          difficult: true
          on_enter:
            if_target: not restrained
            save: dex
            dc: DC
            on_hit: {condition: restrained, dc: DC, until: escape}
          on_turn_start:
            if_target: not restrained
            save: dex
            dc: DC
            on_hit: {condition: restrained, dc: DC, until: escape}
  - name: Call Lightning
    rank: 3
    note: It needs no room for the cloud, and gains nothing from a real storm.
    abilities:
      - range: 120
        concentration: true
        area: {shape: sphere, radius: 5}
        save: dex
        dc: DC
        half: true
        damage: (3+UPCAST)d10
        type: lightning
        do:
          target: self
          until: 10 minutes
          effect:
            abilities:
              name: Call another bolt
              range: 120
              tags: magical
              area: {shape: sphere, radius: 5}
              save: dex
              dc: DC
              half: true
              damage: (3+UPCAST)d10
              type: lightning
  - name: Conjure Animals
    rank: 3
    note: It conjures only wolves.
    abilities:
      - concentration: true
        target: self
        summons:
          name: Conjured wolf
          count: 8*(1 + UPCAST/2)
          hp: 11
          ac: 13
          speed: 40
          str: 12
          dex: 15
          con: 12
          int: 3
          wis: 12
          cha: 6
          tags: [beast, fey]
          attacks:
            name: Bite
            bonus: 4
            damage: 2d4+2
            type: piercing
            adds_bonus: false
            save: str
            dc: 11
            condition: prone
            during:
              if: count(ally and able to act and distance(it, target) <= 5) > 0
              advantage: attack
  - {name: Create Food and Water, rank: 3, combat: false}
  - name: Revivify
    rank: 3
    note: The GM returns the creature to life with 1 HP.
  - name: Sleet Storm
    rank: 3
    note: It does not threaten concentration.
    abilities:
      - range: 150
        concentration: true
        area: {shape: sphere, radius: 40}
        zone:
          difficult: true
          obscures: fog
          on_enter: {save: dex, dc: DC, condition: prone}
          on_turn_start: {save: dex, dc: DC, condition: prone}
          until: 1 minute
  - name: Spirit Guardians
    rank: 3
    abilities:
      - concentration: true
        area: {shape: sphere, radius: 15}
        target: enemy
        zone:
          follows: true
          affects: enemy
          effect: {name: Slowed by spirits, adjust: half speed}
          on_enter:
            - if: self is not "evil"
              save: wis
              dc: DC
              half: true
              damage: (3+UPCAST)d8
              type: radiant
            - if: self is "evil"
              save: wis
              dc: DC
              half: true
              damage: (3+UPCAST)d8
              type: necrotic
          on_turn_start:
            - if: self is not "evil"
              save: wis
              dc: DC
              half: true
              damage: (3+UPCAST)d8
              type: radiant
            - if: self is "evil"
              save: wis
              dc: DC
              half: true
              damage: (3+UPCAST)d8
              type: necrotic
          until: 10 minutes
  - name: Stinking Cloud
    rank: 3
    abilities:
      - range: 90
        concentration: true
        area: {shape: sphere, radius: 20}
        zone:
          obscures: fog
          on_turn_start:
            if_target: not poison immune
            save: con
            dc: DC
            effect: {name: Retching, actions: -10}
            until: end of turn
          until: 1 minute
  - name: Black Tentacles
    rank: 4
    abilities:
      - range: 90
        concentration: true
        area: {shape: cube, size: 20}
        zone:
          difficult: true
          on_enter:
            if_target: not my restrained
            save: dex
            dc: DC
            damage: 3d6
            type: bludgeoning
            on_hit: {condition: restrained, dc: DC, until: escape}
          on_turn_start:
            - {if_target: my restrained, damage: 3d6, type: bludgeoning}
            - if_target: not my restrained
              save: dex
              dc: DC
              damage: 3d6
              type: bludgeoning
              on_hit: {condition: restrained, dc: DC, until: escape}
          until: 1 minute
  - name: Conjure Minor Elementals
    rank: 4
    note: The GM adds the creatures to the fight.
  - name: Conjure Woodland Beings
    rank: 4
    note: The GM adds the creatures to the fight.
  - name: Dimension Door
    rank: 4
    abilities:
      - target: self
        move: {distance: 500, mode: teleport, ignores_walls: true, away_from: enemy}
        options:
          name: with companion
          change:
            target: ally
            if_target: target is not self and size <= self size
            move: {distance: 500, mode: teleport, ignores_walls: true, steered: true, away_from: enemy}
            do:
              target: self
              move: {distance: 500, mode: teleport, ignores_walls: true, toward: target}
  - name: Faithful Hound
    rank: 4
    note: The GM makes the hound's attacks.
  - name: Guardian of Faith
    rank: 4
    note: The guardian fills no square, and strikes only those who enter its reach.
    pools:
      - {name: guardian damage, max: 100, start: 0, hidden: true}
    abilities:
      - range: 30
        area: {shape: cube, size: 30}
        target: enemy
        zone:
          affects: enemy
          on_enter:
            if: guardian damage < 60
            save: dex
            dc: DC
            half: true
            damage: 20
            type: radiant
            do: {gain: {guardian damage: dealt}}
        do: {set: {guardian damage: 0}}
  - {name: Secret Chest, rank: 4, combat: false}
  - name: Cloudkill
    rank: 5
    abilities:
      - range: 120
        concentration: true
        area: {shape: sphere, radius: 20}
        zone:
          obscures: fog
          on_enter:
            save: con
            dc: DC
            half: true
            damage: (5+UPCAST)d8
            type: poison
          on_turn_start:
            save: con
            dc: DC
            half: true
            damage: (5+UPCAST)d8
            type: poison
          until: 10 minutes
        do:
          target: self
          until: 10 minutes
          effect:
            name: Cloudkill drift
            hidden: true
            abilities: {name: Cloudkill drifts, when: turn start, per_round: 1, optional: false, quiet: true, tags: cloudkill, target: self, repels_zone: 10}
  - name: Conjure Elemental
    rank: 5
    note: It conjures only an air elemental, without its whirlwind, which vanishes if concentration breaks.
    abilities:
      - cost: 1 minute
        concentration: true
        target: self
        summons:
          name: Conjured elemental
          hp: 90
          ac: 15
          size: large
          fly: 90
          hover: true
          str: 14
          dex: 20
          con: 14
          int: 6
          wis: 10
          cha: 6
          tags: elemental
          resist: [lightning, thunder]
          immune: [poison, exhaustion, grappled, paralyzed, petrified, poisoned, prone, restrained, unconscious]
          extra_attacks: 1
          attacks:
            name: Slam
            bonus: 8
            damage: 2d8+5
            type: bludgeoning
            adds_bonus: false
          abilities:
            name: Nonmagical attacks
            when: always
            effect:
              if: using attack and not (using spell or using magical)
              resist: [bludgeoning, piercing, slashing]
  - name: Insect Plague
    rank: 5
    abilities:
      - range: 300
        concentration: true
        area: {shape: sphere, radius: 20}
        save: con
        dc: DC
        half: true
        damage: (4+UPCAST)d10
        type: piercing
        zone:
          difficult: true
          on_enter:
            save: con
            dc: DC
            half: true
            damage: (4+UPCAST)d10
            type: piercing
          on_turn_end:
            save: con
            dc: DC
            half: true
            damage: (4+UPCAST)d10
            type: piercing
          until: 10 minutes
  - name: Mass Cure Wounds
    rank: 5
    abilities:
      - range: 60
        target: ally
        targets: 6
        if_target: not undead and not construct
        heal: (3+UPCAST)d8 + MOD
  - {name: Teleportation Circle, rank: 5, combat: false}
  - {name: Tree Stride, rank: 5, note: The GM moves the target.}
  - name: Conjure Fey
    rank: 6
    note: The GM adds the creatures to the fight.
  - name: Heroes' Feast
    rank: 6
    pools:
      - {name: spell roll, max: 100, start: 0, hidden: true}
    abilities:
      - cost: 70 minutes
        range: 30
        target: ally
        targets: 13
        cures: poisoned
        removes: disease
        effect: {name: Heroes' Feast, immune: [poison, poisoned, frightened], advantage: wis save}
        until: end of fight
        tags: [instantaneous]
        on_hit:
          - {target: self, set: {spell roll: 2d10}}
          - {target: target, set: {max hp: target max hp + self spell roll}}
          - {target: target, heal: self spell roll}
  - {name: Instant Summons, rank: 6, combat: false}
  - name: Planar Ally
    rank: 6
    note: The GM adds the creatures to the fight.
  - name: Transport via Plants
    rank: 6
    note: The GM takes the target out of the fight.
  - name: Wall of Thorns
    rank: 6
    note: The wall is a straight line from the caster, and movement in it costs double instead of four
      times.
    abilities:
      - concentration: true
        area: {shape: line, size: 60}
        save: dex
        dc: DC
        half: true
        damage: (7+UPCAST)d8
        type: piercing
        zone:
          difficult: true
          obscures: fog
          on_enter:
            save: dex
            dc: DC
            half: true
            damage: (7+UPCAST)d8
            type: slashing
          on_turn_end:
            save: dex
            dc: DC
            half: true
            damage: (7+UPCAST)d8
            type: slashing
          until: 10 minutes
  - name: Word of Recall
    rank: 6
    abilities:
      - {range: 5, target: ally, targets: 6, expels: true}
  - name: Conjure Celestial
    rank: 7
    note: The GM adds the creatures to the fight.
  - {name: Magnificent Mansion, rank: 7, combat: false}
  - name: Plane Shift
    rank: 7
    abilities:
      - target: ally
        targets: 9
        expels: true
        options:
          - name: banishing
            change:
              target: enemy
              targets: 1
              bonus: spell attack
              attack_roll: true
              save: cha
              dc: DC
  - name: Teleport
    rank: 7
    note: The travellers leave the fight; the GM rolls for where they arrive.
    abilities:
      - {range: 10, target: ally, targets: 9, expels: true}
  - name: Demiplane
    rank: 8
    note: The GM takes the target out of the fight.
  - name: Incendiary Cloud
    rank: 8
    note: The cloud does not drift.
    abilities:
      - range: 150
        concentration: true
        area: {shape: sphere, radius: 20}
        save: dex
        dc: DC
        half: true
        damage: 10d8
        type: fire
        zone:
          obscures: fog
          on_enter:
            save: dex
            dc: DC
            half: true
            damage: 10d8
            type: fire
          on_turn_end:
            save: dex
            dc: DC
            half: true
            damage: 10d8
            type: fire
          until: 1 minute
  - name: Maze
    rank: 8
    note: The GM rolls the target's Intelligence checks to escape.
    abilities:
      - range: 60
        concentration: true
        target: enemy
        condition: banished
        until: 10 minutes
        if_target: visible
  - name: Gate
    rank: 9
    note: The GM adds the creatures to the fight.
  - name: Mass Heal
    rank: 9
    note: The 700 HP are divided evenly.
    abilities:
      - range: 60
        target: ally
        targets: all
        if_target: not undead and not construct
        heal: 700 / max(1, count(not enemy and hp < max hp))
        cures: [blinded, deafened]
  - name: Storm of Vengeance
    rank: 9
    note: The GM changes the terrain, and applies any harm.
  - {name: Wish, rank: 9, note: The GM decides the result.}
