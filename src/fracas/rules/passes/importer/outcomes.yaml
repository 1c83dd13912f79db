# The clauses that follow a hit or a save. traits.yaml describes the format. Further operations:
#   needs: what must precede the clause (see FeatureBuilder.has_state)
#   step: fields for the current step          on_save: fields for the step with the latest save
#   branch, failure_branch: start a step under the ability, or under the latest save
#   exact: false, if it is played only in part, and so is noted too
#   opens_group: true, if the sentence's further conditions join the latest set
#   save: start a save                         lasting, extend: start or add to a set of conditions

# Damage
- text: '<damage>,? or <damage2> if @ (?:has half of its hp or fewer|is bloodied)'
  needs: no damage
  step: {damage: $dice2, type: $type, during: [{if: hp * 2 > max hp, add: {damage: $difference}}]}
- text: '<damage>,? or <damage2> in small or medium form'
  needs: no damage
  step: {damage: $dice2, type: $type, during: [{if: not "humanoid form", add: {damage: $difference}}]}
- text: '<damage>,? or <damage2> while enlarged'
  needs: no damage
  step: {damage: $dice, type: $type, during: [{if: '"enlarged"', add: {damage: $difference}}]}
- text: '<damage>(?:,? |--)or <damage2> if (?:the attack roll had advantage|@ had advantage on the attack roll)'
  needs: no damage
  step: {damage: $dice, type: $type, during: [{if: advantage > 0, add: {damage: $difference}}]}
- text: '<damage>(?:,? |--)or <damage2> if the target is bloodied'
  needs: no damage
  step: {damage: $dice, type: $type, during: [{if: target is bloodied, add: {damage: $difference}}]}
- text: '<damage>(?:,? |--)or <damage2> if @ moved <number>\+ ft straight toward the target immediately before the hit'
  needs: no damage
  step: {damage: $dice, type: $type, during: [{if: target distance closed >= $number, add: {damage: $difference}}]}
- text: 'plus <damage> if the attack roll had advantage'
  needs: attack, damage
  sheet: {abilities: [{name: $name (advantage), when: hit, if: using "$keyword" and advantage > 0, damage: $dice, type: $type}]}
- text: '<subject>(?:takes?|taking) <damage> at the start of each of (?:@''s|the \w+''s) turns'
  needs: lasting
  extend: {effect: [{name: held by $key}]}
  sheet:
    abilities:
      - &damage_to_held {name: $name (ongoing), when: turn start, per_round: 1, target: enemy, targets: all, around: self, reach: 1000, if_target: my held by $key, damage: $dice, type: $type}
- text: '(?:<subject>takes? <damage> at the start of each of its turns|at the start of each of the target''s turns, the target takes <damage2>)'
  needs: lasting
  extend: {effect: [{damage_each_round: $dice$dice2, type: $type$type2}]}
- text: '(?:plus|and|\+) <dice> <type> or <type2> damage \(@''s choice\)'
  needs: attack, damage
  step: {extra_damage: [{damage: $dice, type: $type}]}
  exact: false
- text: '(?:plus |\+ |(?<=and ))<damage>(?! if| at the)'
  needs: damage
  step: {extra_damage: [{damage: $dice, type: $type}]}
- text: '<subject>(?:takes? |taking )?(?:an extra )?<dice>(?: <type>(?: damage)?| damage)'
  needs: no damage
  step: {damage: $dice, type: $type}
- text: '(?:or )?<dice>(?: <type>)?(?: damage)? (?:(?:if|when) (?:used|wielded) (?:(?:with|in) (?:two|both) hands|two-handed)|(?:with|in) two hands)(?: to make a melee attack| in melee)?'
  needs: attack, damage
  root: {options: [{name: two-handed, change: {damage: $dice}}]}
- text: 'or <damage> with shillelagh'
  needs: attack, damage
  root: {options: [{name: shillelagh, change: {damage: $dice, tags: magical, requires: '"shillelagh"'}}]}
- text: 'in melee,? or <damage> at range'
  needs: attack, damage
  root: {at_range: {damage: $dice}}
- text: 'if @ scores a critical hit, it rolls damage dice three times, instead of twice'
  needs: attack
  root: {during: [{adjust: {critical dice: 1}}]}

# Tests of the target
- text: 'if the target is a creature(?: or a flammable object)?,'
  needs: attack
