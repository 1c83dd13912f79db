# Attaching, corrosion, disease, forms and copies. traits.yaml and outcomes.yaml describe the format.

# Attaching
- text: '(?:if the target is <size> or smaller, @ attaches to it\. if @ has advantage against the target, @ attaches to the target''s head, and the target is blinded and unable to breathe while @ is attached\. while attached, @ can make this attack only against the target and has advantage on the attack roll\. @ can detach itself by spending <feet> of its movement\. a creature, including the target, can take its action to detach @ by succeeding on a dc <dc> str check)'
  needs: attack
  root: &attached_attack
    if_target: my ridden or count(my ridden) = 0
    during: [{if: target is my ridden, advantage: attack}]
  branch:
    if_target: size <= $size and not my ridden
    dc: $dc
    until: escape
    effect: [&ridden {name: ridden, adjust: {ended by help: $dc}, on_end: [{target: self, cures: hooded}]}]
    on_hit: [{if: self advantage > 0, <<: &hood {target: target, condition: blinded, until: user falls, effect: [{name: hooded, on_end: [{target: self, cures: blinded}]}]}}]
  sheet: &attached_traits
    abilities:
      - {name: Detach, cost: free, requires: count(my ridden) > 0, target: self, do: [{target: enemy, around: self, reach: 1000, if_target: my ridden, cures: ridden}, {target: self, lose: {movement: $number}}]}
      - {name: Hold on, when: moved, who: [enemy], if: subject is my ridden and subject distance > 5, quiet: true, target: self, move: {distance: amount + 5, mode: teleport, toward: subject}}
      - {name: Attached, when: always, effect: [{if: count(my ridden) > 0, speed: -1000}]}
- text: '@ attaches to the target\. if the target is <size> or smaller and @ has advantage on the attack roll, it attaches by engulfing the target''s head, and the target is also blinded and unable to breathe while @ is attached in this way\. while attached to the target, @ can attack no other creature except the target but has advantage on its attack rolls\. @''s speed also becomes 0, it can''t benefit from any bonus to its speed, and it moves with the target\. a creature can detach @ by making a successful dc <dc> str check as an action\. on its turn, @ can detach itself from the target by using <feet> of movement'
  needs: attack
  root: *attached_attack
  branch:
    if_target: not my ridden
    dc: $dc
    until: escape
    effect: [*ridden]
    on_hit: [{if: self advantage > 0, if_target: size <= $size, <<: *hood}]
  sheet: *attached_traits
- text: 'while attached to a creature, @ takes only half the damage dealt to it \(rounded down\)[.,] and that creature takes the other half'
  needs: start
  root:
    when: about to take damage
    if: count("ridden" and adjacent) > 0
    target: self
    do: [{target: enemy, around: self, reach: 1000, pick: nearest, if_target: '"ridden"', damage: amount - amount / 2}, {set_amount: amount / 2}]
- text: 'has disadvantage on str checks and str saves, and @ can''t use the same \w+ on another target'
  needs: escape
  extend: {effect: [{name: entangled, disadvantage: [str check, str save]}]}
- text: '@ can have up to <count> (?P<limb>[a-z]{3,20})s at a time\. each \w+ can be attacked \(ac <number>; <number2> hp; immunity to (?P<immunities>[a-z, ]{1,60}?) damage\)\. destroying a \w+ deals no damage to @, which can extrude a replacement \w+ on its next turn\. a \w+ can also be broken if a creature takes an action and succeeds on a dc <dc> str check against it'
  needs: start
  root:
    when: hit
    if: using "$limb" and count(my breakable hold) < $count
    quiet: true
    target: enemy
    if_target: my grappled and not my breakable hold
    effect: [{name: breakable hold, ends_with: grappled, adjust: {ended by help: $dc}}]
    dc: $dc
    until: escape
    summoning: {commanded: true, beside: target, max: $count}
    summons:
      - name: Grasping $limb
        ac: $number
        hp: $number2
        speed: 0
        immune: $immunities
        attacks: []
        abilities: [{name: Severed, when: down, target: enemy, pick: nearest, around: self, reach: 1000, if_target: '"breakable hold"', cures: [grappled, restrained, entangled]}]
  sheet:
    abilities:
      - {name: $name (limit), modifies: '"$limb"', change: {requires: count(my grappled) < $count}}
      - {name: $name (retract), when: turn start, if: summons > count(my grappled), quiet: true, target: self, set: {summons: count(my grappled)}}

