# This work includes material taken from the System Reference Document 5.1 ("SRD 5.1") by Wizards of
# the Coast LLC and available at https://dnd.wizards.com/resources/systems-reference-document. The
# SRD 5.1 is licensed under the Creative Commons Attribution 4.0 International License available at
# https://creativecommons.org/licenses/by/4.0/legalcode. Its rules are restated here as data.
name: Illusion
features:
  - name: Minor Illusion
    rank: 0
    abilities:
      - range: 30
        area: {shape: cube, size: 5}
        zone:
          name: Minor illusion
          unique: true
          obscures: illusion
          deceives: Deceived by minor illusion
          affects: enemy
          on_enter: {target: target, cures: Deceived by minor illusion}
          on_turn_start: {target: target, cures: Deceived by minor illusion}
          until: 1 minute
        do:
          - target: enemy
            targets: all
            ignores_obstacles: true
            until: 1 minute
            effect:
              name: Deceived by minor illusion
              abilities:
                - name: Examine minor illusion
                  target: self
                  save: int
                  save_as: investigation
                  dc: DC
                  on_miss: {target: self, cures: Deceived by minor illusion}
                - name: Attack crosses minor illusion
                  when: [hit, miss, was hit, was missed]
                  if: other is behind illusion
                  target: self
                  cures: Deceived by minor illusion
  - name: Color Spray
    rank: 1
    abilities:
      - area: {shape: cone, size: 15}
        hp_budget: (6+2*UPCAST)d10
        if_target: not unconscious and not blinded
        condition: blinded
        until: start of user's next turn
  - {name: Disguise Self, rank: 1, combat: false}
  - {name: Illusory Script, rank: 1, combat: false}
  - name: Silent Image
    rank: 1
    note: The GM decides what the illusion hides, and whom it fools.
  - {name: Arcanist's Magic Aura, rank: 2, combat: false}
  - name: Blur
    rank: 2
    abilities:
      - concentration: true
        target: self
        effect:
          name: Blur
          if: not target is illusion immune
          disadvantage: attack against
        until: 1 minute
  - name: Invisibility
    rank: 2
    abilities:
      - concentration: true
        target: ally
        targets: 1 + UPCAST
        condition: invisible
        effect:
          name: Invisibility
          abilities:
            name: Invisibility ends
            when: used
            quiet: true
            if: (using attack or using spell) and not using "invisibility"
            cures: [invisible, invisibility]
        until: end of fight
  - {name: Magic Mouth, rank: 2, combat: false}
  - name: Mirror Image
    rank: 2
    pools:
      - {name: duplicates, max: 3, start: 0}
      - {name: spell roll, max: 100, start: 0, hidden: true}
    abilities:
      - target: self
        set: {duplicates: 3}
        effect:
          name: Mirror Image
          abilities:
            name: Duplicates
            when: attack roll against
            quiet: true
            target: self
            if: duplicates > 0 and not attacker is illusion immune
            set: {spell roll: 1d20}
            do:
              name: Duplicate
              if: spell roll >= 6 + 2*(duplicates < 3) + 3*(duplicates < 2)
              set_outcome: miss
              do:
                if: die = 20 or (die > 1 and amount >= 10 + dex modifier)
                lose: {duplicates: 1}
                do: {target: self, if: duplicates = 0, cures: mirror image}
        until: 1 minute
  - name: Silence
    rank: 2
    abilities:
      - range: 120
        concentration: true
        area: {shape: sphere, radius: 20}
        zone:
          condition: [silenced, deafened]
          effect: {name: In silence, immune: thunder}
          until: 10 minutes
  - name: Fear
    rank: 3
    note: The target drops nothing that it holds.
    abilities:
      - concentration: true
        area: {shape: cone, size: 30}
        save: wis
        dc: DC
        condition: frightened
        effect:
          abilities:
            - name: Flee in fear
              when: turn start
              if: frightened
              target: self
              move: {distance: 2*speed, away_from: source}
              set: {actions: 0}
            - name: Recover from fear
              when: turn end
              if: not source is in sight
              target: self
              save: wis
              dc: DC
              on_miss: {target: self, cures: [frightened, fear]}
              tags: magical
        until: 1 minute
  - name: Hypnotic Pattern
    rank: 3
    abilities:
      - range: 120
        concentration: true
        area: {shape: cube, size: 30}
        save: wis
        dc: DC
        if_target: not charm immune and not blinded
        condition: [charmed, incapacitated]
        ends_on: damaged
        effect:
          speed: -500
          adjust: ended by help
          on_end: {target: self, cures: [charmed, incapacitated]}
        until: 1 minute
  - name: Major Image
    rank: 3
    abilities:
      - range: 120
        concentration: true
        area: {shape: cube, size: 20}
        zone:
          name: Major image
          obscures: illusion
          deceives: Deceived by major image
          affects: enemy
          on_enter: {target: target, cures: Deceived by major image}
          on_turn_start: {target: target, cures: Deceived by major image}
          until: 10 minutes
        do:
          - target: enemy
            targets: all
            ignores_obstacles: true
            until: 10 minutes
            effect:
              name: Deceived by major image
              abilities:
                - name: Examine major image
                  target: self
                  save: int
                  save_as: investigation
                  dc: DC
                  on_miss: {target: self, cures: Deceived by major image}
                - name: Attack crosses major image
                  when: [hit, miss, was hit, was missed]
                  if: other is behind illusion
                  target: self
                  cures: Deceived by major image
          - target: self
            until: 10 minutes
            effect:
              name: Image control
              abilities:
                name: Move image
                tags: major image
                range: 120
                area: {shape: cube, size: 20}
                do: {target: self, moves_zone: 240}
        options: {name: lasting, change: {requires: UPCAST >= 3, concentration: false}}
  - name: Phantom Steed
    rank: 3
    note: The GM adds the creatures to the fight.
  - name: Greater Invisibility
    rank: 4
    abilities:
      - concentration: true
        target: ally
        condition: invisible
        until: 1 minute
  - name: Hallucinatory Terrain
    rank: 4
    note: The GM decides what the illusion hides, and whom it fools.
  - name: Phantasmal Killer
    rank: 4
    abilities:
      - range: 120
        concentration: true
        save: wis
        dc: DC
        condition: frightened
        effect:
          abilities:
            name: Phantasm
            when: turn start
            per_round: 1
            target: self
            save: wis
            dc: DC
            damage: (4+UPCAST)d10
            type: psychic
            on_miss: {target: self, cures: [frightened, phantasmal killer]}
            tags: magical
        until: 1 minute
        if_target: visible
  - {name: Creation, rank: 5, combat: false}
  - {name: Dream, rank: 5, combat: false}
  - name: Mislead
    rank: 5
    note: The double is not played.
    abilities:
      - concentration: true
        target: self
        condition: invisible
        effect:
          name: Mislead
          abilities:
            name: Mislead ends
            when: used
            quiet: true
            if: (using attack or using spell) and not using "mislead"
            cures: [invisible, mislead]
        until: end of fight
  - {name: Seeming, rank: 5, combat: false}
  - name: Programmed Illusion
    rank: 6
    note: The GM decides what the illusion hides, and whom it fools.
  - name: Mirage Arcane
    rank: 7
    note: The GM decides what the illusion hides, and whom it fools.
  - name: Project Image
    rank: 7
    note: The GM decides what the illusion hides, and whom it fools.
  - name: Simulacrum
    rank: 7
    note: The GM adds the creatures to the fight.
  - name: Weird
    rank: 9
    abilities:
      - range: 120
        concentration: true
        area: {shape: sphere, radius: 30}
        save: wis
        dc: DC
        condition: frightened
        effect:
          abilities:
            name: Nightmare
            when: turn start
            per_round: 1
            target: self
            save: wis
            dc: DC
            damage: 4d10
            type: psychic
            on_miss: {target: self, cures: [frightened, weird]}
            tags: magical
        until: 1 minute
