rules: dicemob
title: The mill loft
note: The spiders drop from the rafters, so they have the first move.
heroes:
  - {use: Gisla, surprised: true}
  - {use: Tam, surprised: true}
  - {use: Yrsa, surprised: true}
  - {use: Corin, surprised: true}
monsters:
  - {use: Loft spider, count: 7}
