# See sheets/form.yaml.

PassesCombatantSheet:
  First:
    level: Level | LVL in formulas.
    ac: AC
    initiative: Initiative | DEX, unless given.
  Stats:
    str: STR | A score such as 16, or a modifier such as +3.
    dex: DEX
    con: CON
    int: INT
    wis: WIS
    cha: CHA
    proficiency: Proficiency bonus | PROF in formulas; from the level, unless given.
    saves: Save bonuses
    skills: Skill bonuses
  Special rules:
    extra_attacks: Extra attacks | For each Attack action.
    multiattack: Multiattack | Each combination, as in "Bite + 2 Claw or Spear".
    blindsight: Blindsight | In feet.
    echolocation: Its blindsight needs hearing
    tremorsense: Tremorsense | In feet.
    truesight: Truesight | In feet.
    death_saves: Makes death saves | Heroes do, and monsters do not.
    bonus_actions: As a bonus action, it can
  Magic:
    dc: Save DC
    spell_attack: Spell attack bonus | The save DC less 8, unless given.
    slots: Spell slots | From level 1 up, as in "4, 2".
    spells: Spells from the library
  Size and movement:
    speed: Speed | In feet.

PassesAbilitySheet:
  First:
    name: Name | A common weapon needs only this and its bonus.
    bonus: Attack bonus | A weapon adds it to damage too.
    damage: Damage | Dice, such as 1d8.
    range: Range | In feet, as in 80/320; blank for melee.
  Hit and save:
    adds_bonus: Adds its bonus to damage
    throwable: Can be thrown | Any melee weapon but a bite, claw or the like.
    light: Light
    heavy: Heavy
    save_or: Other save | The target uses the better of the two.
    save_as: The save is a check of | A skill, such as persuasion.
    contested: The save is a contest | Against the user's check, instead of the DC.
    corrodes: Corrodes the target's weapon | -1 damage each time; the fifth destroys it.
    flings: Throws the target | In feet, in a random direction.
    fling_dc: DC to dodge the thrown target
    stumbles: The target moves at random
  Spell:
    level: Spell level | 0 is a cantrip.
    innate: Spends no slot
    dispels: Ends spells up to level | Higher ones take a check.
    removes: Ends effects whose names start with
    removes_from: Only if their source is
    removes_count: At most this many
    elevates: Raises or lowers the target | In feet.
    lands: The target floats to the ground
    moves_zone: Moves the zone named in its tags | In feet.
    repels_zone: Moves that zone away from the user | In feet.
    base_level: Level without upcasting
    disarms: The target drops a weapon
    disarm_distance: The weapon moves toward the user | In feet.
    expels: The target leaves the fight
    retargets: The attacker must choose another target
  Limits:
    cost: Takes | | action, bonus action, reaction, interaction, free, legendary action, lair action, 1 minute
    alone: Takes the whole action | With no extra attacks.
    shares_limits_with: Shares its limits with | Another ability, such as the other breath.
    count: How many are carried

EffectSheet:
  First:
    defense: AC change