- text: 'if the target is a flammable object that isn''t being worn or carried, it (?:also catches fire|starts burning)'
  combat: false
- text: 'if (?:the target|it) is (?:an? )?<size> or smaller(?: creature)? and @ moved <number>\+ ft straight toward it immediately before the hit,'
  branch: {if_target: size <= $size and distance closed >= $number}
- text: 'if @ moved <number>\+ ft straight toward the target immediately before the hit,'
  branch: {if_target: distance closed >= $number}
- text: 'if (?:the target|it) is (?:an? )?<size> or smaller(?: creature)? grappled by @,'
  branch: {if_target: size <= $size and my grappled}
- text: 'if (?:the target|it) is (?:an? )?<size> or smaller(?: creature)?,'
  branch: {if_target: size <= $size}
- text: 'if the target is a creature (?:other than|that isn''t) (?P<kinds>an? [a-z]+(?: or (?:an? )?[a-z]+)?),'
  branch: {if_target: not ($kinds)}
- text: 'if the target is a non-(?P<kinds>[a-z]+) creature,'
  branch: {if_target: not $kinds}
- text: 'failure by <number> or more:'
  needs: save
  failure_branch: {if: margin <= -$number}
- text: 'if the target is a humanoid(?: creature)?,'
  branch: {if_target: humanoid}
- text: 'if the target is a creature that has <number> hp or fewer,'
  branch: {if_target: hp <= $number}
- text: 'if the save fails by <number> or more, the target also ages [^.]{1,30} years'
  combat: false
- text: 'if (?:the save fails|the target fails the save) by <number> or more, <target> is also <conditions> for the same duration'
  needs: lasting
  failure_branch: {if: margin <= -$number}
  lasting: {condition: $conditions, until: $last_until}
- text: 'if the save fails by <number> or more, the target is instead poisoned for <dice> minutes and unconscious while poisoned in this way'
  needs: save
  failure_branch: {if: margin <= -$number}
  lasting: {condition: 'poisoned, unconscious', ends_with: poisoned, until: $mean minutes}
- text: 'if the save fails by <number> or more, the target is also unconscious while poisoned in this way'
  needs: lasting
  failure_branch: {if: margin <= -$number}
  lasting: {condition: unconscious, ends_with: poisoned, until: $last_until}
- text: 'if the save fails by <number> or more, the target falls unconscious for the same duration'
  needs: lasting
  failure_branch: {if: margin <= -$number}
  lasting: {condition: unconscious, until: $last_until}
- text: 'if its save result is <number> or lower, the poisoned target falls unconscious for the same duration'
  needs: lasting
  failure_branch: {if: margin + $save_dc <= $number}
  lasting: {condition: unconscious, ends_with: poisoned, until: $last_until}

# Saves
- text: '<subject>(?:must make|makes) <save>(?: against (?:disease|being petrified|poison))?'
  needs: ability
  save: {save: $stat, dc: $dc}
- text: '(?:<target> is subjected to the following effect\. )?<stat> save: dc <dc>(?!, (?:each|one) )'
  needs: ability
  save: {save: $stat, dc: $dc}
- text: '(?:on a fail(?:ure|ed save)(?:,? (?:or|and) half as much(?: damage)? on a success(?:ful (?:one|save))?)|(?:or|and) half as much(?: damage)? on a success(?:ful (?:one|save))?|success: half(?: damage)?(?: only)?|(?:on a success(?:ful save)?|if the save is successful), <target> takes (?:only )?half (?:as much|the)(?: \w+)? damage(?: only|,? and isn''t [a-z ]{1,30})?)'
  needs: save
  on_save: {half: true}
- text: '(?:on a fail(?:ure|ed save),?|failure:|or(?= (?:be|become|take|fall|have|its|die|drop|lose|contract)\b))'
  needs: save
- text: '(?:if (?:a|the) (?:creature|target)(?:''s save is successful| successfully saves against the effect,)(?: or (?:if )?the effect (?:on it )?ends(?: for it)?)|failure or success:),? <target> is immune to [^.]{1,80} for (?:the next )?24 hours'
  needs: save
  root: {if_target: not my immune to $key}
  on_save:
    on_miss: [&immunity {target: target, effect: [{name: immune to $key}], until: end of fight}]
    on_hit: [*immunity]
