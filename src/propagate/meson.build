sources += files(
  'cluster.c',
  'graph.c',
  'laplace.c',
  'poisson.c',
  'propagate.c',
  'scores.c',
  'spreading.c',
)
