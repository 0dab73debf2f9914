sources += files(
  'fit.c',
  'model.c',
  'options.c',
  'prepared.c',
  'run.c',
  'select.c',
  'select_kmeans.c',
  'select_random.c',
  'tutorial.c',
)