- text: '(?:(?:if a (?:creature|target)''s save is successful,|on a successful save,|success:) <target>|a target that (?:succeeds on the save|successfully saves)) is immune to [^.]{1,80} for (?:the next )?24 hours'
  needs: save
  root: {if_target: not my immune to $key}
  on_save: {on_miss: [*immunity]}
- text: '<subject><repeat> at the end of each of its turns, with disadvantage if @ is within line of sight<ending>'
  needs: save, lasting
  extend: {until: save, effect: [{name: shaken by $key, disadvantage: save, if: using "$keyword" and source is in sight and self is acting}]}
- text: '<subject><repeat> (?:at the end of|on) each of its turns<ending>(?:\. after 1 minute, it succeeds automatically)?'
  needs: save, lasting
  extend: {until: save}

- text: 'at the end of each of its turns, <target> repeats the save<ending>(?:\. after 1 minute, it succeeds automatically)?'
  needs: save, lasting
  extend: {until: save}

# Conditions that end in their own way
- text: '(?:first )?failure: the target is incapacitated until the end of its next turn, (?:when|at which point) it repeats the save\. second failure: the target is <conditions>, and it repeats the save at the end of each of its turns<ending>\. after 1 minute, it succeeds automatically'
  needs: save
  lasting:
    condition: incapacitated
    until: end of target's next turn
    effect: [{on_expiry: [{target: self, save: $save_stat, dc: $save_dc, condition: $conditions, until: save}]}]
- text: 'the target is incapacitated until the end of its next turn, (?:when|at which point) it repeats the save\. second failure: the target is unconscious for <count> (?P<unit>minutes?)\. this effect ends for the target if it takes damage or a creature within 5 ft of it takes an action to wake it'
  needs: save
  lasting:
    condition: incapacitated
    until: end of target's next turn
    effect:
      - on_expiry:
          - {target: self, save: $save_stat, dc: $save_dc, condition: unconscious, until: $count $unit, ends_on: damaged, effect: [{name: asleep, adjust: [ended by help], on_end: [{target: self, if: hp > 0, cures: unconscious}]}]}
- text: 'if this damage reduces the target to 0 hp, the target becomes stable, and it is poisoned for 1 hour\. while poisoned, the target (?:also )?is paralyzed'
  needs: attack
  sheet: {abilities: [{name: $name (venom), when: kill, if: using "$keyword", target: other, set: {stability: 1}, condition: 'poisoned, paralyzed', ends_with: poisoned, until: 60 minutes}]}
- text: '<subject>begins to turn to stone and is restrained\. <target> must repeat the save at the end of its next turn\. on a success, the effect ends(?: on the target)?\. on a failure, <target> is petrified (?:for 24 hours|until freed by [^.]{1,60})'
  needs: save
  lasting: &turning_to_stone
    condition: restrained
    until: end of target's next turn
    effect: [{name: turning to stone, on_expiry: [{target: self, save: $save_stat, dc: $save_dc, condition: petrified}]}]
- text: 'first failure: the target is restrained(?:\. the target| and) repeats the save at the end of its next turn if it is still restrained, ending the effect on itself on a success\. second failure: the target is petrified,? instead of the restrained condition(?:, for 24 hours)?'
  needs: save
  lasting:
    <<: *turning_to_stone
    effect: [{name: turning to stone, ends_with: restrained, on_expiry: [{target: self, save: $save_stat, dc: $save_dc, condition: petrified}]}]
- text: 'if the save fails by <number> or more, the creature is instantly petrified\. otherwise, a creature that fails the save begins to turn to stone and is restrained\. the restrained creature must repeat the save at the end of its next turn, becoming petrified on a failure or ending the effect on a success\. the petrification lasts until [^.]{1,90}'
  needs: save
  on_save: {on_hit: [{if: margin <= -$number, condition: petrified}]}
  lasting: *turning_to_stone
- text: '(?:this effect ends for a creature if the creature|the target wakes up if it|or until it) takes damage or (?:if )?(?:someone|another creature) (?:uses|takes) an action to (?:wake it|shake it awake)'
  needs: lasting
  extend:
    ends_on: damaged
    effect: [&asleep {name: asleep, adjust: [ended by help], on_end: [{target: self, if: hp > 0, cures: unconscious}]}]
