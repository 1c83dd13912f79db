# Charms, compulsions and madness. traits.yaml and outcomes.yaml describe the format.

# Charms
- text: 'until @ dies(?: or until it is on a different plane of existence from the target)?|otherwise, the effect lasts 24 hours or until @ (?:dies|is destroyed), is on a different plane of existence (?:from|than) the target, or (?:takes a bonus action to end the effect|ends the effect as a bonus action)|for (?:1 day|24 hours)(?=\.|$)'
  needs: charm
  extend: {until: user falls}
- text: '<target> (?:is under @''s control|obeys @''s (?:verbal or telepathic |spoken )?commands)(?P<passive> and can''t take reactions)?(?:, and @ and the target can communicate telepathically with each other over any distance)?'
  needs: charm
  values: {passive: no reactions}
  on_save: {if_target: not charm immune}
  extend: {effect: [{name: dominated, ends_with: charmed, adjust: $passive}]}
  sheet:
    abilities:
      - name: $name (command)
        when: turn start
        who: [enemy]
        if: subject is my dominated and subject actions > 0
        optional: true
        target: subject
        move: {distance: target movement, toward: it is enemy and it is standing and it is not my dominated}
        do:
          - {target: subject, set: {actions: 0, bonus actions: 0, movement: 0}}
          - target: subject
            one_of:
              - {name: Attack an ally, target: subject, repeat: 1 + subject extra attacks, grants: weapon, compelled: true}
              - {name: Cast at an ally, target: subject, grants: spell and harmful, compelled: true}
- text: '<target> regards @ as a trusted friend to be heeded and protected\. although the target isn''t under @''s control, it takes @''s requests or actions in the most favorable way it can(?:, and it is a willing target for @''s bite? attack)?'
  needs: charm
- text: '(?:whenever <target> takes damage|if the target suffers any harm or receives a suicidal command|(?P<by_enemy>each time @ or (?:@''s|its) (?:companions|allies) do anything harmful to the target)), <target> <repeat>(?:<ending>|\. on a success, the effect ends)'
  needs: charm
  values: {by_enemy: attacker is enemy}
  on_save: {if_target: not charm immune}
  extend:
    effect:
      - name: resisting $key
        ends_with: charmed
        abilities: [{name: Resist $name, when: damaged, if: $by_enemy, tags: magical, target: self, save: $save_stat, dc: $save_dc, on_miss: [{target: self, cures: charmed}]}]
- text: 'no more than once every 24 hours, the target can also repeat the save when it is at least 1 mile away from @'
  needs: charm
  combat: false
- text: '@ can have only one target charmed at a time\. if it charms another, the effect on the previous target ends'
  needs: charm
  extend: {effect: [{name: enthralled, unique: true, ends_with: charmed, on_end: [{target: self, cures: charmed}]}]}
  root: {if_target: not my charmed}
- text: '@ can have no more than one humanoid and up to <count> beasts charmed at a time'
  needs: charm
  root: {if_target: humanoid and count(my charmed and humanoid) = 0 or beast and count(my charmed and beast) < $count}
- text: 'until the song ends\. @ must take a bonus action on its subsequent turns to continue singing\. it can stop singing at any time\. the song ends if @ is incapacitated\. while charmed by @, a target is incapacitated and ignores the songs of other \w+\. if the charmed target is more than 5 ft away from @, the (?:target )?must move on its turn toward @ by the most direct route[.,] [^.]{0,60}?before moving into damaging terrain, such as lava or a pit, and whenever it takes damage from a source other than @, <target> <repeat>\. <target> <repeat> at the end of each of its turns\. if (?:a creature''s|the) save is successful, the effect ends on it'
  needs: charm
  root: {if_target: not (charm immune or lured)}
  extend:
    condition: incapacitated
    until: save
    effect:
      - name: lured
        ends_with: charmed
        on_end: [{target: self, cures: [charmed, incapacitated]}]
        abilities:
          - {name: Resist $name, when: damaged, if: attacker is not source, tags: magical, target: self, save: $save_stat, dc: $save_dc, on_miss: [{target: self, cures: lured}]}
  sheet:
    abilities:
      - {name: $name (lure), when: turn start, who: [enemy], if: subject is my lured, quiet: true, target: subject, move: {distance: target movement, toward: self}, do: [{target: subject, set: {movement: 0}}]}
      - {name: $name (continued), when: turn start, if: count(my lured) > 0, quiet: true, target: self, set: {bonus actions: 0}}
      - {name: $name (ends), when: [gained effect, down], if: hp = 0 or not able to act, quiet: true, target: self, do: [{target: enemy, targets: all, around: self, reach: 1000, if_target: my lured, cures: lured}]}

