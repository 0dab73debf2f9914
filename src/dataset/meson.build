sources += files(
  'classes.c',
  'columns.c',
  'content.c',
  'data.c',
  'digest.c',
  'fields.c',
  'form.c',
  'framing.c',
  'gaps.c',
  'labels.c',
  'subset.c',
  'values.c',
)
