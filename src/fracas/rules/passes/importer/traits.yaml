# Traits. A rule's `text` is a regular expression for normalized text (see wording.py), in which @ is
# the creature and <name> is a macro of clause_rules.py. The first rule that matches is applied, and
# matching continues after it. A sentence that the rules do not cover completely becomes a note.
#
# $group is what a macro or a named group captured; $name, $keyword and $key are the feature's
# name as printed, in lower case, and as an effect's name.
#   root: fields for the feature's own ability; the clauses of outcomes.yaml may then follow
#   sheet: fields for the creature        attacks: fields for each of its attacks
#     (`required_pool` names a pool that an earlier feature must have added)
#   values: the text that replaces a group if it matched; {} is the captured text
#   combat: false, if the text cannot change a fight
# A rule with no operation is for text that other fields already play.

# Advantage and disadvantage
- text: '@ has advantage on an attack roll against a creature if at least one of @''s allies is within <feet> of the creature and the ally isn''t incapacitated'
  root: {when: always, effect: [{advantage: attack, if: 'count(ally and able to act and distance(it, target) <= $number) > 0'}]}
- text: '@ has advantage on (?P<range>melee )?attack rolls against any creature that doesn''t have all its hp'
  root: {when: always, effect: [{advantage: '${range}attack', if: target hp < target max hp}]}
- text: '@ has advantage on attack rolls against any creature grappled by it'
  root: {when: always, effect: [{advantage: attack, if: target is my grappled}]}
- text: 'while bloodied, @ has advantage on attack rolls and saves'
  root: {when: always, effect: [{advantage: [attack, save], if: bloodied}]}
- text: 'while bloodied, @ has advantage on (?P<range>melee )?attack rolls'
  root: {when: always, effect: [{advantage: '${range}attack', if: bloodied}]}
- text: 'in the first round of combat, @ has advantage on attack rolls against any creature it has surprised'
  root: {when: always, effect: [{advantage: attack, if: round = 1 and target surprised}]}
- text: 'during its first turn, @ has advantage on attack rolls against any creature that hasn''t taken a turn\. any hit @ scores against a surprised creature is a critical hit'
  root: {when: always, effect: [{advantage: attack, if: turns started = 1 and target turns started = 0}]}
  sheet: {abilities: [{name: $name (critical), when: attack roll, if: hit and round = 1 and other surprised, set_outcome: crit}]}
- text: 'at the start of its turn, @ can gain advantage on all melee weapon attack rolls (?:it makes )?during that turn, but attack rolls against it have advantage until the start of its next turn'
  root:
    when: turn start
    optional: true
    target: self
    until: start of user's next turn
    effect: [{advantage: attack against}, {advantage: melee attack, if: self is acting}]
- text: 'while in (?P<light>sunlight|bright light), @ has disadvantage on attack rolls(?:, as well as on| and) wis \(perception\) checks that rely on sight'
  root: {when: always, effect: [{disadvantage: [attack, perception check], if: self is in $light}]}
- text: 'while in sunlight, <self> has disadvantage on (?:attack rolls, ability checks, and saves|d20 tests)'
  root: {when: always, effect: [{disadvantage: [attack, check, save], if: in sunlight}]}
- text: 'while in sunlight, <self> has disadvantage on (?:attack rolls and ability checks|ability checks and attack rolls)'
  sheet: {abilities: [{when: always, effect: [{disadvantage: [attack, check], if: in sunlight}]}]}
- text: '@ has advantage on dex \(stealth\) checks made (?:to hide in \w+ terrain)'
  root: {when: always, effect: [{advantage: stealth check, if: in home terrain}]}
- text: '@ has advantage on dex \(stealth\) checks made while underwater'
  root: {when: always, effect: [{advantage: stealth check, if: underwater}]}

# Saves and defenses
- text: '<self> has advantage on saves against (?:all other )?spells and (?:other )?magical effects'
  root: {when: always, effect: [{advantage: save, if: using spell or using magical}]}