# Madness
- text: 'whenever @ starts its turn with <number> hp or fewer, roll a d(?P<sides>[1-9][0-9]?)\. on a <number2>, @ goes berserk\. on each of its turns while berserk, @ attacks the nearest creature it can see\. if no creature is near enough to move to and attack, @ attacks an object[^.]{0,60}\. once @ goes berserk, it continues to do so until it is destroyed or regains all its hp'
  needs: start
  root:
    when: turn start
    if: hp <= $number or berserk
    quiet: true
    target: self
    do:
      - {target: self, if: not berserk, set: {trait roll: 1d$sides}, do: [{target: self, if: trait roll = $number2, effect: [{name: berserk}], until: end of fight}]}
      - name: Rampage
        if: berserk and actions > 0
        target: self
        move: {distance: movement, toward: it is standing and it is not self}
        do: [{target: self, set: {actions: 0, movement: 0}}, {repeat: 1 + extra attacks, target: anyone, pick: nearest, around: self, reach: 5, if_target: standing and visible, do: [{target: self, grants: melee and weapon, against: target}]}]
  sheet:
    pools: [{name: trait roll, max: 100, start: 0, hidden: true}]
    abilities: [{name: $name (ends), when: healed, if: hp = max hp, quiet: true, target: self, cures: berserk}]
- text: '@''s creator, if within <feet> of (?:@|the berserk \w+), can try to calm it by speaking firmly and persuasively\. @ must be able to hear its creator, who must take an action to make a dc <dc> <stat> \((?P<skill>persuasion|intimidation)\) check\. if the check succeeds, @ ceases being berserk\. if it takes damage while still at <number2> hp or fewer, @ might go berserk again'
  sheet:
    abilities:
      - name: $name (creator)
        when: fight start
        quiet: true
        target: anyone
        targets: all
        around: self
        reach: 1000
        if_target: '"creator"'
        until: user falls
        effect:
          - name: can calm
            abilities:
              - name: Calm
                requires: source is berserk and source is not deafened and source distance <= $number
                target: self
                save: $stat
                save_as: $skill
                dc: $dc
                on_miss: [{target: source, cures: berserk}]
- text: '@ babbles incoherently while it can see any creature and isn''t incapacitated\. each creature that starts its turn within <feet> of @ and can hear (?:@|the \w+) must make <save>\. on a failure, the creature can''t take reactions until the start of its next turn and rolls a d8 to determine what it does during its turn\. on a 1 to 4, the creature does nothing\. on a 5 or 6, the creature takes no action or bonus action and uses all its movement to move in a randomly determined direction\. on a 7 or 8, the creature makes a melee attack against a randomly determined creature within its reach or does nothing if it can''t make such an attack'
  needs: start
  root:
    when: turn start
    who: [enemy, ally]
    within: $number
    if: able to act and not blinded
    target: subject
    if_target: standing and not deafened
    save: $stat
    dc: $dc
    effect: [{name: confused, adjust: [no reactions]}]
    until: start of target's next turn
    on_hit:
      - {target: self, set: {trait roll: 1d8}}
      - {name: Wander, target: subject, if: self trait roll = 5 or self trait roll = 6, stumbles: true}
      - {name: Lash out, if: self trait roll >= 7, target: anyone, includes_user: true, pick: random, around: subject, reach: 5, if_target: target is not subject and standing, do: [{target: subject, grants: melee and weapon, against: target}]}
      - {target: subject, set: {actions: 0, bonus actions: 0, movement: 0}}
  sheet: {pools: [{name: trait roll, max: 100, start: 0, hidden: true}]}
