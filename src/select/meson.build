sources += files(
  'audit.c',
  'cover.c',
  'doubt.c',
  'farthest.c',
  'find.c',
  'kmeans.c',
  'parts.c',
  'random.c',
  'select.c',
  'typical.c',
  'uncertain.c',
)
