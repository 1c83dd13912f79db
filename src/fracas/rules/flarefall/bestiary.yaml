heroes:
  - name: Dune
    vigor: 4
    speed: 2
    technique: 1
    presence: 3
    attacks:
      - {name: Pry bar, damage: 1d6!, type: bludgeoning, melee: true, ap: 4}
    abilities:
      - {name: Bellow, ap: 3, save: presence, dc: 10, condition: frightened, until: 1 round}
  - name: Kestrel
    vigor: 1
    speed: 3
    technique: 4
    luck: 2
    attacks:
      - {name: Long rifle, damage: 1d12!, type: piercing, range: 30, ap: 6, hands: 2}
      - {name: Skinning knife, damage: 1d4!, type: slashing, melee: true, ap: 3}
  - name: Pim
    vigor: 2
    speed: 4
    technique: 1
    luck: 3
    sidestep: true
    attacks:
      - {name: Nail gun, damage: 1d6!, type: piercing, range: 10, ap: 4}
      - name: Firebomb
        damage: 2d6!
        type: fire
        thrown: 10
        area: {shape: sphere, radius: 2}
        ap: 5
        uses: 2
  - name: Doc Marrow
    vigor: 2
    speed: 1
    technique: 3
    presence: 4
    attacks:
      - {name: Flare pistol, damage: 1d8!, type: fire, range: 12, ap: 5}
    abilities:
      - {name: Salve, heal: 2, ap: 4, hands: 1, uses: 3}
monsters:
  - name: Scavenger
    hp: 3
    speed: 2
    vigor: 1
    actions: 2
    attacks:
      - {name: Pipe, damage: 1d4!, type: bludgeoning, melee: true}
  - name: Glass wasp
    hp: 2
    speed: 5
    actions: 2
    vulnerable: bludgeoning
    attacks:
      - {name: Sting, damage: 1d6!, type: poison}
  - name: Pump warden
    hp: 8
    threshold: 10
    speed: 1
    vigor: 4
    actions: 3
    immune: poison
    vulnerable: electricity
    attacks:
      - {name: Piston, damage: 1d6!, type: bludgeoning, melee: true}
      - {name: Steam, damage: 2d6!, type: fire, area: {shape: cone, size: 4}, per_round: 1}
  - name: Foreman
    hp: 5
    speed: 3
    actions: 1
    attacks:
      - {name: Rivet gun, damage: 2d6!, type: piercing, range: 10}
