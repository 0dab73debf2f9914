sources += files(
  'distance.c',
  'duplicates.c',
  'exact.c',
  'nearest.c',
  'pairs.c',
  'search.c',
  'tree.c',
)
