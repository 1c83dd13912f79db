# Actions and reactions that are not an attack or a save. traits.yaml describes the format.

# Uses of the creature's other actions
- text: '@ makes one (?:attack with its <action>|<action2> attack) or (?:uses its <action3>|<action4> attack)(?=\.|$)'
  needs: start
  root: {target: self, grants: '"$action_key$action2_key" or "$action3_key$action4_key"'}
- text: '@ makes one <action> attack against a <size> or smaller (?:target|creature) it is grappling\. if the attack hits,'
  needs: start
  root: {bonus: 0, copy_of: $action, if_target: size <= $size and my grappled}
- text: '@ (?:makes (?:one|an?) (?:attack with its <action>|<action2>(?: attack)?)|uses <action3>)(?=\.|$)'
  needs: start
  root: {target: self, grants: '"$action_key$action2_key$action3_key"'}
- text: '@ moves up to half its speed,? and (?:it )?makes one <action> attack'
  needs: start
  root: {target: self, move: {distance: speed / 2}, grants: '"$action_key"'}
- text: '@ makes a wis \(perception\) check'
  needs: start
  root: {target: self, grants: search}
- text: '@ casts a cantrip'
  needs: start
  root: {target: self, grants: spell and spell level = 0}
- text: '@ casts a spell from its list of prepared spells, using a spell slot as normal'
  needs: start
  root: {target: self, grants: spell}
- text: 'if both attacks hit a <size> or smaller target, the target is grappled \(escape dc <dc>\), and @ uses its <action> on it'
  sheet:
    abilities:
      - name: Second hit
        when: hit
        if_target: size <= $size and my hit this turn
        condition: grappled
        dc: $dc
        until: escape
        do: [{target: self, grants: '"$action_key"', against: other}]
      - {name: First hit, when: hit, quiet: true, target: other, effect: [{name: hit this turn}], until: end of turn}
- text: 'if that attack hits, @ can make one <action> attack against the same target'
  sheet: {abilities: [{name: Follow-up, when: hit, if: self is acting and not using "$action_key", per_turn: 1, target: self, grants: '"$action_key"', against: other}]}
- text: 'it can''t make both attacks against the same target'
  attacks: {if_target: not my attacked this turn}
  sheet: {abilities: [{name: Separate targets, when: [hit, miss], quiet: true, target: other, effect: [{name: attacked this turn}], until: end of turn}]}
- text: '@ makes as many <action> attacks as it has heads'
  sheet: {required_pool: heads, abilities: [{name: One attack for each head, when: used, if: using "$action_key" and self is acting, per_turn: 1, quiet: true, gain: {attacks: heads - 1}}]}
- text: '@ makes (?P<dice>[1-9]d[1-9]) <action> attacks'
  sheet: {abilities: [{when: used, if: using "$action_key" and self is acting, per_turn: 1, gain: {attacks: $dice - 1}}]}

- text: 'while flying, it can use its <action> in place of one other attack'
  sheet: {abilities: [{name: Attack on the wing, cost: free, per_turn: 1, requires: flying, spend: attacks, target: self, grants: '"$action_key"'}]}

- text: 'on initiative count 20 \(losing (?:all )?initiative ties\), @ (?:takes|can take) a lair action to cause one of the following (?:magical )?effects:?'

- text: '@ moves up to its speed\. while doing so, it can enter <size> or smaller creatures'' spaces\. whenever @ enters a creature''s space, the creature must make <save>\. on a successful save, [^.]{1,90}\. a creature that chooses not to be pushed [^.]{1,60}\. on a failed save, @ enters the creature''s space, and the creature takes <damage> and is engulfed\. the engulfed creature can''t breathe, is restrained, and takes <damage2> at the start of each of @''s turns\. when @ moves, the engulfed creature moves with it\. an engulfed creature can try to escape by taking an action to make a dc <dc2> str check\. on a success, the creature escapes [^.]{1,80}'
  needs: start
  exact: false
  root: {if_target: size <= $size and not my engulfed, save: $stat, dc: $dc, damage: $dice, type: $type, on_hit: [{target: target, condition: restrained, effect: [{name: engulfed}], dc: $dc2, until: escape}]}
  sheet: {abilities: [{name: $name (ongoing), when: turn start, per_round: 1, target: enemy, targets: all, around: self, reach: 1000, if_target: my engulfed, damage: $dice2, type: $type2}]}

