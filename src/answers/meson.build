sources += files(
  'annotators.c',
  'answers.c',
  'audit.c',
  'cells.c',
  'log.c',
  'read.c',
  'slots.c',
  'write.c',
)