- text: '@ has advantage on <stats> saves against magic'
  root: {when: always, effect: [{advantage: $saves, if: using spell or using magical}]}
- text: '@ has advantage on saves against poison, spells, and illusions, as well as to resist being <conditions>'
  root: {when: always, effect: [{advantage: save, if: using poison or using poisoned or using spell or $inflicts}]}
- text: '@ has advantage on wis \(perception\) checks and on saves against being <conditions>,? (?:and|or) knocked unconscious'
  root: {when: always, effect: [{advantage: save, if: $inflicts or using unconscious}, {advantage: perception check}]}
- text: '@ has advantage on saves against being <conditions>'
  root: {when: always, effect: [{advantage: save, if: $inflicts}]}
- text: 'magic can''t put @ to sleep'
  sheet: {abilities: [{name: $name (sleep), when: about to gain effect, if: about unconscious and hp > 0 and (using spell or using magical), cancel: true}]}
- text: '@ has advantage on <stats> saves made against effects that would knock it prone'
  root: {when: always, effect: [{advantage: $saves, if: using prone}]}
- text: '@ has advantage on saves against any effect that turns undead'
  root: {when: always, effect: [{advantage: save, if: using "turn undead"}]}
- text: '@ and any ghouls within <feet> of it have advantage on saves against effects that turn undead'
  root: {when: always, effect: [{advantage: save, if: using "turn undead"}]}
  sheet: {abilities: [{name: $name (aura), when: fight start, quiet: true, target: ally, targets: all, around: self, reach: 1000, if_target: undead, until: user falls, effect: [{within: $number, advantage: save, if: using "turn undead"}]}]}
- text: '@ can''t be <conditions> while it can see an allied creature within <feet> of it'
  root: {when: always, effect: [{immune: $conditions, if: count(ally and in sight and distance <= $number) > 0}]}
- text: 'if @ is subjected to an effect that allows it to make a dex save to take only half damage, @ instead takes no damage if it succeeds on the save,? and only half damage if it fails(?P<is_conscious>\. it can''t use this trait if it is incapacitated)?'
  values: {is_conscious: able to act}
  root: {when: always, effect: [{adjust: [evasion], if: $is_conscious}]}
- text: '@ can''t be affected or detected by spells of (?P<level>[1-9])[a-z]{2} level or lower unless it wishes to be'
  sheet: {abilities: [{name: Spell immunity, when: always, effect: [{adjust: {spell immunity: $level}}]}]}
- text: '@ is immune to any spell or effect that would alter its form|@ can''t shape-shift'
  root: {when: about to gain effect, if: about petrified or about "form" or using "polymorph", cancel: true}
- text: 'whenever @ is subjected to <type> damage, it (?:takes no damage and (?:instead )?)?regains a number of hp equal to the \w+ damage dealt'
  sheet: {absorb: [$type]}
- text: 'magical darkness doesn''t impede @''s darkvision'
  root: {when: always, effect: [{adjust: [sees in darkness]}]}
- text: '@ is invisible(?=\.|$)'
  sheet: {conditions: [invisible]}
- text: '@ can''t use its blindsight while deafened(?: and unable to smell)?'
  sheet: {echolocation: true}

- text: '@ is incapacitated while in the area of an antimagic field\. if targeted by dispel magic, @ must make a con save against the caster''s spell save dc or fall unconscious for 1 minute'
  root: {when: gained effect, if: about in antimagic, target: self, condition: incapacitated, effect: [{name: suppressed, ends_with: in antimagic, on_end: [{target: self, cures: incapacitated}]}]}
  sheet:
    pools: [{name: dispel dc, max: 100, start: 0, hidden: true}]
    abilities:
      - name: $name (dispelled)
        when: used
        who: [enemy]
        if: using "dispel magic" and other is self
        target: self
        set: {dispel dc: subject spell dc}
        do: [{target: self, save: con, dc: 1, during: [{add: {save: 1 - dispel dc}}], condition: unconscious, until: 1 minute}]
