sources += files(
  'costs.c',
  'gains.c',
  'grid.c',
  'run.c',
  'simulate.c',
  'sweep.c',
  'trial_log.c',
  'trials.c',
  'tutorial.c',
)
