# The builder's starting points for an ability. A game's file of this name adds fields to them, by
# title, under `anyone`, `hero` or `monster`.

Reaction that reduces damage:
  ability: {name: Brace, when: [about to take damage], set_amount: amount - 3, per_round: 1, optional: true}
Counterattack:
  ability: {name: Riposte, when: [was missed], if: using melee, grants: melee, against: attacker, per_round: 1, optional: true}
Extra damage on a hit:
  ability: {name: Finisher, when: [hit], if: target is bloodied, damage: 1d6, per_turn: 1}
Bonus in some situations:
  ability: {name: Desperate, when: [always], effect: [{if: self is bloodied, add: {damage: 2}}]}
Aura:
  ability: {name: Aura, when: [always], target: ally, targets: all, effect: [{within: 4, add: {damage: 1}}]}
Boost for all allies:
  ability: {name: Rally, target: ally, targets: all, effect: [{add: {damage: 2}}], until: end of round, per_encounter: 1}
Charges:
  pools: [{name: Charges, max: 3}]
  ability: {name: Mend, target: ally, spend: {charges: 1 to 3}, heal: spent d6}
Banked dice:
  pools: [{name: Focus, max: 3, die: d6}]
  ability: {name: Gather, when: [turn start], gain: {focus: 1}}
Choice of effects:
  ability:
    name: Boon
    target: ally
    per_encounter: 1
    one_of: [{name: Heal, heal: 1d6}, {name: Guard, temp_hp: 1d6}]
