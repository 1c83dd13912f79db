rules: flarefall
title: The pump house
note: Small hits do nothing to the warden's threshold. Everyone here comes from the bestiary.
heroes:
  - use: Dune
  - use: Kestrel
  - use: Pim
  - use: Doc Marrow
monsters:
  - use: Pump warden
  - {use: Glass wasp, count: 2}
