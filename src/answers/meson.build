sources += files(
  'answers.c',
  'file.c',
  'log.c',
)
