sources += files(
  'calibrate.c',
  'fit.c',
  'members.c',
  'model.c',
  'prepared.c',
  'smooth.c',
  'train.c',
  'workspace.c',
)
