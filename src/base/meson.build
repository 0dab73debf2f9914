sources += files(
  'blas.c',
  'choices.c',
  'context.c',
  'dictionary.c',
  'dynamic.c',
  'files/archive.c',
  'files/input.c',
  'files/lock.c',
  'files/names.c',
  'files/output.c',
  'files/paths.c',
  'groups.c',
  'lookup.c',
  'machine.c',
  'matrix.c',
  'memory.c',
  'number.c',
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