# Corrosion
- text: 'any nonmagical weapon made of metal(?P<wood> or wood)? that hits @ corrodes\. after dealing damage, the weapon takes a permanent and cumulative -1 penalty to damage rolls\. if its penalty drops to -5, the weapon is destroyed\. nonmagical ammunition made of metal(?: or wood)? that hits @ is destroyed after dealing damage'
  values: {wood: ' or using wooden'}
  sheet: {abilities: [{name: $name (weapons), when: was hit, if: (using metal$wood) and (using melee or using thrown) and not using magical, target: attacker, corrodes: true}]}
- text: '@ can eat through 2-inch-thick, nonmagical [a-z ]{1,20} in 1 round'
  combat: false
- text: '(?:nonmagical armor worn by the target is partly dissolved|(?P<metal>if the target is wearing nonmagical metal armor), its armor is partly corroded) and takes a permanent and cumulative -1 penalty to the ac it offers\. the armor is destroyed if the penalty reduces its ac to 10'
  needs: attack
  values: {metal: ' and in metal armor'}
  branch:
    if_target: armored and not "magic armor"$metal
    effect: [&corroded_armor {name: corroded armor, stacks: true, defense: -1}]
- text: '@ corrodes a nonmagical ferrous metal object it can see within 5 ft of it\. if the object isn''t being worn or carried, [^.]{1,60}\. if the object is being worn or carried by a creature, the creature can make <save> to avoid @''s touch\. if the object touched is either metal armor or a metal shield being worn or carried, its? takes a permanent and cumulative -1 penalty to the ac it offers\. armor reduced to an ac of 10 or a shield that drops to a \+0 bonus is destroyed\. if the object touched is a held metal weapon, it rusts as described in [^.]{1,30} trait'
  needs: start
  root:
    target: enemy
    save: $stat
    dc: $dc
    on_hit:
      - optional: false
        target: target
        one_of:
          - {name: Rust armor, target: target, if: target is armored and target is in metal armor and target is not "magic armor", effect: [*corroded_armor]}
          - {name: Rust weapon, target: target, corrodes: true}

# Diseases that begin during a fight
- text: 'the disease has no effect for <count> (?P<unit>minutes?) and can be removed by any magic that cures disease\. after \w+ minutes?, the diseased creature''s skin [^.,]{1,40}, the creature can''t regain hp unless it is underwater, and the disease can be removed only by [^.]{1,80}'
  needs: lasting
  extend:
    until: $count $unit
    effect: [{name: incubating, on_expiry: [{target: self, effect: [{name: diseased, if: not underwater, adjust: [no healing]}], until: end of fight}]}]
- text: 'when the creature is outside a body of water, it takes <damage> every 10 minutes unless [^.]{1,80}'
  needs: lasting
  combat: false
- text: 'while underwater, @ is surrounded by [a-z ]{1,30}\. <in melee> must make <save>\. on a failure, the creature is diseased for <dice> hours\. the diseased creature can breathe only underwater'
  needs: start
  root: {when: was hit, if: underwater and using melee and attacker distance <= $number, target: attacker, save: $stat, dc: $dc, effect: [{name: water breather}], until: end of fight}

# Forms. `form` adds to the form with that `noun`, or else to every form.
- text: 'if @ isn''t in sun ?light or running water, it can use its action to polymorph into (?P<forms>[^.]{1,120}?),? or back into its true form'
  needs: start
  root: {requires: not (in sunlight or in running water)}
  forms: $forms
- text: 'its statistics(?: are the same in each form, except for the speed changes noted|, other than its size and speed, are unchanged)|other than its size and speed, its statistics are the same in each form|anything it is wearing transforms with it, but nothing it is carrying does'
  needs: forms
- text: 'without wings, @ loses its flying speed'
  needs: forms
  form: {effect: {adjust: [no flying]}}
- text: 'while in (?P<noun>[a-z]{1,20}) form, @ can''t speak, its walking speed is <feet>, and it has a flying speed of <feet2>'
  needs: forms
  form: {noun: $noun, effect: {speeds: {walk: $number, fly: $number2}, forbids: spell}}
- text: 'while in (?P<noun>[a-z]{1,20}) form, @ can''t take any actions, speak, or manipulate objects\. it is weightless, has a flying speed of <feet>, can hover, and can enter a hostile creature''s space and stop there\. in addition, if air can pass through a space, [^.]{1,80}\. it has advantage on <stats> saves, and it is immune to all nonmagical damage, except the damage it takes from sunlight'
  needs: forms
  form:
    noun: $noun
    effect: {speeds: {walk: $number, fly: $number}, forbids: attack or spell or harmful, advantage: $saves, adjust: [crosses creatures, hovers]}
    further_effects: [{name: insubstantial, ends_with: $noun form, if: not (using magical or using spell or using "sunlight"), immune: [all]}]
