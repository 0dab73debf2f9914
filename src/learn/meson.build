sources += files(
  'blend.c',
  'forest.c',
  'kernel.c',
  'learn.c',
  'linear.c',
  'ridge.c',
  'tree.c',
)
