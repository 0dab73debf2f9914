sources += files(
  'edges.c',
  'graph.c',
  'lists.c',
  'map.c',
  'thin.c',
  'walk.c',
)
