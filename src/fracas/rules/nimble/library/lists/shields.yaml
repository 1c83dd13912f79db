# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Shields
features:
  - name: Wooden Buckler
    add: {armor: 2}
    values: {shield: 2}
  - name: Iron Shield
    add: {armor: 4}
    values: {shield: 4}
  - name: Tower Shield
    add: {armor: 6}
    values: {shield: 6}
  - name: Dragon Shield
    add: {armor: 8}
    values: {shield: 8}
  - name: No Shield
    combat: false
