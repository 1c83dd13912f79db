rules: dicemob
title: The cold kiln
note: The troll heals in every Step One. Everyone here comes from the bestiary.
heroes:
  - use: Gisla
  - use: Tam
  - use: Yrsa
  - use: Corin
monsters:
  - use: Slag troll
  - {use: Cinder imp, count: 4}
