sources += files(
  'tally.c',
)
