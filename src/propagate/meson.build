sources += files(
  'baselines/laplace.c',
  'baselines/poisson.c',
  'baselines/poisson_mbo.c',
  'baselines/self_training.c',
  'baselines/spreading.c',
  'cluster.c',
  'committee.c',
  'graph.c',
  'propagate.c',
  'scores.c',
)