# Movement
- text: '@ teleports(?:, along with any equipment it is wearing or carrying,)? up to <feet> to an unoccupied space it can see'
  needs: start
  root: {target: self, move: {distance: $number, mode: teleport}}
- text: 'before or after teleporting, @ can make one <action> attack'
  needs: ability
  root: {grants: '"$action_key"'}
- text: '@ (?:moves|flies|swims) up to (?P<half>half )?its (?P<mode>fly |swim )?speed(?P<safely> without provoking opportunity attacks)?(?=\.|$)'
  needs: start
  values: {half: ' / 2', safely: 'no'}
  root: {target: self, move: {distance: '${mode}speed$half', provokes: $safely}}
- text: '(?:as a bonus action, )?@ (?:can move|moves) up to its speed toward (?:a hostile creature|an enemy)(?: that)? it can see'
  needs: start
  root: {cost: bonus action, target: self, move: {distance: speed, toward: enemy}}
- text: '@ transforms into a whirlwind of sand, moves up to <feet>, and reverts to its normal form\. while in whirlwind form, @ is immune to all damage, and it can''t be grappled, petrified, knocked prone, restrained, or stunned\. equipment worn or carried [^.]{1,60}'
  needs: start
  root: {target: self, move: {distance: $number, provokes: false}}
- text: '(?P<bonus>as a bonus action, )?@ (?:can shift from the material plane to the ethereal plane|enters the ethereal plane from the material plane),? or vice versa'
  needs: start
  values: {bonus: bonus action}
  root:
    cost: $bonus
    target: self
    one_of:
      - {name: Become ethereal, target: self, if: not ethereal, condition: ethereal}
      - {name: Become material, target: self, if: ethereal, cures: ethereal}
- text: 'to do so, @ must have a heartstone in its possession|it is visible on the material plane while [^.]{1,140}'
  needs: ability
- text: '@ pulls each creature grappled by it up to <feet> straight toward it'
  needs: start
  root: {target: enemy, targets: all, reach: 100, if_target: my grappled, pull: $number}

# Changes to the creature
- text: '@ (?:can use its action to polymorph|polymorphs|shape-shifts) into (?P<forms>(?![^.]*challenge)[^.]{1,200}?),? or (?:back into|it returns to) its true[^.]{0,30}'
  needs: start
  forms: $forms
- text: '(?:(?:its (?:game )?statistics(?:, other than its (?:size|ac|size and ac),)?|other than its size, its (?:game )?statistics) are the same in each form|any equipment it (?:is )?wear(?:s|ing) or carr(?:ies|ying) (?:isn''t transformed|is invisible with it)|any equipment @ wears or carries is invisible with it|it reverts to its true form if it dies|the only equipment that is transformed is [^.]{1,90}|if @ dies, it reverts to its true form[^.]{0,60}|while invisible, it leaves no physical evidence[^.]{1,80})'
  needs: ability
- text: '@(?: and its light)? (?:turns|become) invisible until it attacks(?P<casts>(?: or|,) casts a spell)?(?:,? or uses (?:its )?(?P<ability>[a-z ]{1,20}?))?, or until its concentration (?:ends|is broken, up to 1 hour) \(as if concentrating on a spell\)'
  needs: start
  values: {casts: ' or using spell', ability: ' or using "{}"'}
  root: {target: self, concentration: true, condition: invisible}
  sheet: {abilities: [{name: $name ends, when: used, if: invisible and (using attack$casts$ability), quiet: true, cures: invisible}]}
- text: 'for 1 minute, @ increases in size[^.]{0,60}\. while enlarged, @ is <size>, doubles its damage dice on str-based weapon attacks \(included in the attacks\), and makes str checks and str saves with advantage\. if @ lacks the room [^.]{1,90}'
  needs: start
  root: {target: self, until: 1 minute, effect: [{name: enlarged, size: $size, advantage: [str check, str save]}]}
