# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Necrotic
features:
  - name: Withering Touch
    rank: 0
    abilities:
      - tags: necrotic school
        damage: 1d12 + 6*(LVL/5)
        type: necrotic
        effect: {name: undead}
        until: 1 round
  - name: Entice
    rank: 0
    abilities:
      - tags: necrotic school
        range: 8
        damage: 1d(4 + 2*(LVL/5))
        type: necrotic
        ignores_armor: true
        pull: 2
  - name: Shadow Blast
    rank: 0
    named_only: true
    abilities:
      - tags: [necrotic school, blast]
        per_round: 1
        range: 8
        damage: (1 + LVL/5)d12 + KEY
        type: necrotic
  - name: Summon Shadow
    aliases: [Summon Shadows]
    rank: 0
    named_only: true
    # The Shadowmancer's features add to these.
    values: &shadow_values {shadow_magus: 0, extra_shadows: 0, fire_pact: 0, frost_pact: 0}
    abilities:
      - tags: necrotic school
        if: count(my summon and "shadow") < min(INT, LVL)
        summoning: {commanded: true}
        summons:
          name: Shadow
          count: 1 + extra_shadows
          minion: true
          tags: shadow
          attacks: &claws
            - {name: Fire Claw, if: fire_pact and summoner is "fire shadows", reach: 1 + 4*shadow_magus, damage: 1d(12 - 2*shadow_magus), type: fire}
            - {name: Frost Claw, if: frost_pact and summoner is "cold shadows", reach: 1 + 4*shadow_magus, damage: 1d(12 - 2*shadow_magus), type: cold}
            - {name: Claw, reach: 1 + 4*shadow_magus, damage: 1d(12 - 2*shadow_magus), type: necrotic}
          abilities: {by_level: {5: {name: Emerge, when: fight start, quiet: true, move: {distance: LVL/5, mode: teleport}}}}
      - &command {name: Command Shadows, commands: true, per_turn: 1}
  - name: Shadow Trap
    rank: 1
    abilities:
      - tags: necrotic school
        cost: 2
        concentration: true
        target: self
        until: 1 minute
        effect:
          abilities:
            name: Trap Springs
            when: moved within
            who: [ally, enemy]
            within: 1
            if: not count(it is my tendrils)
            target: subject
            damage: 3d12
            type: necrotic
            do:
              - if_target: size <= small + UPCAST
                condition: restrained
                until: escape
                dc: DC
                effect:
                  name: tendrils
                  on_end:
                    - {name: Tendrils, if: UPCAST > 0 and source is concentrating, damage: UPCAST d12, type: necrotic}
                    - {target: source, cures: shadow trap}
              - {target: self, if: not count(it is my tendrils), cures: shadow trap}
          on_end:
            {target: enemy, targets: all, around: self, reach: 100, if_target: my tendrils, cures: [restrained, tendrils]}
  - name: Dread Visage
    rank: 2
    abilities:
      - tags: necrotic school
        cost: reaction
        when: about to be hit
        target: self
        grants: defend
        until: end of round
        effect:
          - defense: 2*UPCAST
            abilities:
              name: Dread
              when: [was hit, was missed]
              if: using melee
              target: attacker
              damage: 1d12 + 2*UPCAST
              type: necrotic
              condition: frightened
              until: end of round
          - {if: other is not frightened, disadvantage: melee attack against}
      - name: Dying Dread
        when: always
        effect: {if: using dread visage and self is dying, adjust: {mana discount: 2}}
  - name: Vampiric Greed
    rank: 3
    abilities:
      - tags: necrotic school
        cost: 2
        area: {shape: cube, radius: 1}
        damage: 4d12
        type: necrotic
        save: str
        dc: DC + UPCAST
        on_miss: {target: self, gain: {wounds: 1}}
        do: {target: self, heal: dealt, gain: {wounds: 1}}
  - name: Greater Shadow
    rank: 4
    values: *shadow_values
    abilities:
      - tags: necrotic school
        cost: 2
        target: self
        if: not count(my summon and "greater")
        summoning: {commanded: true}
        summons:
          name: Greater Shadow
          minion: true
          tags: greater
          attacks:
            - {name: Fire Claw, if: fire_pact and summoner is "fire shadows", reach: 1 + 4*shadow_magus, damage: (5 + UPCAST)d(12 - 2*shadow_magus), type: fire}
            - {name: Frost Claw, if: frost_pact and summoner is "cold shadows", reach: 1 + 4*shadow_magus, damage: (5 + UPCAST)d(12 - 2*shadow_magus), type: cold}
            - {name: Claw, reach: 1 + 4*shadow_magus, damage: (5 + UPCAST)d(12 - 2*shadow_magus), type: necrotic}
        effect:
          hidden: true
          abilities:
            name: Shadow Burst
            when: died
            who: summon
            if: subject is "greater"
            target: self
            cures: greater shadow
            summoning: {commanded: true, beside: subject}
            summons:
              name: Shadow
              count: 5 + UPCAST
              minion: true
              attacks: *claws
              abilities: {name: Emerge, when: fight start, quiet: true, move: {distance: 7, mode: teleport}}
      - *command
  - name: Gangrenous Burst
    rank: 5
    abilities:
      - tags: necrotic school
        cost: 2
        area: {shape: cube, radius: 8}
        if_target: hp < max hp
        damage: 3d20 + 10*UPCAST
        type: necrotic
        ignores_armor: true
        save: str
        half: true
        save_disadvantage_if: bloodied
        options:
          - {name: reach 1, change: {area: {shape: cube, radius: 1}}}
          - {name: reach 2, change: {area: {shape: cube, radius: 2}}}
          - {name: reach 3, change: {area: {shape: cube, radius: 3}}}
          - {name: reach 4, change: {area: {shape: cube, radius: 4}}}
          - {name: reach 5, change: {area: {shape: cube, radius: 5}}}
          - {name: reach 6, change: {area: {shape: cube, radius: 6}}}
          - {name: reach 7, change: {area: {shape: cube, radius: 7}}}
  - name: Unspeakable Word
    rank: 6
    note: Its advantage rolls the d66 twice, not a third die.
    abilities:
      - tags: necrotic school
        cost: 2
        reach: 8
        damage: d66 + 10*UPCAST
        type: necrotic
        ignores_armor: true
        during: {advantage: damage}
        save: int
        dc: DC + UPCAST
        half: true
        save_disadvantage_if: bloodied or frightened
        on_miss: {target: self, damage: (rolled + 1)/2, type: necrotic, defendable: false}
  - name: Creeping Death
    rank: 7
    note: After three eruptions the rest are left to the GM.
    abilities:
      - tags: necrotic school
        cost: 3
        reach: 8
        attack_roll: false
        damage: (4 + UPCAST)d20
        type: necrotic
        on_hit:
          if: target hp = 0
          target: anyone
          around: target
          reach: 8
          copies_damage: true
          on_hit:
            if: target hp = 0
            target: anyone
            around: target
            reach: 8
            copies_damage: true
            on_hit: {if: target hp = 0, target: anyone, around: target, reach: 8, copies_damage: true}
  - name: False Face
    rank: 0
    combat: false
  - name: Gravecraft
    rank: 0
    combat: false
  - name: Thought Leech
    rank: 0
    combat: false