- text: 'while it is grappling a creature, @ takes only half the damage dealt to it, and the creature grappled by @ takes the other half'
  root:
    when: about to take damage
    if: count(my grappled) > 0
    target: self
    do: [{target: enemy, around: self, reach: 1000, if_target: my grappled, damage: amount - amount / 2}, {set_amount: amount / 2}]
- text: '@ has the following flaws: forbiddance\. @ can''t enter a residence without an invitation from one of the occupants'
  combat: false
- text: 'harmed by running water\. @ takes <damage> (?:if|when) it ends its turn in running water'
  sheet: {abilities: [{name: Running water, when: turn end, per_round: 1, if: in running water, target: self, damage: $dice, type: $type}]}
- text: 'stake to the heart\. @ is destroyed if a piercing weapon made of wood is driven into its heart while it is incapacitated in its resting place'
  sheet: {abilities: [{name: Stake to the heart, when: was hit, if: using "stake" and in lair and not able to act, target: self, set: {max hp: 0}}]}
- text: 'stake to the heart\. if a piercing weapon made of wood is driven into @''s heart while @ is incapacitated in its resting place, @ is paralyzed until the stake is removed'
  sheet: {abilities: [{name: Stake to the heart, when: was hit, if: using "stake" and in lair and not able to act, target: self, condition: paralyzed}]}
- text: 'sunlight hypersensitivity\. @ takes <damage> when it starts its turn in sunlight'
  sheet: {abilities: [{name: Sunlight, when: turn start, per_round: 1, if: in sunlight, target: self, damage: $dice, type: $type}]}

# Damage
- text: '@''s weapon attacks are magical'
  attacks: {tags: [magical]}
- text: '(?:when @ hits with [a-z ]{1,30}, (?:the weapon|it) deals|deal|any metal melee weapon @ wields deals) an extra <damage>(?: on a hit)? \(included in the attacks?\)|a melee weapon deals one extra die of its damage when @ hits with it \(included in the attack\)'
- text: 'if @ moves at least <feet> straight toward a (?:target|creature) and then hits it with (?:an? <action> attack|its <action2>) on the same turn,'
  needs: start
  root: {when: hit, if: using "$action_key$action2_key" and target distance closed >= $number, per_turn: 1, target: enemy}
- text: 'if the target is a creature,'
  needs: ability
  branch: {}
- text: 'if the target is prone, @ can make (?:one <action> attack|(?:one|another) attack with its <action2>) against it as a bonus action'
  needs: ability
  root: {do: [{target: self, if: other is prone, spend: bonus actions, optional: false, grants: '"$action_key$action2_key"', against: other}]}
- text: 'when @ reduces a creature to 0 hp with a melee attack on its turn, @ can take a bonus action to move up to half its speed and make an? <action> attack'
  root: {when: kill, if: using melee and self is acting, cost: bonus action, target: self, optional: true, move: {distance: speed / 2, toward: enemy}, grants: '"$action_key"'}
- text: 'once per turn, @ can deal an extra <damage> to a creature it hits with a weapon attack if that creature is within <feet> of an ally of @ that isn''t incapacitated'
  root: {when: hit, per_turn: 1, damage: $dice, type: $type, if: 'using weapon and count(ally and able to act and distance(it, target) <= $number) > 0'}
- text: '@ deals an extra <damage> when it hits a target with a weapon attack and has advantage on the attack roll, or when the target is within <feet> of an ally of @ that isn''t incapacitated and @ doesn''t have disadvantage on the attack roll'
  root: {when: hit, damage: $dice, type: $type, if: 'using weapon and (advantage > 0 or advantage = 0 and count(ally and able to act and distance(it, target) <= $number) > 0)'}
