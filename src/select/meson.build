sources += files(
  'audit.c',
  'doubt.c',
  'farthest.c',
  'kmeans.c',
  'next.c',
  'random.c',
  'select.c',
  'typical.c',
)
