sources += files(
  'components.c',
  'distances.c',
  'features.c',
  'image/describer.c',
  'image/image.c',
  'join.c',
  'pca.c',
  'raw.c',
  'table/encoding.c',
  'table/robust.c',
  'table/standard.c',
  'table/table.c',
)