- text: 'another creature can use an action to shake the target awake'
  needs: lasting
  extend: {effect: [*asleep]}
- text: '(?:(?P<poison>if the poison damage) reduces the target to 0 hp, the target|a creature reduced to 0 hp by [^.]{1,30}?) is stable but poisoned for 1 hour, even after regaining hp, and (?:is )?paralyzed while poisoned in this way'
  needs: attack
  values: {poison: ' and about poison'}
  sheet:
    abilities:
      - {name: $name (venom), when: kill, if: using "$keyword"$poison, target: other, set: {stability: 1}, condition: 'poisoned, paralyzed', ends_with: poisoned, until: 60 minutes}
- text: '<subject>ignites\. until a (?:creature|target) takes an action to douse (?:the fire|@), the target takes <damage> at the (?:start|end) of each of its turns'
  lasting:
    effect: [{name: burning, damage_each_round: $dice, type: $type, adjust: [ended by help], abilities: [{name: Douse, target: self, cures: burning}]}]
- text: 'lose <dice> hp at the start of each of its turns due to an infernal wound\. each time @ hits the wounded target with this attack, the damage dealt by the wound increases by <dice2>\. any creature can take an action to stanch the wound with a successful dc <dc> wis \(medicine\) check\. the wound also closes if the target receives magical healing'
  needs: save
  on_save: {if_target: not my infernal wound}
  lasting:
    ends_on: healed
    effect: [{name: infernal wound, damage_each_round: $dice, adjust: {ended by help: $dc}}]
  root:
    on_hit: [{if_target: my infernal wound, effect: [{name: deeper wound, stacks: true, damage_each_round: $dice2, ends_with: infernal wound}]}]

# Grapples and swallowing
- text: 'if @ is in object form, the target is subjected to its adhesive trait'
  needs: attack
- text: '<subject>is (?:also )?grappled \(escape dc <dc>\) if (?:it is a <size> or smaller creature and )?@ doesn''t have <count> other creatures grappled'
  branch: {if_target: size <= $size and count(my grappled) < $count}
  lasting: {condition: grappled, dc: $dc, until: escape}
- text: '<subject>is grappled \(escape dc <dc>\) if @ isn''t already (?:grappling|constricting) a creature'
  branch: {if_target: count(my grappled) = 0}
  lasting: {condition: grappled, dc: $dc, until: escape}
- text: '<subject>(?:is|be) (?:also )?grappled \(escape dc <dc>\) from one of <count> [a-z]+'
  root: {if_target: my grappled or count(my grappled) < $count}
  lasting: {condition: grappled, dc: $dc, until: escape}
- text: '<subject>(?:is|be) (?:also )?grappled \(escape dc <dc>\)(?: from [a-z@'' ]{1,30}?(?=[.,]|$))?'
  lasting: {condition: grappled, dc: $dc, until: escape}
- text: 'instead of dealing damage, @ can grapple the target \(escape dc <dc>\)'
  needs: attack
  root: {options: [{name: grappling, change: {damage: 0, condition: grappled, dc: $dc, until: escape}}]}
- text: '(?:until (?:the|this) grapple ends|while grappled),'
  needs: escape
  opens_group: true
- text: '<subject>(?:is )?<conditions>(?:,? and (?:at risk of suffocating|unable to breathe(?: unless it can breathe water)?))?(?: until (?:the|this) grapple ends)?(?! for| until)'
  needs: escape
  extend: {condition: $conditions}
- text: '@ (?:can''t (?:bite|constrict|smother|use its [a-z]+ on) another target|can''t make [a-z]+ attacks against other targets|can bite only the grappled creature)'
  needs: escape
  root: {if_target: my grappled or count(my grappled) = 0}
- text: 'has advantage on attack rolls to do so'
  needs: escape
  root: {during: [{if: target is my grappled, advantage: attack}]}
- text: '@ can automatically hit the target with its [a-z]+'
  needs: escape
  root: {during: [{name: $key hold, if: target is my grappled, adjust: [cannot miss]}]}
- text: '@ has <count> [a-z]+, each of which can grapple (?:only )?one target(?: at a time)?'
  needs: escape
  root: {if_target: my grappled or count(my grappled) < $count}
