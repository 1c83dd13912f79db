name: Weapons
features:
  - {name: Maul, attacks: [{damage: 2d6, type: bludgeoning, tags: [str]}]}
