# How a form shows the fields that all games share. Each game's form.yaml adds to this, or rewords.
# Under a model's name come its sections, of which only First is unfolded. A field is written
#   name: label | help | values to suggest | keys to suggest
# "hero" and "monster" are read after the sheet's own models.

EncounterSheet:
  First:
    table: How the table starts out
    tactics: Tactics | How the bots play everyone when working out the odds.
    targeting: Monsters' choice of targets | Gentle spreads the attacks out. Ruthless gangs up on the best target.
    damage_types: Your own damage types | Beside those of the game.
  Elsewhere: [rules, title, note, options, map, party, bestiary, heroes, monsters]

TableSheet:
  First:
    dice: Players' dice | Rolled by Fracas, or real dice typed in as faces or totals. | rolled, faces, totals
    health: Monsters' health | What the players see of it.
    missing_stats: Missing stats | Ask for them in play, or take the usual.
    fog: Fog of war | On a map, players get only what their side sees, and the ground that it has explored.
    coach: Coach for players | Let players ask for suggestions and turning points.
    autopilot: Monsters run themselves | The bots play the GM's creatures until a player is needed.
    deadline: Deadline for a turn | After this time, a standing order or the bots play it. | off, 1 hour, 1 day, 2 days
    question_deadline: Deadline for a question | If it differs from that for a turn. | off, 1 hour, 12 hours
    reactions: Players' reactions | A standing order for one reaction, or for all. | ask, always, never, afterwards, above 5 | all

MapSheet:
  First:
    dc: Squares that take a check | The square or block, and its DC. Failing stops the move. | | C4, D1:D5
    light: Light | Of the whole map. "file" takes it from a Universal VTT file.
    light_regions: Darker or brighter regions | The square or block, and its light. | | C4:F8
    light_sources: Lamps and fires | The square, and how far it is bright. It is dim as far again. | | C4
  Elsewhere: [squares, size, file, tracing, portals, grid, walls, doors, open_doors, windows, erased]

CombatantSheet:
  First:
    name: Name
    hp: HP | A number, or dice that each one rolls.
    attacks: Attacks | The first is the usual one.
    abilities: Spells and abilities
  Stats: {}
  Special rules: {}
  Defences:
    resist: Resists
    vulnerable: Vulnerable to
    immune: Immune to | Damage types or conditions.
    absorb: Healed by
    temp_hp: Temporary HP
    bloodied_at: Bloodied at | If not at half its HP.
  Magic:
    mana: Mana
  Pools and tags:
    pools: Pools | Counters or banked dice that its abilities fill and spend.
    values: Values | Named numbers that its formulas can use.
    tags: Tags | Words that abilities can test for. | undead, beast, construct
  Size and movement:
    size: Size
    speed: Speed
    fly: Flying speed
    swim: Swimming speed
    climb: Climbing speed
    hover: Hovers | It does not fall when it cannot fly on.
    flyby: Flyby | It provokes nothing while flying.
  Sight and light:
    darkvision: Darkvision | How far it sees without light.
    torch: Carries a lit torch
    light: Always sheds light | How far it is bright. It is dim as far again.
  In this fight:
    side: Side | Name another for a three-way fight, or an ally of the heroes. | heroes, monsters
    player: Player | Who runs it.
    conditions: Starts with conditions
    at: Square | Such as C5, or one for each of them.
    height: Height off the ground
    dice: Dice | Rolled by Fracas, or real dice typed in as faces or totals. | rolled, faces, totals
    hidden: Hidden from the players | Until it is revealed, or acts on someone they see.
    surprised: Surprised
    reactions: Reactions | A standing order for one reaction, or for all. | ask, always, never, afterwards, above 5 | all
  Tactics:
    tactics: Tactics | How the bots play it.
    targeting: Choice of targets | Gentle spreads the attacks out. Ruthless gangs up on the best target.
    line: Front or back line | Without a map, the front line shields the back line from melee.
    goes_for: Goes for | Rules or creatures' names, each narrowing the last. | weakest, toughest, deadliest, nearest, farthest, casters, healers, fallen, random
    prefers: Prefers | Its own attacks and abilities, first to last.
    never_uses: Never uses | Its own abilities, or the game's actions.
  Notes:
    note: Notes | The GM sees these in play.
    about: Description | It has no bearing on the fight.
    use: Starts from | A bestiary's creature, whose fields fill the blanks.
  Elsewhere: [count, id, picture]

