# See sheets/form.yaml.

DiceMobOptions:
  First:
    action_types: Types of action | List them all, with how many a sheet has unless it says. | | attack, defense, move, free
    conversions: Conversions | A type of action, and those that it converts to. | | attack, defense, move, free

DiceMobCombatantSheet:
  First:
    initiative: Initiative | Dice, such as 2d6.
    defense: Defence | Dice, such as 3d6.
  Special rules:
    regeneration: Regeneration | HP each round.
    actions: Actions in a round | | | attack, defense, move, free
    defers: Defers an action until | Its triggers, set beforehand.
  Magic:
    mana_regeneration: Mana each round
  In this fight:
    residuals: Residual effects carried in

DiceMobAbilitySheet:
  First:
    to_hit: To hit | Dice, such as 3d6.
    range: Range | Blank for melee.
  Limits:
    cost: Action spent | | attack, move, free, 2 attack, 0
  Effects:
    residual: Residual effects | They take effect in Step One.

ResidualSheet:
  First:
    name: Name
    damage: Damage
    type: Damage type
    heal: Healing
    rounds: Rounds
    stacks: Stacks
    actions: Changes to actions | | -1, 1 | attack, defense, move, free

EffectSheet:
  First:
    defense: Added to defence rolls
