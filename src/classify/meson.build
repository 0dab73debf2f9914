sources += files(
  'classify.c',
  'landmarks.c',
  'lbfgs.c',
  'likeliest.c',
  'linear.c',
  'logistic.c',
  'loss.c',
  'mixture.c',
  'newton.c',
  'temper.c',
  'vote.c',
  'whitening.c',
)
