# This work includes material taken from the System Reference Document 5.1 ("SRD 5.1") by Wizards of
# the Coast LLC and available at https://dnd.wizards.com/resources/systems-reference-document. The
# SRD 5.1 is licensed under the Creative Commons Attribution 4.0 International License available at
# https://creativecommons.org/licenses/by/4.0/legalcode. Its rules are restated here as data.
name: Evocation
features:
  - {name: Dancing Lights, rank: 0, combat: false}
  - name: Eldritch Blast
    rank: 0
    abilities:
      - range: 120
        bonus: spell attack
        damage: 1d10
        type: force
        do:
          repeat: min(3, (LVL+1)/6)
          target: enemy
          range: 120
          bonus: spell attack
          damage: 1d10
          type: force
          adds_bonus: false
  - name: Fire Bolt
    rank: 0
    abilities:
      - range: 120
        bonus: spell attack
        damage: (min(4, (LVL+7)/6))d10
        type: fire
  - name: Light
    rank: 0
    abilities:
      - target: ally
        effect: {name: Light, unique: true, adjust: {light: 20}}
        until: end of fight
  - name: Ray of Frost
    rank: 0
    abilities:
      - range: 60
        bonus: spell attack
        damage: (min(4, (LVL+7)/6))d8
        type: cold
        effect: {speed: -10}
        until: start of user's next turn
        tags: [instantaneous]
  - name: Sacred Flame
    rank: 0
    abilities:
      - range: 60
        save: dex
        dc: DC
        damage: (min(4, (LVL+7)/6))d8
        type: radiant
        if_target: visible
  - name: Shocking Grasp
    rank: 0
    abilities:
      - bonus: spell attack
        damage: (min(4, (LVL+7)/6))d8
        type: lightning
        during: {if: target is in metal armor, advantage: attack}
        effect: {adjust: no reactions}
        until: start of target's next turn
        tags: [instantaneous]
  - name: Burning Hands
    rank: 1
    abilities:
      - area: {shape: cone, size: 15}
        save: dex
        dc: DC
        half: true
        damage: (3+UPCAST)d6
        type: fire
  - name: Cure Wounds
    rank: 1
    abilities:
      - target: ally
        if_target: not undead and not construct
        heal: (1+UPCAST)d8 + MOD
  - name: Divine Favor
    rank: 1
    abilities:
      - cost: bonus action
        concentration: true
        target: self
        effect:
          name: Divine Favor
          abilities:
            name: Favored strike
            when: hit
            if: using weapon
            damage: 1d4
            type: radiant
        until: 1 minute
  - name: Faerie Fire
    rank: 1
    abilities:
      - range: 60
        concentration: true
        area: {shape: cube, size: 20}
        save: dex
        dc: DC
        effect:
          - {adjust: {revealed: 1, dim light: 10}}
          - {if: target is observing, advantage: attack against}
        until: 1 minute
  - name: Guiding Bolt
    rank: 1
    abilities:
      - range: 120
        bonus: spell attack
        damage: (4+UPCAST)d6
        type: radiant
        effect: {advantage: attack against, once: true}
        until: end of user's next turn
  - name: Healing Word
    rank: 1
    abilities:
      - cost: bonus action
        range: 60
        target: ally
        if_target: not undead and not construct
        heal: (1+UPCAST)d4 + MOD
  - name: Hellish Rebuke
    rank: 1
    abilities:
      - cost: reaction
        range: 60
        when: damaged
        target: attacker
        if: attacker is enemy and attacker is visible
        save: dex
        dc: DC
        half: true
        damage: (2+UPCAST)d10
        type: fire
  - name: Magic Missile
    rank: 1
    abilities:
      - range: 120
        damage: (3+UPCAST)d4 + 3 + UPCAST
        type: force
        options:
          - name: split
            change:
              damage: 1d4 + 1
              do:
                repeat: 2 + UPCAST
                target: enemy
                range: 120
                damage: 1d4 + 1
                type: force
        if_target: visible
  - name: Thunderwave
    rank: 1
    abilities:
      - area: {shape: cube, size: 15}
        save: con
        dc: DC
        half: true
        damage: (2+UPCAST)d8
        type: thunder
        push: 10
  - name: Acid Arrow
    rank: 2
    abilities:
      - range: 90
        bonus: spell attack
        damage: (4+UPCAST)d4
        type: acid
        until: end of target's next turn
        effect:
          name: Clinging acid
          on_expiry:
            name: Clinging acid
            target: self
            damage: (2+UPCAST)d4
            type: acid
        on_miss: {damage: 'max(0, (4+UPCAST)d4) / 2', type: acid}
        tags: [instantaneous]
  - name: Branding Smite
    rank: 2
    note: The target can turn invisible again.
    abilities:
      - cost: bonus action
        concentration: true
        target: self
        effect:
          name: Branding Smite
          abilities:
            name: Brand
            when: hit
            if: using weapon
            damage: (2+UPCAST)d6
            type: radiant
            cures: invisible
            do: {target: self, cures: branding smite}
        until: 1 minute
  - name: Continual Flame
    rank: 2
    abilities:
      - target: ally
        effect: {name: Continual Flame, adjust: {light: 20}}
        until: end of fight
  - name: Darkness
    rank: 2
    abilities:
      - range: 60
        concentration: true
        area: {shape: sphere, radius: 15}
        zone: {obscures: darkness, until: 10 minutes}
  - name: Flame Blade
    rank: 2
    abilities:
      - cost: bonus action
        concentration: true
        target: self
        effect:
          name: Flame Blade
          adjust: {light: 10}
          abilities:
            name: Flame blade strike
            bonus: spell attack
            adds_bonus: false
            tags: magical
            damage: (3+UPCAST/2)d6
            type: fire
        until: 10 minutes
  - name: Gust of Wind
    rank: 2
    note: The line is 5 feet wide, cannot be turned, and does not slow movement.
    abilities:
      - concentration: true
        area: {shape: line, size: 60}
        target: anyone
        zone:
          on_turn_start: {save: str, dc: DC, push: 15}
          until: 1 minute
  - name: Moonbeam
    rank: 2
    note: The beam cannot be moved, and forces no change of form.
    abilities:
      - range: 120
        concentration: true
        area: {shape: sphere, radius: 5}
        zone:
          on_enter:
            save: con
            dc: DC
            save_disadvantage_if: target is "shapechanger"
            half: true
            damage: (2+UPCAST)d10
            type: radiant
          on_turn_start:
            save: con
            dc: DC
            save_disadvantage_if: target is "shapechanger"
            half: true
            damage: (2+UPCAST)d10
            type: radiant
          until: 1 minute
  - name: Prayer of Healing
    rank: 2
    abilities:
      - cost: 10 minutes
        range: 30
        target: ally
        targets: 6
        if_target: not undead and not construct
        heal: (2+UPCAST)d8 + MOD
  - name: Scorching Ray
    rank: 2
    abilities:
      - range: 120
        bonus: spell attack
        damage: 2d6
        type: fire
        do:
          repeat: 2 + UPCAST
          target: enemy
          range: 120
          bonus: spell attack
          damage: 2d6
          type: fire
          adds_bonus: false
  - name: Shatter
    rank: 2
    abilities:
      - range: 60
        area: {shape: sphere, radius: 10}
        save: con
        dc: DC
        save_disadvantage_if: target is construct
        half: true
        damage: (3+UPCAST)d8
        type: thunder
  - name: Spiritual Weapon
    rank: 2
    abilities:
      - cost: bonus action
        reach: 65
        bonus: spell attack
        damage: (1+UPCAST/2)d8 + MOD
        type: force
        do:
          - range: 65
            area: {shape: cube, size: 5}
            zone: {name: Floating weapon, unique: true, until: 1 minute}
          - target: self
            until: 1 minute
            effect:
              ends_with: floating weapon
              abilities:
                - name: Spiritual weapon strike
                  cost: bonus action
                  reach: 1000
                  ignores_obstacles: true
                  if_target: zone distance <= 25
                  bonus: spell attack
                  adds_bonus: false
                  tags: [magical, floating weapon]
                  damage: (1+UPCAST/2)d8 + MOD
                  type: force
                  do: {target: self, moves_zone: 20}
                - name: Move spiritual weapon
                  cost: bonus action
                  range: 1000
                  area: {shape: cube, size: 5}
                  requires: on a map
                  tags: floating weapon
                  do: {target: self, moves_zone: 20}
  - name: Daylight
    rank: 3
    note: The GM ends magical darkness in its area.
    abilities:
      - target: ally
        range: 60
        effect: {name: Daylight, adjust: {light: 60}}
        until: end of fight
  - name: Fireball
    rank: 3
    abilities:
      - range: 150
        area: {shape: sphere, radius: 20}
        save: dex
        dc: DC
        half: true
        damage: (8+UPCAST)d6
        type: fire
  - name: Lightning Bolt
    rank: 3
    abilities:
      - area: {shape: line, size: 100}
        save: dex
        dc: DC
        half: true
        damage: (8+UPCAST)d6
        type: lightning
  - name: Mass Healing Word
    rank: 3
    abilities:
      - cost: bonus action
        range: 60
        target: ally
        targets: 6
        if_target: not undead and not construct
        heal: (1+UPCAST)d4 + MOD
  - {name: Sending, rank: 3, combat: false}
  - name: Tiny Hut
    rank: 3
    note: The GM places the barrier and enforces it.
  - name: Wind Wall
    rank: 3
    note: The wall is a line from the caster, and stops no missiles or flyers.
    abilities:
      - area: {shape: line, size: 50}
        save: str
        dc: DC
        half: true
        damage: 3d8
        type: bludgeoning
  - name: Fire Shield
    rank: 4
    abilities:
      - target: self
        optional: false
        one_of:
          - name: Warm shield
            until: 10 minutes
            effect:
              group: fire shield
              adjust: {light: 10}
              resist: cold
              abilities:
                name: Warm shield flares
                when: was hit
                if: using melee and attacker is adjacent
                target: attacker
                damage: 2d8
                type: fire
                tags: magical
          - name: Chill shield
            until: 10 minutes
            effect:
              group: fire shield
              adjust: {light: 10}
              resist: fire
              abilities:
                name: Chill shield flares
                when: was hit
                if: using melee and attacker is adjacent
                target: attacker
                damage: 2d8
                type: cold
                tags: magical
  - name: Ice Storm
    rank: 4
    abilities:
      - range: 300
        area: {shape: sphere, radius: 20}
        save: dex
        dc: DC
        half: true
        damage: (2+UPCAST)d8
        type: bludgeoning
        extra_damage: {damage: 4d6, type: cold}
        zone: {difficult: true, until: end of user's next turn}
        tags: [instantaneous]
  - name: Resilient Sphere
    rank: 4
    note: The enclosed creature is treated as banished, so it cannot act or roll the sphere.
    abilities:
      - range: 30
        concentration: true
        save: dex
        dc: DC
        if_target: size <= large
        condition: banished
        until: 1 minute
  - name: Wall of Fire
    rank: 4
    abilities:
      - concentration: true
        range: 120
        area: {shape: wall, size: 60}
        save: dex
        dc: DC
        half: true
        damage: (5+UPCAST)d8
        type: fire
        zone:
          obscures: fog
          on_enter: &wall_of_fire_damage {damage: (5+UPCAST)d8, type: fire}
          on_turn_end: *wall_of_fire_damage
          far_side: 10
          until: 1 minute
        options:
          - name: near side
            change:
              zone: &reversed_wall_of_fire
                obscures: fog
                on_enter: *wall_of_fire_damage
                on_turn_end: *wall_of_fire_damage
                near_side: 10
                until: 1 minute
          - {name: ring, change: {area: {shape: ring, size: 20}}}
          - {name: outward ring, change: {area: {shape: ring, size: 20}, zone: *reversed_wall_of_fire}}
  - {name: Arcane Hand, rank: 5, note: The GM plays the hand.}
  - name: Cone of Cold
    rank: 5
    abilities:
      - area: {shape: cone, size: 60}
        save: con
        dc: DC
        half: true
        damage: (8+UPCAST)d8
        type: cold
  - name: Flame Strike
    rank: 5
    abilities:
      - range: 60
        area: {shape: sphere, radius: 10}
        save: dex
        dc: DC
        half: true
        damage: (4+UPCAST)d6
        type: fire
        extra_damage: {damage: 4d6, type: radiant}
      - name: Flame Strike with more radiance
        level: 5
        range: 60
        area: {shape: sphere, radius: 10}
        requires: UPCAST > 0
        save: dex
        dc: DC
        half: true
        damage: (4+UPCAST)d6
        type: radiant
        extra_damage: {damage: 4d6, type: fire}
  - name: Hallow
    rank: 5
    note: The GM applies the ward when it is set off.
  - name: Wall of Force
    rank: 5
    note: The GM places the barrier and enforces it.
  - name: Wall of Stone
    rank: 5
    note: The GM places the barrier and enforces it.
  - name: Blade Barrier
    rank: 6
    abilities:
      - concentration: true
        range: 90
        area: {shape: wall, size: 100}
        zone:
          difficult: true
          on_enter: &blade_barrier_save {save: dex, dc: DC, half: true, damage: 6d10, type: slashing}
          on_turn_start: *blade_barrier_save
          until: 10 minutes
        options:
          - {name: ring, change: {area: {shape: ring, size: 60}}}
          - {name: small ring, change: {area: {shape: ring, size: 20}}}
  - name: Chain Lightning
    rank: 6
    note: The targets need not be within 30 feet of the first.
    abilities:
      - range: 150
        targets: 4 + UPCAST
        save: dex
        dc: DC
        half: true
        damage: 10d8
        type: lightning
        if_target: visible
  - name: Contingency
    rank: 6
    note: The GM applies the ward when it is set off.
  - name: Freezing Sphere
    rank: 6
    note: The globe cannot be kept for later, and freezes no water.
    abilities:
      - range: 300
        area: {shape: sphere, radius: 60}
        save: con
        dc: DC
        half: true
        damage: (10+UPCAST)d6
        type: cold
  - name: Heal
    rank: 6
    abilities:
      - range: 60
        target: ally
        if_target: not undead and not construct
        heal: 70 + 10*UPCAST
        cures: [blinded, deafened]
  - name: Sunbeam
    rank: 6
    abilities:
      - concentration: true
        area: {shape: line, size: 60}
        save: con
        dc: DC
        save_disadvantage_if: target is undead or target is ooze
        half: true
        type: radiant
        condition: blinded
        damage: 6d8
        until: start of user's next turn
        do:
          target: self
          until: 1 minute
          effect:
            adjust: {light: 30}
            abilities:
              name: Another sunbeam
              tags: magical
              area: {shape: line, size: 60}
              save: con
              dc: DC
              save_disadvantage_if: target is undead or target is ooze
              half: true
              type: radiant
              condition: blinded
              damage: 6d8
              until: start of user's next turn
  - name: Wall of Ice
    rank: 6
    note: Only the damage of its appearing is played, in a line from the caster; the GM places the wall.
    abilities:
      - area: {shape: line, size: 100}
        save: dex
        dc: DC
        half: true
        damage: (10+2*UPCAST)d6
        type: cold
  - name: Arcane Sword
    rank: 7
    note: 'The sword has no square: it strikes anyone within 60 feet, as a ranged attack.'
    abilities:
      - range: 60
        concentration: true
        bonus: spell attack
        damage: 3d10
        type: force
        do:
          target: self
          until: 1 minute
          effect:
            abilities:
              name: Arcane sword strike
              cost: bonus action
              range: 60
              bonus: spell attack
              adds_bonus: false
              tags: magical
              damage: 3d10
              type: force
  - name: Delayed Blast Fireball
    rank: 7
    note: It explodes at once.
    abilities:
      - range: 150
        area: {shape: sphere, radius: 20}
        save: dex
        dc: DC
        half: true
        damage: (12+UPCAST)d6
        type: fire
  - name: Divine Word
    rank: 7
    abilities:
      - cost: bonus action
        range: 30
        save: cha
        dc: DC
        targets: all
        target: enemy
        if_target: visible and not deafened
        on_hit:
          - {if: target hp <= 50, condition: deafened, until: 1 minute}
          - if: target hp <= 40
            condition: [blinded, deafened]
            until: 10 minutes
          - if: target hp <= 30
            condition: stunned
            until: end of fight
          - {target: target, if: target hp <= 20, set: {max hp: 0}}
          - {if_target: celestial or elemental or fey or fiend, expels: true}
        tags: [instantaneous]
  - name: Fire Storm
    rank: 7
    note: The area is one 30-foot cube.
    abilities:
      - range: 150
        area: {shape: cube, size: 30}
        save: dex
        dc: DC
        half: true
        damage: 7d10
        type: fire
  - name: Forcecage
    rank: 7
    note: Only the closed box is played, on one creature, which is treated as banished.
    abilities:
      - range: 100
        target: enemy
        if_target: size <= large
        condition: banished
        until: end of fight
  - name: Prismatic Spray
    rank: 7
    note: Every ray is played as the red one, which deals fire damage.
    abilities:
      - area: {shape: cone, size: 60}
        save: dex
        dc: DC
        half: true
        damage: 10d6
        type: fire
  - name: Earthquake
    rank: 8
    note: The GM changes the terrain, and applies any harm.
  - name: Sunburst
    rank: 8
    note: It ends no magical darkness.
    abilities:
      - range: 150
        area: {shape: sphere, radius: 60}
        save: con
        dc: DC
        save_disadvantage_if: target is undead or target is ooze
        half: true
        type: radiant
        condition: blinded
        damage: 12d6
        until: save
        tags: [instantaneous]
  - name: Meteor Swarm
    rank: 9
    note: Only one of the four spheres is placed.
    abilities:
      - range: 1000
        area: {shape: sphere, radius: 40}
        save: dex
        dc: DC
        half: true
        damage: 20d6
        type: fire
        extra_damage: {damage: 20d6, type: bludgeoning}