- text: 'if @ surprises a creature and hits it with an attack during the first round of combat, the target takes an extra <damage> from the attack'
  root: {when: hit, if: round = 1 and target surprised, damage: $dice, type: $type}
- text: 'as a bonus action, @ can expend a spell slot to cause its melee weapon attacks to deal an extra <damage> to a target on a hit\. this benefit lasts until the end of the turn\. if @ expends a spell slot of 2nd level or higher, the extra damage increases by 1d(?P<sides>[0-9]+) for each level above 1st'
  root:
    cost: bonus action
    target: self
    one_of:
      - {name: With a level 1 slot, if: level 1 slots > 0, lose: {level 1 slots: 1}, target: self, until: end of turn, effect: [{name: $key, abilities: [{name: $name, when: hit, if: using melee, damage: $dice, type: $type}]}]}
      - {name: With a level 2 slot, if: level 2 slots > 0, lose: {level 2 slots: 1}, target: self, until: end of turn, effect: [{name: $key, abilities: [{name: $name, when: hit, if: using melee, damage: $dice+1d$sides, type: $type}]}]}
      - {name: With a level 3 slot, if: level 3 slots > 0, lose: {level 3 slots: 1}, target: self, until: end of turn, effect: [{name: $key, abilities: [{name: $name, when: hit, if: using melee, damage: $dice+2d$sides, type: $type}]}]}
- text: '<in melee> takes <damage>'
  sheet: {abilities: [{when: was hit, if: using melee and attacker distance <= $number, target: attacker, damage: $dice, type: $type}]}
- text: 'at the (?P<boundary>start|end) of <own turn>, each creature (?:within <feet> of it|in a <feet2> emanation originating from @) takes <damage>(?:, and flammable objects in the aura that aren''t being worn or carried ignite)?'
  root: {when: turn $boundary, per_round: 1, area: {shape: sphere, radius: $number$number2}, damage: $dice, type: $type}
- text: 'at the start of <own turn>, @ deals <damage> to any creature grappling it'
  sheet: {abilities: [{name: $name (grappler), when: gained effect, if: about grappled, quiet: true, target: other, effect: [{name: holding barbs, damage_each_round: $dice, type: $type, if: source is grappled}], until: user falls}]}
- text: '@ has twenty-four tail spikes\. used spikes regrow when @ finishes a long rest'
  sheet: {pools: [{name: tail spikes, max: 24}], abilities: [{name: Spend a spike, modifies: ranged, change: {spend: tail spikes}}]}

- text: '@ adheres to anything that touches it\. a <size> or smaller creature adhered to @ is also grappled by it \(escape dc <dc>\)\. ability checks made to escape this grapple have disadvantage'
  root: {when: hit, if: using melee, target: enemy, if_target: size <= $size, condition: grappled, dc: $dc, until: escape, effect: [{disadvantage: [str check, dex check]}]}

# Auras and gazes
- text: '(?:any|each) creature hostile to @ that starts its turn within <feet> of @ must make <save>, unless @ is incapacitated'
  needs: start
  root: {when: turn start, who: [enemy], within: $number, if: able to act, target: subject}
  save: {save: $stat, dc: $dc}
- text: '(?:any|each) creature that starts its turn within <feet> of @(?= must)'
  needs: start
  root: {when: turn start, who: [enemy, ally], within: $number, target: subject}
- text: '<stat> save: dc <dc>, (?:any|each) creature(?: \(other than [^()]{1,30}\))? that starts its turn in a <feet> emanation originating from @'
  needs: start
  root: {when: turn start, who: [enemy, ally], within: $number, target: subject}
  save: {save: $stat, dc: $dc}
- text: 'any humanoid that starts its turn within <feet> of @ and can see @''s true form(?= must)'
  needs: start
  root: {when: turn start, who: [enemy], within: $number, target: subject, if_target: humanoid and not blinded and not "averting eyes"}
