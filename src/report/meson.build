sources += files(
  'json.c',
  'labels.c',
  'picture.c',
  'result.c',
  'sheet.c',
)
