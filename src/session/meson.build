sources += files(
  'changes.c',
  'classes.c',
  'follow.c',
  'frames.c',
  'listing.c',
  'options.c',
  'session.c',
  'stages.c',
  'work.c',
)
