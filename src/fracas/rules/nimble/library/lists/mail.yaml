# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Mail Armor
features:
  - name: Rusty Mail
    set: {armor: '6+min(DEX, 2)'}
    values: {body_armor: 6}
  - name: Chain Shirt
    set: {armor: '9+min(DEX, 2)'}
    values: {body_armor: 9}
  - name: Scale Mail
    set: {armor: '12+min(DEX, 2)'}
    values: {body_armor: 12}
  - name: Dragonscale
    set: {armor: '15+min(DEX, 2)'}
    values: {body_armor: 15}
