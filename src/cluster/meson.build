sources += files(
  'assignment.c',
  'kmeans.c',
  'lloyd.c',
  'plusplus.c',
)
