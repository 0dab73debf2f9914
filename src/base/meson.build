sources += files(
  'archive.c',
  'blas.c',
  'choices.c',
  'context.c',
  'dictionary.c',
  'dynamic.c',
  'groups.c',
  'input.c',
  'lock.c',
  'machine.c',
  'lookup.c',
  'matrix.c',
  'memory.c',
  'names.c',
  'number.c',
  'output.c',
  'paths.c',
  'random.c',
  'settings.c',
  'store.c',
  'store_file.c',
  'texts.c',
  'variants.c',
)

if own_threads
  sources += files('openmp.c')
endif
