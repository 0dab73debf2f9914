sources += files(
  'blend.c',
  'chance.c',
  'forest.c',
  'kernel.c',
  'learn.c',
  'linear.c',
  'ridge.c',
  'tree.c',
)
