sources += files(
  'cluster.c',
  'committee.c',
  'graph.c',
  'laplace.c',
  'poisson.c',
  'propagate.c',
  'scores.c',
  'spreading.c',
)
