rules: nimble
heroes:
  - {name: Commander, class: commander, level: 5, features: class}
  - {name: Cheat, class: cheat, level: 5, features: class}
  - {name: Stormshifter, class: stormshifter, level: 5, features: class}
  - {name: Oathsworn, class: oathsworn, level: 5, features: class}
monsters:
  - {use: Lock-keeper, count: 6}
