sources += files(
  'components.c',
  'describer.c',
  'distances.c',
  'features.c',
  'image.c',
  'pca.c',
  'raw.c',
  'standard.c',
  'table.c',
)
