rules: flarefall
title: The water tower
note: Scavengers want the last clean tank.
heroes:
  - use: Dune
  - use: Kestrel
  - use: Pim
  - use: Doc Marrow
monsters:
  - {use: Scavenger, count: 7}
  - {use: Foreman, count: 2}
