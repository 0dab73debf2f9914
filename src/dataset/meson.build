sources += files(
  'classes.c',
  'data.c',
  'digest.c',
  'form.c',
  'framing.c',
  'values.c',
)
