sources += files(
  'build.c',
  'edges.c',
  'lists.c',
  'map.c',
  'thin.c',
  'walk.c',
)