hero:
  First:
    player: Player | Who runs this hero.

summoned:
  First:
    count: How many | A number, or dice.
    use: From the bestiary | The name of a creature to start from.

AbilitySheet:
  First:
    name: Name
    damage: Damage | Dice, such as 1d8+2.
    type: Damage type
    range: Range | Blank for melee.
  Targets:
    target: Whom it is for
    targets: How many targets | A number, or all. | 1, 2, 3, all
    reach: Reach | For melee, if longer than usual.
    if_target: Only if the target is
    area: Area
    pick: Picks targets by
    around: Reach is measured from
    includes_user: Can pick its user
    ignores_obstacles: Passes through walls and cover
  Hit and save:
    save: Save | On an attack it averts all but the damage.
    dc: Save DC
    attack_roll: Rolled as an attack
    half: A save halves the damage
    save_advantage_if: The save has advantage if | A test of the target, such as bloodied.
    save_disadvantage_if: The save has disadvantage if | A test of the target, such as bloodied.
    save_fails_if: The save fails if | A test of the target, such as prone.
    target_limit: Most targets | A formula, such as count(enemy)/2.
    hp_budget: Total HP that it can affect | Dice; the weakest targets come first.
    spares: Targets that its user may spare
    extra_damage: Extra damage | Of another type, in the same blow.
  Healing:
    heal: Heals | Dice, such as 2d4+2.
    temp_hp: Gives temporary HP
    cures: Cures
  Effects:
    condition: Conditions
    until: Lasts until | | end of turn, end of round, start of user's next turn, end of target's next turn, save, escape, 3 rounds, 1 minute, user falls, removed
    ends_on: Also ends when its bearer
    ends_with: Ends with | A condition that the others need, as in paralyzed while poisoned.
    effect: Effects | Bonuses, penalties and damage that last.
    during: Effects on this use only
  Move and summon:
    push: Pushes
    pull: Pulls
    move: Moves its target for free
    swap: The target trades places with
    teleport: Teleports its user
    grants_attack: Grants an attack | The target makes one at once, for free.
    summons: Summons
    summoning: Terms of the summons
    commands: Commands its summons to attack
    dismiss: Dismisses the summoned target
    zone: The area stays as a zone
  Grant an action:
    grants: The target uses at once | Which of its abilities, such as weapon or cantrip.
    against: It must be used on
    ignores_limits: It costs no mana or uses
    compelled: The user aims it at the target's ally
  Pools:
    spend: Spends | The pool, and an amount such as 1, 1 to 3, any or all.
    highest_first: Spends the highest dice
    gain: Adds to a pool
    lose: Takes from a pool
    set: Sets a pool
    maximize: Turns banked dice to their best
    expires: What is gained ends with the fight
    exceeds_max: It can pass the maximum
  Change what triggered it:
    set_amount: New amount | Such as amount / 2.
    cancel: Cancels it
    redirect: Moves it to the target
    reroll: Rerolls, and keeps
    reroll_dice: Dice rerolled, one at a time
    set_die: Sets the die to | Such as die + 1, or sides.
    set_outcome: Turns it into
  Steps:
    on_hit: For each target affected
    on_miss: For each target missed
    one_of: One of these
    at_random: Chosen at random
    do: Afterwards
    repeat: Times repeated
  Options and changes:
    tags: Tags | Words that other abilities can test for. | magical, silvered
    options: Options | Other ways to use it.
    modifies: Applies to the abilities | Such as melee and weapon.
    change: Changes them
  Spell:
    mana: Mana cost
    spell: Is a spell
    concentration: Needs concentration
    recast: Casts the spell in progress again, on
    upcast: Gain for each higher level
  Limits:
    uses: Uses | They come back with a long rest.
    per_encounter: Uses in a fight
    per_round: Uses in a round
    per_turn: Uses in a turn
    recharge: Recharges on | A d6 each round. | 6, 5-6, 4-6
    requires: Only if the user is
  Trigger:
    when: Happens by itself when
    who: To whom | Itself, unless given.
    within: Within this distance
    if: Only if | Such as target is bloodied and using melee.
    only_with: Only with this attack
    quiet: Not announced in the log
    text: Wording | Replaces the stat block's sentences; none leaves it out. It changes no rule.
    optional: Ask before using it
  Notes:
    note: Notes | Anything that is left to the table.
    announce: Announcement | Told to the GM when the trigger fires.