- text: '(?:if a creature starts its turn within <feet> of @ and the two of them can see each other, @ can force the creature|when a creature that can see @''s eyes starts its turn within <feet2> of @, @ can force it) to make <save> if @ isn''t incapacitated(?: and can see the creature)?'
  needs: start
  root: {when: turn start, who: [enemy], within: $number$number2, if: able to act and not blinded, target: subject, if_target: not (blinded or petrified or "turning to stone" or "averting eyes") and in sight}
  save: {save: $stat, dc: $dc}
- text: '(?:a creature that isn''t surprised|unless surprised, a creature) can avert its eyes to avoid the save at the start of its turn\. if <target> does so, it can''t see @ until the start of its next turn, when it can avert its eyes again\. if <target> looks at @ in the meantime, it must immediately make the save|unless the target is surprised or the revelation of @''s true form is sudden, the target can avert its eyes and avoid making the initial save\. until the start of its next turn, a creature that averts its eyes has disadvantage on attack rolls against @'
  needs: save
  sheet:
    tags: [gazer]
    abilities:
      - name: $name (can be avoided)
        when: fight start
        quiet: true
        target: enemy
        targets: all
        around: self
        reach: 1000
        until: user falls
        effect:
          - name: facing a gaze
            hidden: true
            abilities:
              - name: Avert eyes
                when: turn start
                if: not (round = 1 and surprised) and count(gazer and enemy and visible and distance <= $within) > 0
                optional: true
                target: self
                until: start of user's next turn
                effect: [{name: averting eyes, if: target is gazer, disadvantage: attack, advantage: attack against}]
