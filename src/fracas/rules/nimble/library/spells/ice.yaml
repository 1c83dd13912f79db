# Nimble © Nimble Co. Names and numbers are used under the Nimble 3rd Party Creator License.
name: Ice
features:
  - name: Ice Lance
    rank: 0
    abilities:
      - tags: ice school
        range: 12
        damage: 1d6 + 3*(LVL/5)
        type: cold
        condition: slowed
        options: {name: piercing, change: {type: piercing}}
  - name: Snowblind
    rank: 0
    abilities:
      - tags: ice school
        damage: 1d6 + 3*(LVL/5)
        type: cold
        condition: blinded
        until: end of target's next turn
  - name: Frost Shield
    rank: 1
    abilities:
      - tags: ice school
        cost: reaction
        when: about to be hit
        text: >-
          when you are about to be hit, you gain temporary HP equal to twice your key stat per tier, and Defend for
          free. You lose what is left of them at the start of your next turn
        do:
          - if: temp hp < 2*KEY*(1 + UPCAST)
            temp_hp: 2*KEY*(1 + UPCAST)
            until: start of user's next turn
            effect: {hidden: true, on_end: {if: temp hp <= 2*KEY*(1 + UPCAST), set: {temp hp: 0}}}
          - grants: defend
  - name: Shatter
    rank: 2
    abilities:
      - tags: ice school
        cost: 2
        range: 12
        damage: 3d6
        type: cold
        during:
          adjust: {any die crits: target is hampered, die increase: UPCAST, crit damage: 20 + 5*UPCAST}
  - name: Cryosleep
    rank: 3
    abilities:
      - tags: ice school
        cost: 2
        range: 12
        area: {shape: cube, size: 2 + UPCAST}
        save: str
        condition: incapacitated
        until: (2 + UPCAST) turns
        ends_on: damaged
        effect:
          name: asleep
          abilities:
            name: Stir
            when: turn start
            who: ally
            quiet: true
            target: subject
            until: end of turn
            effect:
              name: chance to rouse
              hidden: true
              abilities: {name: Rouse, target: ally, if_target: asleep, cures: [asleep, incapacitated]}
        on_miss: {condition: dazed}
  - name: Rimeblades
    rank: 4
    note: The spikes fill a square of 2 by 2 spaces, not 5 or more spaces of any shape.
    abilities:
      - tags: ice school
        cost: 3
        concentration: true
        range: 12
        area: {shape: cube, size: 2}
        attack_roll: false
        damage: 2d6 + UPCAST
        type: cold
        zone: {until: 1 minute, difficult: true, each_square: true, on_enter: {damage: 2d6 + UPCAST, type: cold}}
  - name: Arctic Blast
    rank: 5
    abilities:
      - tags: ice school
        cost: 2
        area: {shape: cone, size: 4 + UPCAST}
        damage: 4d6 + 10
        type: cold
        save: str
        zone: {until: end of user's next turn, difficult: true}
        on_hit:
          - {if_target: hampered, condition: incapacitated, until: end of target's next turn}
          - {if_target: not hampered, condition: restrained, until: end of target's next turn}
  - name: Glacier Strike
    rank: 8
    note: The half damage and difficult terrain around the area are not played.
    abilities:
      - tags: ice school
        cost: 3
        range: 12
        area: {shape: cube, size: 3 + UPCAST}
        damage: d66
        type: bludgeoning
        zone: {difficult: true}
  - name: Arctic Annihilation
    rank: 9
    note: Those spared are not encased in ice, and one Safe Rest, not a week of it, restores the spell.
    abilities:
      - tags: ice school
        cost: 3
        uses: 1
        area: {shape: cube, radius: 12}
        spares: all
        damage: d66
        type: cold
        save: str
        condition: incapacitated
        until: 1 round
  - name: Chillcraft
    rank: 0
    combat: false
  - name: Ice Disk
    rank: 0
    combat: false
  - name: Wintry Scrying
    rank: 0
    combat: false