OptionSheet:
  First:
    name: Name
    change: Changes | N stands for the count.
    up_to: Up to this count
    combines: Combines with other options

PoolSheet:
  First:
    name: Name
    max: Maximum
    start: Starts at | Full, unless given.
    refill: Goes back to the start each
    die: Holds dice of this size | | d4, d6, d8, d10, d12
  Rarely needed:
    min_face: Lowest face
    advantage: More dice rolled, and dropped
    hidden: Not shown

AreaOfEffectSheet:
  First:
    shape: Shape
    size: Size | Or, for a sphere, one of the other two.
    radius: Radius
    diameter: Diameter
    width: Width | For a line wider than one square.

# The ability's form, where it is a step of another.
step:
  First:
    name: Name | Its parent's, unless given.
    target: Whom it is for | Its parent's targets if it affects anyone; else the user.
    if: Only if

# The ability's form, where it holds what an option changes.
change:
  First:
    damage: Damage | Fill in only what changes. OLD is the old value, as in OLD + 2.

MoveSheet:
  First:
    distance: Distance | Such as 3, or speed/2.
    mode: How
    toward: Must end nearer to | | enemy, target, attacker, self
    away_from: Must end further from | | enemy, target, attacker, self
  Rarely needed:
    ignores_terrain: Ignores difficult terrain
    ignores_walls: Passes through walls
    provokes: Provokes opportunity attacks
    steered: The user picks the square

SummoningSheet:
  First:
    max: Most at once
    commanded: Act only on command
    beside: Appear beside

ZoneSheet:
  First:
    until: Lasts until | The end of the fight or of concentration, unless given. | 1 minute, end of user's next turn
    difficult: Is difficult terrain
    follows: Follows its user
    affects: Whom it affects
  Steps:
    on_enter: When a creature enters
    obscures: Blocks sight as
    unique: Replaces the earlier one
    deceives: Only for creatures with this effect
    far_side: Turn-end steps also reach behind it | Or inside a ring.
    near_side: Turn-end steps also reach in front of it | Or outside a ring.
    condition: Conditions while inside
    effect: Effects while inside
    each_square: For each square entered
    on_turn_start: When a creature starts its turn in it
    on_turn_end: When a creature ends its turn in it
  Rarely needed:
    name: Name | The ability's, unless given.

ExtraDamage:
  First:
    damage: Damage
    type: Damage type

Upcast:
  First:
    damage: More damage
    heal: More healing
    targets: More targets

EffectSheet:
  First:
    name: Name | The ability's, unless given.
    defense: Defence change
    add: Adds to rolls | The roll, and a number or dice.
    advantage: Advantage on | The roll, and how many times. | 1, 2
    disadvantage: Disadvantage on | The roll, and how many times. | 1, 2
  Each round:
    damage_each_round: Damage each round
    type: Damage type
    heal_each_round: Healing each round
  Speed and actions:
    speed: Speed change
    speed_multiplier: Speed multiplied by
    fly: Fly speed | A distance, or true for the walking speed.
    size: Becomes this size
    initiative: Initiative change
    actions: More actions
    extra_attacks: More attacks
    attacks: Attacks gained
    abilities: Abilities gained
    adjust: Rules changed
    on_end: When it ends
    on_expiry: When its time runs out | Not if it is cured or ends early.
  Defences:
    resist: Resists
    vulnerable: Vulnerable to
    immune: Immune to
  Limits:
    once: Works once | It ends with the first roll that it changes.
    stacks: Stacks
    if: Counts only if | Such as target is undead.
    within: Only this near to its user
    forbids: Forbids | Abilities that its bearer cannot use, such as spell or defend.
    ends_with: Ends with | Another effect on its bearer, or a group.
    group: Group | A creature has one effect of a group at a time.
    unique: On one creature at a time
    hidden: Hidden | It is only bookkeeping, and is neither shown nor logged.
    one_weapon: On one weapon of its bearer
    only_with_user: Only against its user | It counts only for rolls that involve whoever put it there.