- text: 'until the end of its next turn, @ gains a \+<number> bonus to its ac, has advantage on dex saves, and can use its <action> attack as a bonus action'
  needs: start
  root:
    target: self
    until: end of user's next turn
    effect: [{defense: $number, advantage: dex save, abilities: [{name: Hasted attack, cost: bonus action, target: self, grants: '"$action_key"'}]}]
- text: '@ regains <dice> hp(?=\.|$)'
  needs: start
  root: {target: self, heal: $dice}

# Help for others
- text: '@ touches another creature(?: with its \w+)?\. the target regains <dice> hp'
  needs: start
  root: {target: ally, if_target: not self, heal: $dice}
- text: 'is freed from any curse, disease, poison, blindness, or deafness'
  needs: ability
  root: {cures: [poisoned, blinded, deafened], removes: [curse, disease]}
- text: 'the touch removes all diseases and neutralizes all poisons afflicting the target'
  needs: ability
  root: {cures: [poisoned], removes: [disease]}
- text: '@ creates a shimmering, magical field around itself or another creature it can see within <feet> of it\. the target gains a \+<number2> bonus to ac until the end of @''s next turn'
  needs: start
  root: {target: ally, range: $number, effect: [{defense: $number2}], until: end of user's next turn}
- text: 'for 1 minute, @ can utter a special command or warning whenever a nonhostile creature that it can see within <feet> of it makes an attack roll or a save\. the creature can add a (?P<dice>d[0-9]+) to its roll provided it can hear and understand @\. a creature can benefit from only one \w+ die at a time\. this effect ends if @ is incapacitated'
  needs: start
  root:
    target: self
    do: [{target: ally, targets: all, around: self, reach: 1000, until: 1 minute, effect: [{within: $number, if: source is able to act and not deafened, add: {attack: 1$dice, save: 1$dice}}]}]

- text: '@ animates one or two trees it can see within <feet> of it\. these trees have the same statistics as a \w+, except they have int and cha scores of 1, they can''t speak, and they have only the <action> action option\. an animated tree acts as an ally of @\. the tree remains animate for 1 day or until it dies; until @ dies or is more than <feet2> from the tree; or until @ takes a bonus action to turn it back into an inanimate tree\. the tree then takes root if possible'
  needs: start
  root: {until: user falls, summons: [{name: Animated tree, count: 2, int: 1, cha: 1, copy_with_attack: $action}]}

# Harm without an attack roll
- text: '@ unleashes negative energy\. creatures within <feet> of @, including ones behind barriers and around corners, can''t regain hp until the end of @''s next turn'
  needs: start
  root: {target: self, do: [{target: anyone, targets: all, around: self, reach: $number, effect: [{adjust: [no healing]}], until: end of user's next turn}]}
- text: 'one creature charmed by @ takes <damage>, and @ regains hp equal to the damage the creature takes'
  needs: start
  root: {range: 1000, if_target: my charmed, damage: $dice, type: $type, do: [{target: self, heal: dealt}]}
- text: '@ engulfs a <size> or smaller creature grappled by it\. the engulfed target is blinded, restrained, and unable to breathe, and it must make <save> at the start of each of @''s turns or take <damage>\. if @ moves, the engulfed target moves with it\. @ can have only one creature engulfed at a time'
  needs: start
  root:
    requires: count(my engulfed) = 0
    if_target: size <= $size and my grappled
    effect: [{name: engulfed, ends_with: grappled, on_end: [{target: self, cures: [blinded, restrained]}]}]
    condition: 'blinded, restrained'
    until: user falls
  sheet: {abilities: [{name: $name (ongoing), when: turn start, per_round: 1, target: enemy, around: self, reach: 1000, if_target: my engulfed, save: $stat, dc: $dc, damage: $dice, type: $type}]}
- text: 'as a bonus action, @ can target one creature it can see within <feet> of it that has 0 hp and is still alive\. the target must make <save> or die\. if the target dies, @ regains <dice> hp'
  needs: start
  root: {cost: bonus action, reach: $number, if_target: hp = 0, save: $stat, dc: $dc, on_hit: [{target: target, set: {max hp: 0}}, {target: self, heal: $dice}]}
- text: 'a <feet> radius of [a-z ]{1,30} extends out from @\. the gas spreads around corners, and its area is lightly obscured\. it lasts for 1 minute or until a strong wind disperses it\. any creature that starts its turn in that area must make <save> or be poisoned until the start of its next turn\. while poisoned in this way, the target can take either an action or a bonus action on its turn, not both, and can''t take reactions'
  needs: start
  root:
    target: enemy
    area: {shape: sphere, radius: $number}
    zone:
      until: 1 minute
      affects: anyone
      on_turn_start: [{save: $stat, dc: $dc, condition: poisoned, effect: [{adjust: [no reactions, action or bonus action]}], ends_with: poisoned, until: start of target's next turn}]

- text: '@ emits a magical roar\. each time it roars before finishing a long rest, the roar is louder and the effect is different, as detailed below\. each creature within <feet> of @ and able to hear the roar must make a save\. first roar\. each creature that fails <save> is frightened for 1 minute\. <target> <repeat> at the end of each of its turns<ending>\. second roar\. each creature that fails <save2> is deafened and frightened for 1 minute\. a frightened creature is paralyzed and <repeat> at the end of each of its turns<ending>\. third roar\. each creature makes <save3>\. on a failed save, a creature takes <damage> and is knocked prone\. on a successful save, the creature takes half as much damage and isn''t knocked prone'
  needs: start
  sheet: {pools: [{name: roars, max: 3, start: 0, refill: long rest}]}
  root:
    target: self
    gain: {roars: 1}
    do:
      - &roar {name: First roar, if: roars = 1, target: anyone, targets: all, around: self, reach: $number, if_target: not deafened, save: $stat, dc: $dc, condition: frightened, until: save}
      - {<<: *roar, name: Second roar, if: roars = 2, save: $stat2, dc: $dc2, condition: 'deafened, frightened, paralyzed'}
      - {<<: *roar, name: Third roar, if: roars = 3, save: $stat3, dc: $dc3, condition: prone, until: '', damage: $dice, type: $type, half: true}

# Reactions
- text: '@ adds <number> to its ac against one melee attack(?: that would hit it)?(?:\. to do so, @ must see the attacker and be wielding a melee weapon)?'
  needs: start
  root: &parry {when: about to be hit, if: using melee and not blinded and attacker is not invisible, effect: [{defense: $number}], ends_on: [was hit, was missed], until: end of turn}
- text: 'trigger: @ is hit by a melee attack roll while holding a weapon\. response: @ adds <number> to its ac against that attack, possibly causing it to miss'
  needs: start
  root: {<<: *parry, if: using melee}
- text: 'if a rock or similar object is hurled at @, @ can, with a successful dc <dc> <stat> save, catch the missile and take no bludgeoning damage from it'
  needs: start
  root: {when: about to take damage, if: using ranged and using weapon and about bludgeoning, target: self, save: $stat, dc: $dc, on_miss: [{cancel: true}]}
- text: 'when a creature @ can see starts its turn within <feet> of @, @ can create the illusion [^.]{1,120}\. if the creature can see @,'
  needs: start
  root: {when: turn start, who: [enemy], within: $number, target: subject, if_target: not blinded}

# No bearing on a fight
- text: '@ covers (?:herself|itself) [^.]{1,60} with a magical illusion that makes its? look like [^.]{1,90}\. the \w+ ends if [^.]{1,80}\. the changes wrought [^.]{1,80}\. for example, [^.]{1,120}\. otherwise, a creature must take an action to visually inspect [^.]{1,160}'
  combat: false
- text: '@ reads the surface thoughts of [^.]{1,60}\. the effect can penetrate [^.]{1,140}\. while the target is in range, [^.]{1,170}\. while reading the target''s mind, @ has advantage on wis \(insight\) and cha \([a-z, ]{1,50}\) checks against the target'
  combat: false
- text: '@ touches a creature and knows the creature''s current emotional state\. if the target fails [^.]{1,30}, @ also knows the creature''s alignment\. [a-z, ]{1,40} automatically fail the save'
  combat: false
- text: 'while on the ethereal plane, @ touches a sleeping humanoid on the material plane\. .{1,300}if these visions last for at least 1 hour, .{1,400}'
  combat: false
- text: 'when bright light or a creature is within <feet> of @, it emits a shriek audible within <feet2> of it\. @ continues to shriek until [^.]{1,100}'
  combat: false