- text: 'if @ sees (?:its reflection|itself reflected on a polished surface) within <feet> of it [^.]{1,110}(?:with its|by its own) gaze'
  needs: save
  sheet: {abilities: [{name: $name (reflected), when: turn start, if: facing a mirror and not "turning to stone", target: self, save: $save_stat, dc: $save_dc, condition: restrained, until: end of target's next turn, effect: [{name: turning to stone, on_expiry: [{target: self, save: $save_stat, dc: $save_dc, condition: petrified}]}]}]}

# Hit points
- text: '(?:when @ dies, it explodes(?: in a [a-z ]{1,40})?|@ explodes when it dies)(?:, and|\.)'
  needs: start
  root: {when: down}
- text: '@ regains <number> hp at the start of <own turn>\. if @ takes <types> damage, this trait doesn''t function (?:at the start of|on) @''s next turn\. @ dies only if it starts its turn with 0 hp and doesn''t regenerate'
  root:
    when: turn start
    per_round: 1
    quiet: true
    target: self
    do:
      - {target: self, if: not regeneration stopped, heal: $number}
      - {target: self, if: hp = 0, set: {max hp: 0}}
      - {target: self, cures: regeneration stopped}
  sheet:
    abilities:
      - &stop_regeneration {name: Stop regeneration, when: damaged, if: $about, quiet: true, target: self, effect: [{name: regeneration stopped}]}
      - {name: Hard to kill, when: always, effect: [{adjust: [survives at zero]}]}
- text: '@ regains <number> hp at the start of its turn if it has at least 1 hp and isn''t in sunlight or running water\. if @ takes <types> damage or damage from holy water, this trait doesn''t function at the start of @''s next turn'
  root:
    when: turn start
    per_round: 1
    quiet: true
    target: self
    do:
      - {target: self, if: hp > 0 and not (regeneration stopped or in sunlight or in running water), heal: $number}
      - {target: self, cures: regeneration stopped}
  sheet: {abilities: [{<<: *stop_regeneration, if: $about or using "holy water"}]}
- text: '@ regains <number> hp at the start of <own turn>(?: if it has at least 1 hp)?\. if (?:@|it) takes <types> damage, this trait doesn''t function (?:at the start of|on) (?:@''s|its) next turn'
  root:
    when: turn start
    per_round: 1
    quiet: true
    target: self
    do:
      - {target: self, if: hp > 0 and not regeneration stopped, heal: $number}
      - {target: self, cures: regeneration stopped}
  sheet: {abilities: [*stop_regeneration]}
- text: '@ regains <number> hp at the start of <own turn>(?: if it has at least 1 hp)?'
  root: {when: turn start, heal: $number, per_round: 1}
- text: 'if damage reduces @ to 0 hp, it (?:must make|makes) a con save (?:with a dc of <number>\+? ?(?:\+|plus)? ?the damage taken,|\(dc <number2> plus the damage taken\)) unless the damage is <type> or from a critical hit\. on a success(?:ful save)?, @ drops to 1 hp instead'
  root:
    when: down
    if: not (crit or about $type)
    quiet: true
    target: self
    set: {damage to resist: amount}
    do: [{target: self, save: con, dc: $number$number2, during: [{add: {save: 0 - damage to resist}}], on_miss: [{target: self, heal: 1}]}]
  sheet: {pools: [{name: damage to resist, max: 10000, start: 0, hidden: true}]}
- text: 'if @ takes <number> damage or less that would reduce it to 0 hp, it is reduced to 1 hp instead'
  root: {when: down, if: amount <= $number, heal: 1}
- text: 'if @ takes <type> damage, it has disadvantage on attack rolls and ability checks until the end of its next turn'
  root: {when: damaged, if: about $type, target: self, effect: [{disadvantage: [attack, check]}], until: end of user's next turn}
- text: 'if @ takes <type> damage, (?:it partially freezes; )?its speed (?:is reduced|decreases) by <feet> until the end of its next turn'
  root: {when: damaged, if: about $type, target: self, effect: [{speed: -$number}], until: end of user's next turn}
- text: '@ can''t regain hp or gain temporary hp'
  root: {when: always, effect: [{name: no healing, adjust: [no healing, no temporary hp]}]}
- text: '@ has <count> heads\. while it has more than one head, @ has advantage on saves against being <conditions>,? and knocked unconscious\. whenever @ takes <number> or more damage in a single turn, one of its heads dies\. if all its heads die, @ dies\. at the end of its turn, it grows two heads for each of its heads that died since its last turn, unless it has taken <type> damage since its last turn\. @ regains <number2> hp for each head regrown in this way'
  root: {when: always, effect: [{advantage: save, if: heads > 1 and ($inflicts or using unconscious)}]}
  sheet:
    pools:
      - {name: heads, max: 50, start: $count, refill: fight}
      - {name: dead heads, max: 50, start: 0, hidden: true}
      - {name: damage this turn, max: 10000, start: 0, refill: turn, hidden: true}
    abilities:
      - {name: Count damage, when: damaged, quiet: true, gain: {damage this turn: amount}}
      - {name: Seared, when: damaged, if: about $type, quiet: true, target: self, effect: [{name: seared}], until: end of user's next turn}
      - {name: Lose a head, when: damaged, if: damage this turn >= $number, per_turn: 1, lose: {heads: 1}, gain: {dead heads: 1}, do: [{target: self, if: heads = 0, set: {max hp: 0}}]}
      - name: Regrow heads
        when: turn end
        if: dead heads > 0
        target: self
        do: [{target: self, if: not seared, gain: {heads: 2 * dead heads}, heal: 2 * $number2 * dead heads}, {target: self, set: {dead heads: 0}}]

# Actions and movement
- text: '(?:on each of its turns, )?@ (?:can take|can use a bonus action to take) the (?P<actions>(?:dash|disengage|hide|,? or |, ){1,5}) action(?: as a bonus action(?: on each of its turns)?|(?<=hide action)(?=\.|$))|@ takes the (?P<actions2>(?:dash|disengage|hide|,? or |, |the ){1,7}) action'
  sheet: {bonus_actions: $actions$actions2}
- text: '@ can take one reaction on every turn (?:in|of) combat'
  root: {when: turn start, who: [enemy, ally], if: turns started > 0, quiet: true, target: self, set: {reactions: 1}}
- text: 'for each head @ has beyond one, it gets an extra reaction that can be used only for opportunity attacks'
  root: {when: [hit, miss], if: reactions = 0 and extra reactions used < heads - 1, quiet: true, target: self, gain: {reactions: 1, extra reactions used: 1}}
  sheet: {required_pool: heads, pools: [{name: extra reactions used, max: 50, start: 0, refill: round, hidden: true}]}
- text: '@ doesn''t provoke (?:opportunity attacks|an opportunity attack) when it flies out of an enemy''s reach'
  sheet: {flyby: true}
- text: '@ can occupy another creature''s space and vice versa, and @ can move through any opening large enough for a tiny [\w@]+|@ can enter (?:a (?:hostile )?creature|an enemy)''s space and stop there'
  sheet: {abilities: [{name: Shares spaces, when: always, effect: [{adjust: [crosses creatures]}]}]}
- text: '@ can climb difficult surfaces, including (?:upside down on|along) ceilings, without needing to make an ability check'
  sheet: {climbs: true}
- text: '@ can burrow through (?:nonmagical, unworked earth and stone\. while doing so, @ doesn''t disturb the material it moves through|solid rock at half its burrow speed and leaves a [^.]{1,40} tunnel in its wake)'
- text: '@ can move across and climb icy surfaces without needing to make an ability check\. additionally, difficult terrain composed of ice or snow doesn''t cost it extra move?ment'
  root: {when: always, effect: [{if: in home terrain, adjust: [ignores difficult terrain]}]}
- text: '@ ignores movement restrictions caused by web(?:bing|s)'
  root: {when: about to gain effect, if: about restrained and using "web", cancel: true}
- text: '(?:@''s long jump is up to <feet> and its high jump is up to <feet2>,? with or without a running start)'
  root: &leap {cost: free, per_turn: 1, target: self, if: distance moved = 0, move: {distance: 'min($number, speed)', mode: leap}, effect: [{name: has leapt, speed: -$number}], until: end of round}
- text: 'with a <feet2> running start, @ can long jump up to <feet>'
  root: {<<: *leap, if: distance moved >= $number2}

# No bearing on a fight
- text: '@ deals double damage to objects and structures|@ can''t wear or carry anything'
  combat: false
- text: '@ is immune to (?:scrying and to )?any effect that would sense its emotions[^.]{1,100}(?:\. wis \(insight\) checks made to ascertain [^.]{1,80})?'
  combat: false
- text: '@ senses magic within <feet> of it at will\. this trait otherwise works like the detect magic spell but isn''t itself magical|@ can see <feet2> into the ethereal plane [^.]{1,60}'
  combat: false
- text: 'while in contact with a web, @ knows the exact location of any other creature in contact with the same web'
  combat: false
- text: 'if @ dies, its body disintegrates [^.]{1,60}, leaving behind only equipment [^.]{1,50}'
  combat: false
- text: '(?:if it dies, @ returns to life|@ that dies in the nine hells comes back to life|if it has a phylactery, a destroyed \w+ gains a new body|a destroyed [a-z ]{1,20} gains a new body|if destroyed, @ gains a new body)[^.]{0,30} in [0-9d]{1,5} (?:days|hours)[^.]{0,200}(?:\. only a wish spell can prevent this trait from functioning)?'
  combat: false
- text: '@ can (?:command any shark [^.]{1,50} using a limited telepathy|transmit simple messages and images [^.]{1,90})|@ ignores the range restriction on its telepathy [^.]{1,70}\. the two don''t even need [^.]{1,60}|@ is given a quarry by its summoner|@ also knows the location of its summoner'
  combat: false
- text: '@ carries two very rare magic items that it must craft .{1,800}'
  combat: false
