sources += files(
  'distance.c',
  'nearest.c',
)
