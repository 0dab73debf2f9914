sources += files(
  'distances.c',
  'features.c',
  'raw.c',
)
