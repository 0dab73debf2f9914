sources += files(
  'classify.c',
  'lbfgs.c',
  'linear.c',
  'logistic.c',
  'loss.c',
  'newton.c',
  'whitening.c',
)
