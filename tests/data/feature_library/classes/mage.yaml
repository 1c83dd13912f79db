name: Test Mage
features:
  - name: Casting
    schools: [ember]
    set: {tier: {by_level: {1: 0, 3: 1, 5: 2}}}
  - name: Jab
    abilities: [{damage: {by_level: {1: 1d4, 4: 1d8}}, reach: {by_level: {4: 2}}}]
  - {name: Gossip, combat: false}
  - {name: Omen, level: 2, note: The GM decides.}
  - {name: Ward, level: 2, note: It lasts longer., abilities: [{temp_hp: 3}]}
  - {name: Focus, level: 9, pools: [{name: focus, max: KEY, die: 4}], values: {aura: 4}}
  - name: Deep Focus
    level: 9
    pools: [{name: focus, die: 6}]
    values: {aura: WIL}
    add: {armor: aura+shield}
    set: {size: large}
choices:
  - name: Order
    levels: [3]
    options:
      - name: Order of Ash
        aliases: [Ash]
        features: [{name: Cinder Skin, level: 3, add: {resist: [fire]}}]
      - name: Order of Salt
        removes_spells: [Spark]
        replaces: Jab
        features: [{name: Brine, level: 6, add: {int: 1}}]
        choices: [{name: Salt Spell, levels: [3], spells: {schools: [tide]}}]
  - name: Wide
    levels: [4]
    from: Narrow
    options: [{name: Sturdy, repeatable: true, add: {max_wounds: 1}}]
  - name: Narrow
    levels: [4, 8]
    options:
      - {name: "Quick, Quiet", add: {speed: 2}}
      - {name: Blur, requires: "Quick, Quiet", add: {speed: 1}}
      - {name: Climber, set: {climb: 3}}
  - name: Weapon
    levels: [1]
    unless: attacks
    options: [{name: Stick, attacks: [{damage: 1d6}]}]
