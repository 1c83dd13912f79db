name: Ember
features:
  - {name: Spark, rank: 0, abilities: [{damage: 1d6, range: 4}]}
  - {name: Flare, rank: 1, abilities: [{damage: 2d6, range: 4}]}
  - {name: Blaze, rank: 2}
  - {name: Secret Flame, rank: 0, named_only: true}
  - {name: Candle, rank: 0, combat: false}
