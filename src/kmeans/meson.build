sources += files(
  'assignment.c',
  'centres.c',
  'kmeans.c',
  'lloyd.c',
  'means.c',
  'plusplus.c',
  'sketch.c',
  'starts.c',
)