- text: 'when it drops to 0 hp outside its resting place, @ transforms into a cloud of mist \(as in the shapechanger trait\) instead of falling unconscious, provided that it isn''t in sun ?light or running water\. if it can''t transform, it is destroyed'
  needs: start
  root: {when: down, if: not (in sunlight or in running water), target: self, heal: 1, expels: true}
- text: 'while it has 0 hp in mist form, it can''t revert to its \S+ form, and it must reach its resting place within 2 hours or be destroyed\. once in its resting place, [^.]{1,50}\. it is then paralyzed until it regains at least 1 hp\. after spending 1 hour in its resting place with 0 hp, it regains 1 hp'
  needs: ability
  combat: false

# Copies and calls for help. See copies.py for `splits` and `copy_with_attack`.
- text: 'when an? \S+ that is <size> or larger is subjected to <types> damage, it splits into two new \S+ if it has at least <number> hp\. each new \S+ has hp equal to half the original \S+, rounded down\. new \S+ are one size smaller than the original \w+'
  needs: start
  root: {when: [was hit, save roll, damaged], if: ($about or $using) and hp >= $number, target: self, splits: $size}
- text: '@ creates <count> illusory duplicates of itself if it isn''t in bright light\. the duplicates move with it [^.]{1,120}\. if @ is ever in an area of bright light, the duplicates disappear\. whenever any creature targets @ with an attack or a harmful spell while a duplicate remains, that creature rolls randomly to determine whether it targets @ or one of the duplicates\. a creature is unaffected by this magical effect if it can''t see or if it relies on senses other than sight\. a duplicate has @''s ac and uses its saves\. if an attack hits a duplicate, or if a duplicate fails a save against an effect that deals damage, the duplicate disappears'
  needs: start
  root: {requires: not in bright light, target: self, set: {duplicates: $count}}
  sheet:
    pools: [{name: duplicates, max: $count, start: 0}, {name: trait roll, max: 100, start: 0, hidden: true}]
    abilities:
      - name: $name (attacked)
        when: attack roll against
        if: duplicates > 0 and not other is illusion immune
        <<: &pick_duplicate {quiet: true, target: self, set: {trait roll: 1d60}}
        do: [{name: Duplicate, if: trait roll * (duplicates + 1) > 60, do: [{target: self, if: not miss, lose: {duplicates: 1}}, {set_outcome: miss}]}]
      - name: $name (targeted)
        when: save roll
        if: duplicates > 0 and using spell and using single target and not using attack and not other is illusion immune
        <<: *pick_duplicate
        do: [{name: Duplicate, if: trait roll * (duplicates + 1) > 60, do: [{target: self, if: failure and using damaging, lose: {duplicates: 1}}, {set_outcome: success}]}]
      - {name: $name (dispelled), when: gained effect, if: about in bright light, quiet: true, target: self, set: {duplicates: 0}}
- text: 'up to <count> (?P<noun>[a-z]{3,20})s @ can see within <feet> of it sprout [^.]{1,40} and animate under @''s control, provided that [^.]{1,50}\. each animated \w+ is an object with ac <number2>, <number3> hp, resistance to <type> damage, and immunity to (?P<immunities>[a-z, ]{1,60}?) damage\. when @ uses multiattack on its turn, it can use each animated \w+ to make one additional <action> attack\. an animated \w+ can grapple one creature of its own but can''t make attacks while grappling\. an animated \w+ reverts to its inanimate state if reduced to 0 hp or if @ is incapacitated or dies'
  needs: start
  root:
    target: self
    summoning: {commanded: true}
    summons: [{name: Animated $noun, count: $count, ac: $number2, hp: $number3, speed: 0, resist: [$type], immune: $immunities, tags: [object], copy_with_attack: $action, abilities: [{name: Holding, modifies: weapon, change: {requires: count(my grappled) = 0}}]}]
    do: [{target: summons, move: {distance: $number, mode: teleport, toward: enemy}}]
  sheet:
    abilities:
      - {name: $name (attack), when: used, if: using weapon and self is acting and summons > 0, per_turn: 1, optional: false, target: other, commands: true}
      - {name: $name (ends), when: gained effect, if: not able to act, quiet: true, target: self, set: {summons: 0}}
