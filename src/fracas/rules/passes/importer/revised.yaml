# Clauses that only the 2024 wording has. traits.yaml and outcomes.yaml describe the format.

# Forced movement and speed
- text: '@ pushes the target (?:up to )?<feet> straight away from itself'
  needs: ability
  step: {push: $number}
- text: '@ pulls the target (?:up to )?<feet> straight toward itself'
  needs: ability
  step: {pull: $number}
- text: '(?:the target''s|its) speed is halved(?= until)'
  needs: ability
  lasting: {effect: [{adjust: [half speed]}]}

# Conditions
- text: 'while (?P<parent>blinded|deafened|frightened), the target also has disadvantage on ability checks and attack rolls'
  needs: lasting
  extend: {effect: [{disadvantage: [attack, check]}], ends_with: $parent}
- text: 'the target has disadvantage on str-based d20 tests and subtracts <dice> from its damage rolls'
  needs: save
  lasting: {effect: [{name: weakened, disadvantage: [melee attack, str check, str save], add: {damage: 0 - $dice}}]}
- text: 'the target gains 1 exhaustion level'
  needs: save
  lasting: {condition: exhaustion}
- text: 'while the target has any exhaustion levels, it appears <dice> years older'
  needs: save
  combat: false
- text: 'the target dies if it is reduced to 0 hp by this attack'
  needs: attack
  sheet: {abilities: [{name: $name (fatal), when: kill, if: using "$keyword", target: other, set: {max hp: 0}}]}
- text: 'its body is then absorbed into @, leaving only equipment behind'
  needs: attack
  combat: false

# Grapples, webs and swallowing
- text: 'can''t be targeted by @''s <action>(?=\.|$)'
  needs: escape
  sheet: {abilities: [{name: $name (limit), modifies: '"$action_key"', change: {if_target: not my grappled}}]}
- text: 'the target is restrained until the web is destroyed \(ac <number>; hp <number2>; vulnerability to <type> damage; immunity to (?P<immunities>[a-z, ]{1,60}?) damage\)'
  needs: save
  root: {if_target: not "webbed"}
  lasting: {condition: restrained, until: user falls, effect: [{name: webbed}]}
  step:
    on_hit:
      - summoning: {commanded: true, beside: target}
        summons:
          - name: Webbing
            ac: $number
            hp: $number2
            speed: 0
            vulnerable: $type
            immune: $immunities
            attacks: []
            abilities: [{name: Destroyed, when: down, target: enemy, pick: nearest, around: self, reach: 1000, if_target: '"webbed"', cures: [restrained, webbed]}]
- text: '(?:@ swallows the target, which is no longer grappled|the target is swallowed(?: by @)?, and the grappled conditions? ends?)\. (?:while swallowed, a creature|a swallowed creature) is blinded and restrained, (?:it )?has total cover against attacks and other effects outside @,'
  needs: save
  step: {cures: [grappled, restrained]}
  lasting: {condition: 'swallowed, blinded, restrained', until: user falls, effect: [{name: held by $key}]}
- text: '<subject>takes <damage> plus <damage2> at the start of each of @''s turns'
  needs: swallow
  sheet:
    abilities:
      - {name: $name (ongoing), when: turn start, per_round: 1, target: enemy, targets: all, around: self, reach: 1000, if_target: my held by $key, damage: $dice, type: $type, extra_damage: [{damage: $dice2, type: $type2}]}

# Attacks
- text: '@ can make one <action> attack against it'
  needs: attack
  step: {do: [{target: self, grants: '"$action_key"', against: target}]}
- text: '@ has advantage on the next attack roll it makes before the end of this turn'
  needs: attack
  step: {on_hit: [{target: self, until: end of turn, effect: [{advantage: attack, once: true}]}]}
# A weapon's ranged form is never used up, and no creature resists fire for being underwater.
- text: 'hit or miss: the \w+ returns to @''s hand(?: or hovers within 5 ft of @)? immediately after a ranged attack|failure or success: being underwater doesn''t grant resistance to this fire damage'
  needs: ability

# Actions and reactions
- text: '@ jumps up to <feet> by spending <feet2> of movement'
  needs: start
  root: {target: self, requires: on a map, spend: {movement: $number2}, move: {distance: $number, mode: leap}}
- text: '@ moves up to half its speed straight toward an enemy it can see'
  needs: start
  root: {target: self, move: {distance: speed / 2, toward: enemy}}
- text: '@ can teleport up to <feet> to an unoccupied space it can see, and it makes one <action> attack'
  needs: start
  root: {target: self, move: {distance: $number, mode: teleport}, grants: '"$action_key"'}
- text: '@ moves up to half its speed, and it makes one <action> or <action2> attack'
  needs: start
  root: {target: self, move: {distance: speed / 2}, grants: '"$action_key" or "$action2_key"'}
- text: '@ makes one <action> or <action2> attack(?=\.|$)'
  needs: start
  root: {target: self, grants: '"$action_key" or "$action2_key"'}
- text: 'while underwater, @ moves up to (?P<half>half )?its swim speed without provoking opportunity attacks'
  needs: start
  values: {half: ' / 2'}
  root: {target: self, requires: underwater, move: {distance: swim speed$half, provokes: false}}
- text: 'while in dim light or darkness, @ takes the hide action'
  needs: start
  root: {target: self, requires: in darkness, grants: hide}
- text: 'trigger: a creature @ can see makes an attack roll against it\. response: @ chooses a small or medium ally within <feet> of itself\. @ and that ally swap places, and the ally becomes the target of the attack instead'
  needs: start
  root: {when: attacked, if: attacker is visible, target: ally, pick: ask, around: self, reach: $number, if_target: not self and standing and size >= small and size <= medium, swap: self, redirect: true}

# Traits
- text: 'at the end of each of @''s turns, each creature of @''s choice in a <feet> emanation originating from @ takes <damage>(?P<is_conscious> unless @ is incapacitated)?'
  needs: start
  values: {is_conscious: able to act}
  root: {when: turn end, per_round: 1, if: $is_conscious, target: enemy, targets: all, around: self, reach: $number, damage: $dice, type: $type}
- text: 'while in a <feet> emanation originating from @, @ and its allies have advantage on attack rolls and saves, provided @ isn''t incapacitated'
  needs: start
  root: {when: always, target: ally, targets: all, range: 1000, ignores_obstacles: true, effect: [{within: $number, if: source is able to act, advantage: [attack, save]}]}
- text: 'while in bright light, @ has disadvantage on attack rolls(?=\.|$)'
  needs: start
  root: {when: always, effect: [{disadvantage: attack, if: self is in bright light}]}

# No bearing on a fight
- text: 'when @ finishes a long rest, it can shape-shift into an? \w+, using that stat block instead of this one(?:\. any equipment it is wearing or carrying isn''t transformed)?'
  needs: start
  combat: false
- text: 'no magic can observe @ remotely or detect its thoughts without its permission\. wis \(insight\) checks made to ascertain [^.]{1,80}|@ can pinpoint the location of ferrous metal within <feet> of itself'
  needs: start
  combat: false
- text: 'failure or success: (?:if @ dies outside [^.,]{1,30}, it gains a new body [^.]{1,90}|@ gains the target''s memories [^.]{1,90})'
  needs: save
  combat: false