- text: '<subject>is restrained(?: by [a-z]{1,20})?\. as an action, <target> can make a dc <dc> str check, [a-z]+ing [a-z ]{1,30} on a success'
  lasting: {condition: restrained, dc: $dc, until: escape}
- text: '(?:<subject>(?:takes the bite''s damage,? )?(?:and |the target )?(?:is|be) (?:also )?swallowed(?: by @)?(?:, and the grapple ends)?)\. (?:while swallowed, <target>|(?:a|the) swallowed (?:creature|target)) is blinded and restrained, (?:it )?has total cover against attacks and other effects outside @,'
  step: {cures: [grappled, restrained]}
  lasting: {condition: 'swallowed, blinded, restrained', until: user falls, effect: [{name: held by $key}]}
- text: '@ can have only one (?:creature|target) swallowed at a time'
  root: {requires: count(my swallowed) = 0}
- text: 'if @ takes <number> damage or more on a single turn from (?:a creature inside it|the swallowed creature), @ must make <save> at the end of that turn or regurgitate (?:all swallowed creatures|the creature), (?:each of )?which falls? (?:prone in a space within <feet2> of @|in a space within <feet3> of @ and is prone)'
  needs: swallow
  sheet:
    pools: [{name: damage from inside, max: 1000, start: 0, refill: turn, hidden: true}]
    abilities:
      - {name: Count damage from inside, when: damaged, if: attacker is my swallowed, quiet: true, gain: {damage from inside: amount}}
      - name: Regurgitate
        when: turn end
        who: [enemy]
        if: damage from inside >= $number
        target: self
        save: $stat
        dc: $dc
        on_hit: [&expel {target: enemy, targets: all, around: self, reach: 1000, if_target: my swallowed, cures: [swallowed, blinded, restrained, held by $key], condition: prone}]
- text: 'if @ dies, (?:a|any) swallowed creature (?:is no longer|no longer is) restrained(?: by it)? and can escape from the corpse (?:by )?using <feet> of movement, exiting prone'
  needs: swallow
  sheet: {abilities: [{name: Release the swallowed, when: down, quiet: true, target: self, do: [*expel]}]}
- text: '@ attaches to the target\. while attached, @ doesn''t attack\. instead, at the start of each of @''s turns, the target loses <dice> hp due to blood loss\. @ can detach itself by spending <feet> of its movement\. it does so after it drains <number2> hp of blood from the target or the target dies\. a creature, including the target, can use its action to detach @'
  root: {requires: count(my being drained) = 0}
  lasting: {until: escape, dc: 1, effect: [{name: being drained, adjust: [ended by help]}]}
  sheet:
    pools: [{name: blood drained, max: 1000, start: 0, hidden: true}]
    abilities:
      - name: $name (ongoing)
        when: turn start
        per_round: 1
        target: enemy
        around: self
        reach: 1000
        if_target: my being drained
        damage: $dice
        do:
          - {target: self, gain: {blood drained: dealt}}
          - {if: blood drained >= $number2, cures: being drained, do: [{target: self, set: {blood drained: 0}}]}

- text: '(?:the effect ends if the webbing is destroyed\. the webbing has ac <number>, <number2> hp, is vulnerable to <type> damage and immune to|the webbing can also be attacked and destroyed \(ac <number3>; hp <number4>; vulnerability to <type2> damage; immunity to) (?P<immunities>[a-z, ]{1,60}?) damage\)?'
  needs: escape
  extend: {effect: [{name: webbed}]}
  sheet: {abilities: [{name: $name (burst), when: turn end, who: [enemy], if: summons > count(my webbed), quiet: true, target: self, set: {summons: count(my webbed)}}]}
  step:
    on_hit:
      - summoning: {commanded: true, beside: target}
        summons:
          - name: Webbing
            ac: $number$number3
            hp: $number2$number4
            speed: 0
            vulnerable: $type$type2
            immune: $immunities
            attacks: []
            abilities: [{name: Destroyed, when: down, target: enemy, pick: nearest, around: self, reach: 1000, if_target: '"webbed"', cures: [restrained, webbed]}]
- text: 'if the save is successful, the target is pushed out of @''s space\. @ can grapple one large creature or up to two medium or smaller creatures at one time\. at the start of each of @''s turns, each target grappled by it takes <damage>\. a creature within 5 ft of @ can pull a creature or object out of it by taking an action to make a dc <dc> str(?: check)? and succeeding'
  needs: escape
  step: {if_target: count(my grappled) + count(my grappled and size = large) + (size = large) < 2}
  extend: {effect: [{name: held by $key, adjust: {ended by help: $dc}}]}
  sheet: {abilities: [*damage_to_held]}

