# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Unarmored
features:
  - name: No Armor
    aliases: [Traveling Robes & Sandals]
    combat: false
