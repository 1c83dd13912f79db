# This work includes material taken from the System Reference Document 5.1 ("SRD 5.1") by Wizards of
# the Coast LLC and available at https://dnd.wizards.com/resources/systems-reference-document. The
# SRD 5.1 is licensed under the Creative Commons Attribution 4.0 International License available at
# https://creativecommons.org/licenses/by/4.0/legalcode. Its rules are restated here as data.
name: Enchantment
features:
  - name: Vicious Mockery
    rank: 0
    abilities:
      - range: 60
        save: wis
        dc: DC
        if_target: visible and not deafened
        damage: (min(4, (LVL+7)/6))d4
        type: psychic
        effect: {disadvantage: attack, once: true}
        until: end of target's next turn
        tags: [instantaneous]
  - name: Animal Friendship
    rank: 1
    note: Damage from anyone ends it.
    abilities:
      - range: 30
        save: wis
        dc: DC
        targets: 1 + UPCAST
        if_target: visible and beast and int modifier < -3
        condition: charmed
        ends_on: damaged
        until: end of fight
  - name: Bane
    rank: 1
    abilities:
      - range: 30
        concentration: true
        save: cha
        dc: DC
        targets: 3 + UPCAST
        effect: {add: {attack: -1d4, save: -1d4}}
        until: 1 minute
        if_target: visible
  - name: Bless
    rank: 1
    abilities:
      - range: 30
        concentration: true
        target: ally
        targets: 3 + UPCAST
        effect: {name: Bless, add: {attack: 1d4, save: 1d4}}
        until: 1 minute
  - name: Charm Person
    rank: 1
    abilities:
      - range: 30
        save: wis
        dc: DC
        targets: 1 + UPCAST
        if_target: visible and person
        save_advantage_if: target is enemy
        condition: charmed
        effect:
          abilities:
            - name: Charm breaks
              when: [attacked, damaged]
              if: attacker is enemy
              target: self
              cures: [charmed, charm person]
            - name: Charm is betrayed
              when: used
              who: enemy
              if: using harmful and other is self and not using "charm person"
              target: self
              cures: [charmed, charm person]
        until: end of fight
  - name: Command
    rank: 1
    abilities:
      - range: 60
        save: wis
        dc: DC
        targets: 1 + UPCAST
        if_target: visible and not undead
        target: enemy
        on_hit:
          optional: false
          one_of:
            - name: Grovel
              until: end of target's next turn
              effect:
                name: Ordered to grovel
                actions: -10
                speed: -500
                abilities:
                  name: Grovel
                  when: turn start
                  target: self
                  condition: prone
                  set: {bonus actions: 0}
                  do:
                    target: self
                    if: not on a map
                    condition: prone
                    until: start of target's next turn
            - name: Halt
              until: end of target's next turn
              effect:
                name: Ordered to halt
                actions: -10
                speed: -500
                abilities: {name: Halt, when: turn start, set: {bonus actions: 0}}
            - name: Flee
              until: end of target's next turn
              effect:
                name: Ordered to flee
                actions: -10
                abilities:
                  name: Flee
                  when: turn start
                  target: self
                  move: {distance: 2*speed, away_from: source}
                  effect: {name: Turn lost, speed: -500}
                  until: end of turn
                  set: {actions: 0, bonus actions: 0}
            - name: Approach
              until: end of target's next turn
              effect:
                name: Ordered to approach
                actions: -10
                abilities:
                  name: Approach
                  when: turn start
                  target: self
                  move: {distance: speed, toward: source}
                  effect: {name: Turn lost, speed: -500}
                  until: end of turn
                  set: {actions: 0, bonus actions: 0}
  - name: Heroism
    rank: 1
    note: Its temporary HP outlast the spell.
    abilities:
      - concentration: true
        target: ally
        targets: 1 + UPCAST
        cures: frightened
        effect:
          name: Heroism
          immune: frightened
          abilities:
            name: Heroic vigor
            when: turn start
            per_round: 1
            temp_hp: MOD
        until: 1 minute
  - name: Hideous Laughter
    rank: 1
    note: The target stands up free when it ends, and Intelligence 5 counts as immune.
    abilities:
      - range: 30
        concentration: true
        save: wis
        dc: DC
        if_target: visible and int modifier > -3
        condition: [prone, incapacitated]
        until: save
        effect:
          abilities:
            name: Shaken from laughter
            when: damaged
            target: self
            save: wis
            dc: DC
            save_advantage_if: target is self
            on_miss: {target: self, cures: [incapacitated, hideous laughter]}
            tags: magical
  - name: Sleep
    rank: 1
    abilities:
      - range: 90
        area: {shape: sphere, radius: 20}
        hp_budget: (5+2*UPCAST)d8
        if_target: not undead and not unconscious and not charm immune
        condition: unconscious
        ends_on: damaged
        effect:
          name: Asleep
          adjust: ended by help
          on_end: {target: self, if: hp > 0, cures: unconscious}
        on_hit: {condition: prone}
        until: 1 minute
  - {name: Animal Messenger, rank: 2, combat: false}
  - name: Calm Emotions
    rank: 2
    note: It ends charm and fear instead of suspending them, and cannot make enemies indifferent.
    abilities:
      - range: 60
        concentration: true
        area: {shape: sphere, radius: 20}
        target: ally
        if_target: person
        cures: [charmed, frightened]
        effect: {name: Calm Emotions, immune: [charmed, frightened]}
        until: 1 minute
  - name: Enthrall
    rank: 2
    note: The disadvantage also applies to noticing the caster.
    abilities:
      - range: 60
        save: wis
        dc: DC
        targets: all
        if_target: visible and not charm immune
        save_advantage_if: target is enemy
        effect: {disadvantage: perception check}
        until: 1 minute
  - name: Hold Person
    rank: 2
    abilities:
      - range: 60
        concentration: true
        save: wis
        dc: DC
        targets: 1 + UPCAST
        if_target: visible and person
        condition: paralyzed
        until: save
  - name: Suggestion
    rank: 2
    abilities:
      - range: 30
        concentration: true
        save: wis
        dc: DC
        if_target: visible and not charm immune and not deafened
        effect:
          name: Suggestion
          actions: -10
          forbids: harmful or spell
          abilities:
            name: Suggestion broken
            when: damaged
            if: attacker is enemy
            target: self
            cures: suggestion
        until: end of fight
        options:
          name: withdraw
          change:
            effect:
              name: Suggestion
              abilities:
                name: Withdraw
                when: turn start
                target: self
                move: {distance: movement, away_from: source}
                do: {target: self, set: {movement: 0}}
  - {name: Zone of Truth, rank: 2, combat: false}
  - {name: Compulsion, rank: 4, note: The GM moves the target.}
  - name: Confusion
    rank: 4
    abilities:
      - range: 90
        concentration: true
        area: {shape: sphere, radius: 10 + 5*UPCAST}
        save: wis
        dc: DC
        until: save
        effect:
          adjust: no reactions
          abilities:
            name: Confused
            when: turn start
            target: self
            at_random: true
            one_of:
              - {name: Wander, target: self, stumbles: true, do: {target: self, set: {actions: 0, movement: 0}}}
              - name: Stand idle
                target: self
                effect: {name: Turn lost, speed: -500}
                until: end of turn
                set: {actions: 0, bonus actions: 0}
              - name: Stand idle
                target: self
                effect: {name: Turn lost, speed: -500}
                until: end of turn
                set: {actions: 0, bonus actions: 0}
              - name: Stand idle
                target: self
                effect: {name: Turn lost, speed: -500}
                until: end of turn
                set: {actions: 0, bonus actions: 0}
              - name: Stand idle
                target: self
                effect: {name: Turn lost, speed: -500}
                until: end of turn
                set: {actions: 0, bonus actions: 0}
              - name: Stand idle
                target: self
                effect: {name: Turn lost, speed: -500}
                until: end of turn
                set: {actions: 0, bonus actions: 0}
              - name: Lash out
                target: self
                effect: {name: Turn lost, speed: -500}
                until: end of turn
                set: {actions: 0, bonus actions: 0}
                do:
                  target: anyone
                  pick: random
                  reach: 5
                  do: {target: self, grants: melee and weapon, against: target}
              - name: Lash out
                target: self
                effect: {name: Turn lost, speed: -500}
                until: end of turn
                set: {actions: 0, bonus actions: 0}
                do:
                  target: anyone
                  pick: random
                  reach: 5
                  do: {target: self, grants: melee and weapon, against: target}
              - {name: Act normally, gain: {actions: 0}}
              - {name: Act normally, gain: {actions: 0}}
  - name: Dominate Beast
    rank: 4
    abilities:
      - range: 60
        concentration: true
        save: wis
        dc: DC
        save_advantage_if: target is enemy
        condition: charmed
        effect:
          name: Dominated
          ends_with: charmed
          adjust: changes sides
          abilities:
            - name: Resist domination
              when: damaged
              target: self
              save: wis
              dc: DC
              on_miss: {target: self, cures: [charmed, dominated]}
              tags: magical
        if_target: visible and beast and not charm immune
        until: 1 minute
  - name: Dominate Person
    rank: 5
    abilities:
      - range: 60
        concentration: true
        save: wis
        dc: DC
        save_advantage_if: target is enemy
        condition: charmed
        effect:
          name: Dominated
          ends_with: charmed
          adjust: changes sides
          abilities:
            - name: Resist domination
              when: damaged
              target: self
              save: wis
              dc: DC
              on_miss: {target: self, cures: [charmed, dominated]}
              tags: magical
        if_target: visible and person and not charm immune
        until: 1 minute
  - name: Geas
    rank: 5
    abilities:
      - cost: 1 minute
        range: 60
        save: wis
        dc: DC
        condition: charmed
        effect:
          name: Curse of the geas
          ends_with: charmed
          on_end: {target: self, removes: charmed, removes_from: it is source}
          abilities:
            name: Geas defied
            when: used
            if: using harmful and other is enemy
            uses: 1
            optional: false
            target: self
            damage: 5d10
            type: psychic
            tags: magical
        until: end of fight
        if_target: visible and not charm immune
  - name: Hold Monster
    rank: 5
    abilities:
      - range: 90
        concentration: true
        save: wis
        dc: DC
        targets: 1 + UPCAST
        if_target: visible and not undead
        condition: paralyzed
        until: save
  - name: Modify Memory
    rank: 5
    note: The GM decides what the target does.
  - name: Irresistible Dance
    rank: 6
    abilities:
      - range: 30
        concentration: true
        target: enemy
        if_target: visible and not charm immune
        effect:
          speed: -500
          disadvantage: [attack, dex save]
          advantage: attack against
          abilities:
            name: Stop dancing
            target: self
            save: wis
            dc: DC
            on_miss: {target: self, cures: irresistible dance}
            tags: magical
        until: 1 minute
  - name: Mass Suggestion
    rank: 6
    note: The target stands idle until it takes damage; any other suggestion is for the GM.
    abilities:
      - range: 60
        save: wis
        dc: DC
        targets: 12
        if_target: visible and not charm immune
        ends_on: damaged
        effect: {actions: -10, adjust: no reactions}
        until: end of fight
  - name: Antipathy/Sympathy
    rank: 8
    note: The GM applies the ward when it is set off.
  - name: Dominate Monster
    rank: 8
    abilities:
      - range: 60
        concentration: true
        save: wis
        dc: DC
        save_advantage_if: target is enemy
        condition: charmed
        effect:
          name: Dominated
          ends_with: charmed
          adjust: changes sides
          abilities:
            - name: Resist domination
              when: damaged
              target: self
              save: wis
              dc: DC
              on_miss: {target: self, cures: [charmed, dominated]}
              tags: magical
        if_target: visible and not charm immune
        until: end of fight
  - name: Feeblemind
    rank: 8
    note: The target's Intelligence and Charisma do not change.
    abilities:
      - range: 150
        target: enemy
        damage: 4d6
        type: psychic
        on_hit: {save: int, dc: DC, effect: {forbids: spell}}
        tags: [instantaneous]
        if_target: visible
  - name: Power Word Stun
    rank: 8
    abilities:
      - range: 60
        target: enemy
        on_hit:
          if: target hp <= 150
          condition: stunned
          until: end of fight
          effect:
            abilities:
              name: Shake off the word
              when: turn end
              per_round: 1
              target: self
              save: con
              dc: DC
              on_miss: {target: self, cures: [stunned, power word stun]}
              tags: magical
        tags: [instantaneous]
        if_target: visible
  - name: Power Word Kill
    rank: 9
    abilities:
      - range: 60
        target: enemy
        on_hit:
          target: target
          if: target hp <= 100 and target is not "death ward"
          set: {max hp: 0}
        if_target: visible