# Other conditions and effects
- text: '<subject>(?:(?:is|be|falls?|also|knocked) ){1,3}prone'
  lasting: {condition: prone}
- text: '<subject>(?:(?:is|be|becomes?|falls?|also) ){1,2}(?!grappled)<conditions>(?: by @)?'
  lasting: {condition: $conditions}
- text: 'a frightened creature (?:also )?is <conditions>'
  needs: lasting
  extend: {condition: $conditions, ends_with: frightened}
- text: '(?:while poisoned(?: in this way)?|until this poison ends),'
  needs: lasting
  opens_group: true
  extend: {ends_with: poisoned}
- text: 'the cursed target can''t regain hp(?! unless| except)'
  needs: lasting
  extend: {effect: [{name: cursed by $key, adjust: [no healing]}]}
- text: '(?:<target>) can''t regain hp(?! unless| except)'
  needs: lasting
  extend: {effect: [{adjust: [no healing]}]}
- text: '<subject>can''t (?:use|take) reactions, its speed is halved, and it can''t make more than one attack on its turn\. in addition, <target> can (?:use|take) either an action or a bonus action on its turn, but not both|<subject>can''t (?:use|take) reactions, its speed is halved, and it can''t make more than one attack on its turn\. in addition, <target> can take either an action or a bonus action on its turn, not both'
  lasting: {effect: [{name: slowed, extra_attacks: -10, adjust: [no reactions, half speed, action or bonus action]}]}
- text: '<target> can take either an action or a bonus action on its turn, not both, and (?:it )?can''t take reactions'
  needs: lasting
  extend: {effect: [{adjust: [no reactions, action or bonus action]}]}
- text: '(?:have|<target> has) disadvantage on str-based attack rolls, str checks, and str saves'
  lasting: {effect: [{name: weakened, disadvantage: [melee attack, str check, str save]}]}
- text: 'the target is cursed for 1 hour\. until the curse ends, the target has disadvantage on <stats> saves and all ability checks'
  lasting: {until: 60 minutes, effect: [{name: cursed, disadvantage: '$saves, check'}]}
- text: '(?:<target>|its|the target)(?:''s)? speed (?:decreases|is reduced) by <feet>'
  lasting: {effect: [{speed: -$number}]}
- text: '<subject>takes a -<number> penalty to ac(?= until)'
  lasting: {effect: [{defense: -$number}]}
- text: '(?:have|<target> has) disadvantage on (?:ability checks, attack rolls, and saves|attack rolls, ability checks, and saves|d20 tests)(?= until| for [0-9])'
  lasting: {effect: [{disadvantage: [attack, check, save]}]}
- text: '(?:the target''s|its) speed is 0'
  lasting: {effect: [{speed: -1000}]}
