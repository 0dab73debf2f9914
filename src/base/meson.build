sources += files(
  'choices.c',
  'context.c',
  'groups.c',
  'matrix.c',
  'memory.c',
  'number.c',
  'output.c',
  'random.c',
  'settings.c',
  'texts.c',
)
