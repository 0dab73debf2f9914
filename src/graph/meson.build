sources += files(
  'build.c',
  'edges.c',
  'gaps.c',
  'given.c',
  'lists.c',
  'map.c',
  'thin.c',
  'walk.c',
)
