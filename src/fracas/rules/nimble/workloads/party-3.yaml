rules: nimble
heroes:
  - {name: Zephyr, class: zephyr, level: 5, features: class}
  - {name: Shadowmancer, class: shadowmancer, level: 5, features: class}
  - {name: Songweaver, class: songweaver, level: 5, features: class}
  - {name: Oathsworn, class: oathsworn, level: 5, features: class}
monsters:
  - {use: Lock-keeper, count: 6}
