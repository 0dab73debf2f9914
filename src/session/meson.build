sources += files(
  'options.c',
)