- text: 'the next attack roll made against the target before the start of @''s next turn has advantage'
  lasting: {effect: [{advantage: attack against, once: true}], until: start of user's next turn}
- text: '<subject>has disadvantage on the next attack roll it makes before the end of its next turn'
  lasting: {effect: [{disadvantage: attack, once: true}], until: end of target's next turn}
- text: '<subject>can''t take reactions(?= until)'
  lasting: {effect: [{adjust: [no reactions]}]}
- text: '<subject>can''t regain hp(?= until)'
  lasting: {effect: [{adjust: [no healing]}]}
- text: 'the target can''t take reactions; its speed is halved; and it can take either an action or a bonus action on its turn, not both\. this effect lasts'
  lasting: {effect: [{name: slowed, adjust: [no reactions, half speed, action or bonus action]}]}
- text: '<subject>(?:is |be )?pushed (?:up to )?<feet>(?: straight)?(?: away| back)?(?: from (?:it|@))?'
  step: {push: $number}
- text: '<subject>(?:is |be )?pulled (?:up to )?<feet>(?: straight)? toward (?:it|@)'
  step: {pull: $number}
- text: 'knocked prone'
  lasting: {condition: prone}
- text: 'die'
  needs: save
  step: {on_hit: [{target: target, set: {max hp: 0}}]}
- text: 'drop to 0 hp'
  needs: save
  step: {on_hit: [{target: target, set: {hp: 0}}]}

# Durations
- text: '(?:these effects last )?for <count> (?P<unit>(?:round|minute)s?)'
  needs: lasting
  extend: {until: $count $unit}
- text: 'for (?P<hours>[1-9][0-9]?) hours?'
  needs: lasting
  extend: {until: $minutes minutes}
- text: 'until the (?P<boundary>start|end) of (?:its|their|the (?:target|creature)''s) next turn'
  needs: lasting
  extend: {until: $boundary of target's next turn}
- text: 'until the (?P<boundary>start|end) of @''s next turn'
  needs: lasting
  extend: {until: $boundary of user's next turn}
- text: 'until the end of its turn'
  needs: lasting
  extend: {until: end of turn}
- text: '(?:until the disease is cured|the poison lasts until it is removed by [^.]{1,60}|until magic such as [^.]{1,60})(?=\.|$)'
  needs: lasting
- text: 'emptying a vial of holy water on the target also ends the effect on it'
  needs: lasting
  extend: {effect: [{abilities: [{name: Holy water, when: [was hit, damaged], if: using "holy water", cures: [poisoned, $key]}]}]}

# Life drain
- text: '(?:(?:the target''s|its) hp maximum (?:is reduced|decreases) by an amount equal to the necrotic damage taken), and @ regains hp equal to that amount'
  needs: attack
  step: {on_hit: [{target: target, lose: {max hp: extra damage}}, {target: self, heal: extra damage}]}
- text: '(?:(?:failure or success: )?(?:the target''s|its) hp maximum (?:is reduced|decreases)|have its hp maximum reduced) by an amount equal to the damage taken'
  needs: half
  step: {on_hit: [&drain {target: target, lose: {max hp: dealt}}], on_miss: [*drain]}
- text: '(?:(?:the target''s|its) hp maximum (?:is reduced|decreases)|have its hp maximum reduced) by an amount equal to the damage taken'
  needs: ability
  step: {on_hit: [*drain]}
- text: 'the target''s hp maximum decreases by an amount equal to the <type> damage taken'
  needs: extra damage
  step: {on_hit: [{target: target, lose: {max hp: extra damage}}]}
- text: '(?:this|the) reduction lasts until (?:<target> finishes a long rest|removed by [^.]{1,60})|the target dies if this (?:effect|attack) reduces its hp maximum to 0'
  needs: ability

# Curses, diseases and other results that begin after the fight
- text: 'be cursed with (?P<curse>[a-z@ ]{1,30}? ?lycanthropy|mummy rot|@ rot)'
  needs: save
  lasting: {effect: [{name: cursed by $key}]}
- text: '(?:contract a disease|become diseased)'
  needs: save
  lasting: {effect: [{name: diseased}]}
- text: 'its hp maximum decreases by <dice> for every 24 hours that elapse|until the disease is cured, the target can''t regain hp except by magical means, and [^.]{1,70} every 24 hours'
  combat: false
- text: '(?:every 24 hours that elapse, |if the curse reduces the target''s hp maximum to 0|if the target''s hp maximum drops to 0 as a result of this disease|the (?:target|creature) dies if the disease |this reduction (?:to the target''s hp maximum )?lasts until the disease|the disease is cured on a success|the curse lasts until|the aging effect can be reversed|a humanoid slain [^.]{1,60}(?:the following night|24 hours later)|(?:@|the \w+) can have no more than twelve zombies|if the target is killed by this damage, it is absorbed|flammable objects that aren''t being worn or carried in that area are ignited|the explosion ignites flammable objects)[^.]{0,200}'
  combat: false
- text: 'the target is cursed if it is a creature\. the magical curse takes effect whenever the target takes a short or long rest[^.]{0,90}\. the cursed target gains no benefit from finishing a short or long rest'
  combat: false
- text: 'being underwater doesn''t grant resistance against this damage'
  needs: ability

# What the user does afterwards
- text: '@ can then fly up to half its flying speed'
  needs: ability
  root: {do: [{target: self, move: {distance: fly speed / 2}}]}
- text: '(?:failure or success: )?@ can''t take this action again until the start of its next turn'
  needs: ability
  root: {per_round: 1}
