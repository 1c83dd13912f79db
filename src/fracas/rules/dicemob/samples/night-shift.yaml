rules: dicemob
title: The night shift
note: The stoker mends the guards, and the guards go for whoever casts.
heroes:
  - use: Gisla
  - use: Tam
  - use: Yrsa
  - use: Corin
monsters:
  - {use: Kiln guard, count: 3, goes_for: casters}
  - use: Stoker
