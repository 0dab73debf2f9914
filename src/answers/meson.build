sources += files(
  'answers.c',
  'audit.c',
  'cells.c',
  'log.c',
  'read.c',
  'write.c',
)
