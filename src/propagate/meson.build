sources += files(
  'cluster.c',
  'propagate.c',
)
