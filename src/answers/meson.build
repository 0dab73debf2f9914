sources += files(
  'answers.c',
  'audit.c',
  'file.c',
  'log.c',
)
