# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Weapons
features:
  - name: Battleaxe
    attacks: [{damage: 1d10+STR, type: slashing, tags: [str, two-handed]}]
  - name: Crossbow
    attacks: [{damage: 4d4+DEX, type: piercing, range: 8, cost: 2, tags: [dex, two-handed, crossbow]}]
  - name: Dagger
    values: {dagger_count: 1}
    pools: [{name: Daggers, max: dagger_count, refill: fight}]
    attacks:
      - {damage: 1d4+DEX, type: piercing, tags: [dex, blade, light, thrown, dagger]}
      - {name: Thrown Dagger, damage: 1d4+DEX, type: piercing, range: 4, spend: daggers, tags: [dex, blade, light, thrown, dagger]}
    abilities: [{name: Dagger in hand, modifies: dagger and melee, change: {if: daggers > 0}}]
  - name: Glaive
    attacks: [{damage: 1d10+STR, type: slashing, reach: 2, tags: [str, two-handed]}]
  - name: Greataxe
    attacks: [{damage: 2d6+STR, type: slashing, tags: [str, two-handed]}]
  - name: Greatmaul
    attacks: [{damage: 1d12+STR, type: bludgeoning, tags: [str, two-handed]}]
  - name: Greatsword
    attacks: [{damage: 3d4+STR, type: slashing, tags: [str, blade, two-handed], options: {name: Thrust, combines: true, change: {type: piercing}}}]
  - name: Hand Axe
    values: {hand_axe_count: 1}
    pools: [{name: Hand Axes, max: hand_axe_count, refill: fight}]
    # A bot would throw away its only melee weapon.
    add: {never_uses: [Thrown Hand Axe]}
    attacks:
      - {damage: 1d6+STR, type: slashing, tags: [str, thrown]}
      - {name: Thrown Hand Axe, damage: 1d6+STR, type: slashing, range: 4, spend: hand axes, tags: [str, thrown]}
    abilities: [{name: Axe in hand, modifies: '"hand axe"', change: {if: hand axes > 0}}]
  - name: Handheld Ballista
    attacks: [{damage: 1d20+DEX, type: piercing, range: 8, cost: 3, tags: [dex, two-handed]}]
  - name: Javelins
    aliases: [Javelin]
    attacks: [{damage: 1d6+STR, type: piercing, range: 8, per_encounter: 4, tags: [str, thrown]}]
  - name: Longbow
    attacks: [{damage: 1d8+DEX, type: piercing, range: 16, tags: [dex, two-handed, longbow]}]
  - name: Longsword
    attacks: [{damage: 1d8+STR, type: slashing, tags: [str, blade]}]
  - name: Mace
    aliases: [Club, Club/Mace]
    attacks: [{damage: 1d6+STR, type: bludgeoning, tags: [str]}]
  - name: Pole Hammer
    attacks: [{damage: 1d10+STR, type: bludgeoning, reach: 2, tags: [str, two-handed]}]
  - name: Rapier
    attacks: [{damage: 2d4+DEX, type: piercing, tags: [dex, blade]}]
  - name: Short Sword
    attacks: [{damage: 1d6+DEX, type: piercing, tags: [dex, blade, light]}]
  - name: Shortbow
    attacks: [{damage: 1d6+DEX, type: piercing, range: 12, tags: [dex, two-handed]}]
  - name: Sickle
    attacks: [{damage: 1d4+DEX, type: slashing, vicious: true, tags: [dex, blade]}]
  - name: Sling
    attacks: [{damage: 1d4+DEX, type: bludgeoning, range: 12, vicious: true, tags: [dex, two-handed]}]
  - name: Spear
    attacks: [{damage: 1d10+STR, type: piercing, reach: 2, tags: [str, two-handed]}]
  - name: Staff
    attacks: [{damage: 1d8+STR, type: bludgeoning, tags: [str, two-handed]}]
  - name: Throwing Hammers
    attacks: [{damage: 1d8+STR, type: bludgeoning, range: 4, per_encounter: 3, tags: [str, thrown]}]
  - name: Unarmed Strike
    aliases: [Unarmed]
    attacks: [{damage: 1d4+STR, type: bludgeoning, tags: [str, unarmed]}]
