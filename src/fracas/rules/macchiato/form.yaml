# See sheets/form.yaml.

MacchiatoCombatantSheet:
  First:
    hd: Hit dice | Such as 3, or 3d8.
    armor: Armour die | | Δ4, Δ6, Δ8, Δ10, Δ12
  Stats:
    level: Level
  Special rules:
    attacks_per_round: Attacks in a round
  Defences:
    shield: Carries a shield
  Magic:
    reagent: Reagent die | | Δ4, Δ6, Δ8, Δ10, Δ12

MacchiatoHeroSheet:
  First:
    str: STR
    dex: DEX
    con: CON
    int: INT
    wis: WIS
    cha: CHA
    shield: Carries a shield
  Special rules:
    food: Food die | | Δ4, Δ6, Δ8, Δ10, Δ12
    encumbered: Encumbered
  Magic:
    casts_with: Casts with | INT, WIS or CHA.
  Henchling:
    henchling: Henchling's die | It makes this one a henchling. | Δ4, Δ6, Δ8, Δ10, Δ12
    serves: Serves | A hero's name.
    traits: Traits

MacchiatoMonsterSheet:
  First:
    morale: Morale die | | Δ4, Δ6, Δ8, Δ10, Δ12
  Special rules:
    formation: Formation | Yes, or a name that several share. | yes

MacchiatoAbilitySheet:
  First:
    damage: Damage | Dice such as d8, or a risk die. | d4, d6, d8, d10, d12
    range: Range | Blank for melee.
  Hit and save:
    save: Save | The stat that the hero rolls under.
    stat: Rolled under | STR in melee and DEX at range, unless given.
    unblockable: No shield stops it
    ignores_armor: Ignores armour
  Spell:
    hp_cost: HP cost
    flashy: Flashy | It tests morale.
  Limits:
    cost: Takes | | action, free
    ammo: Ammunition die | | Δ4, Δ6, Δ8, Δ10, Δ12
  Elsewhere: [dc]

EffectSheet:
  First:
    defense: Taken off each blow
