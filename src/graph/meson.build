sources += files(
  'centres.c',
  'edges.c',
  'graph.c',
  'lists.c',
  'thin.c',
  'walk.c',
)
