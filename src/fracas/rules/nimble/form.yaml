# See sheets/form.yaml.

NimbleCombatantSheet:
  First:
    level: Level
  Stats:
    str: STR
    dex: DEX
    int: INT
    wil: WIL
    saves: Saves | | advantage, disadvantage
    skills: Skills
  Special rules:
    dual_wield: Dual wields
    parry: Parries
  Magic:
    dc: Save DC
    tier: Highest spell tier
    spells: Spells from the library
  Size and movement:
    speed: Speed | In spaces.

NimbleHeroSheet:
  First:
    class: Class | Fills in what is left blank.
    features: Class features
    armor: Armor | DEX, or from gear and features.
    str: STR
    dex: DEX
    int: INT
    wil: WIL
  Stats:
    initiative: Initiative | DEX, unless given.
    hit_die: Hit Die | | d6, d8, d10, d12
  Defences:
    wounds: Wounds
    lost_hit_dice: Hit Dice lost for good
    max_wounds: Wounds that kill
    armor_proficient: Proficient in its armor
  In this fight:
    seat: Seat | Its place round the table.

NimbleMonsterSheet:
  First:
    level: Level | | 1/4, 1/3, 1/2, 1, 2, 3, 4, 5
    armor: Armor | | none, medium, heavy
    by_the_book: By the book | Fills in HP and damage from its level.
  Special rules:
    actions: Actions in a turn
    last_stand: Last Stand | The further damage that ends it.
    hp_per_hero: HP are for each hero
    minion: Minion | Any damage kills it.
    flunky: Flunky | It cannot crit.
    legendary: Legendary | It acts after every hero.
    pack_tactics: Pack tactics
  In this fight:
    group: Group | Those with one group's name share a turn.
    acts: Acts | Or after a hero, as in "after Ayla". | first, last

NimbleAbilitySheet:
  First:
    name: Name | The book's weapons and potions need no more.
    range: Range | In spaces; blank for melee.
    cost: Cost | In actions. | 1, 2, 3, free, reaction
  Hit and save:
    times: Attacks at a time
    vicious: Vicious
    proficient: Proficient
    ignores_armor: Ignores armor
    ignores_metal_armor: Ignores metal armor | That of a creature with the tag metal.
    defendable: Can be Defended against
    interposable: Can be Interposed against
    check: Its user rolls a check | A skill or a stat. Later steps can test success or failure.
    check_dc: DC of the check | Left empty, the target contests it.
    flees: The target flees the fight
    mounts: Its user rides the target
    copies_damage: Deals the damage just rolled | For a step that passes it to another target.
  Spell:
    tier: Spell tier | 0 is a cantrip.
    cast_at: Always cast at tier | Such as TIER, the caster's highest.

EffectSheet:
  First:
    defense: Armor change | For a monster, in grades.
