rules: nimble
heroes:
  - {name: Berserker, class: berserker, level: 5, features: class}
  - {name: Hunter, class: hunter, level: 5, features: class}
  - {name: Mage, class: mage, level: 5, features: class}
  - {name: Shepherd, class: shepherd, level: 5, features: class}
monsters:
  - {use: Lock-keeper, count: 6}