- text: '@ calls <dice> swarms of bats or rats, provided that the sun isn''t up\. while outdoors, @ can call <dice2> wolves instead\. the called creatures arrive in <dice3> rounds, acting as allies of @ and obeying its spoken commands\. the beasts remain for 1 hour, until @ dies, or until @ dismisses them as a bonus action'
  needs: start
  root:
    requires: not in sunlight
    target: self
    set: {rounds until help: $dice3}
    optional: false
    one_of:
      - {name: Bats, target: self, effect: [{name: calling bats}], until: end of fight}
      - {name: Rats, target: self, effect: [{name: calling rats}], until: end of fight}
      - {name: Wolves, target: self, effect: [{name: calling wolves}], until: end of fight}
  sheet:
    pools: [{name: rounds until help, max: 100, start: 0, hidden: true}]
    abilities:
      - name: $name (arrival)
        when: turn start
        per_round: 1
        if: rounds until help > 0
        quiet: true
        target: self
        lose: {rounds until help: 1}
        do:
          - if: rounds until help = 0 and calling bats
            until: user falls
            summons:
              - &swarm
                name: Swarm of bats
                count: $dice
                hp: 22
                ac: 12
                speed: 0
                fly: 30
                blindsight: 60
                echolocation: true
                <<: {str: 5, dex: 15, con: 10, int: 2, wis: 12, cha: 4}
                tags: [beast, swarm]
                resist: [bludgeoning, piercing, slashing]
                immune: [charmed, frightened, grappled, paralyzed, petrified, prone, restrained, stunned]
                attacks: [{name: Bites, bonus: 4, adds_bonus: false, damage: 1d4, type: piercing, during: [{if: hp * 2 > max hp, add: {damage: 1d4}}]}]
                abilities: [{name: Swarm, when: always, target: self, effect: [{adjust: [crosses creatures, no healing, no temporary hp]}]}]
          - if: rounds until help = 0 and calling rats
            until: user falls
            summons:
              - <<: [{name: Swarm of rats, hp: 24, ac: 10, speed: 30, darkvision: 30, fly: '', blindsight: '', echolocation: '', str: 9, dex: 11, con: 9, wis: 10, cha: 3}, *swarm]
                attacks: [{name: Bites, bonus: 2, adds_bonus: false, damage: 1d6, type: piercing, during: [{if: hp * 2 > max hp, add: {damage: 1d6}}]}]
          - if: rounds until help = 0 and calling wolves
            until: user falls
            summons:
              - name: Wolf
                count: $dice2
                hp: 11
                ac: 13
                speed: 40
                <<: {str: 12, dex: 15, con: 12, int: 3, wis: 12, cha: 6}
                tags: [beast]
                attacks: [{name: Bite, bonus: 4, adds_bonus: false, damage: 2d4+2, type: piercing, save: str, dc: 11, condition: prone}]
                abilities: [{name: Pack Tactics, when: always, target: self, effect: [{advantage: attack, if: 'count(ally and able to act and distance(it, target) <= 5) > 0'}]}]
- text: '@ targets a humanoid within <feet> of it that has been dead for no longer than 1 minute and died violently\. the target''s spirit rises as a specter in the space of its corpse or in the nearest unoccupied space\. the specter is under @''s control\. @ can have no more than <count> specters under its control at one time'
  needs: start
  root:
    target: self
    spend: fresh corpses
    summoning: {max: $count}
    summons:
      - name: Specter
        hp: 22
        ac: 12
        speed: 0
        fly: 50
        hover: true
        darkvision: 60
        <<: {str: 1, dex: 14, con: 11, int: 10, wis: 10, cha: 11}
        tags: [undead]
        resist: [acid, cold, fire, lightning, thunder]
        immune: [necrotic, poison, charmed, exhaustion, grappled, paralyzed, petrified, poisoned, prone, restrained, unconscious]
        attacks: [{name: Life Drain, bonus: 4, adds_bonus: false, throwable: false, tags: magical, damage: 3d6, type: necrotic, save: con, dc: 10, on_hit: [{target: target, lose: {max hp: dealt}}]}]
        abilities:
          - {name: Incorporeal, when: always, target: self, effect: [{adjust: [crosses creatures]}]}
          - {name: Nonmagical attacks, when: always, target: self, effect: [{if: using attack and not (using magical or using spell), resist: [bludgeoning, piercing, slashing]}]}
          - {name: Sunlight Sensitivity, when: always, target: self, effect: [{if: in sunlight, disadvantage: [attack, perception check]}]}
  sheet:
    pools: [{name: fresh corpses, max: 20, start: 0}]
    abilities: [{name: $name (corpse), when: died, who: [enemy, ally], within: $number, if: subject is humanoid, quiet: true, target: self, gain: {fresh corpses: 1}}]
