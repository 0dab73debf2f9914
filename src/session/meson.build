sources += files(
  'options.c',
  'session.c',
  'stages.c',
  'work.c',
)
