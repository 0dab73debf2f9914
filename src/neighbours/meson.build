sources += files(
  'distance.c',
)
