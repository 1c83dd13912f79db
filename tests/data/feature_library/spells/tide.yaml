name: Tide
features:
  - {name: Splash, rank: 0}
  - {name: Wave, rank: 2}
