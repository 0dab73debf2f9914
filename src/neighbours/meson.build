sources += files(
  'distance.c',
  'exact.c',
  'nearest.c',
  'pairs.c',
  'search.c',
  'tree.c',
  'twins.c',
)
