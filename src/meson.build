# Each layer adds to these lists.
sources = []
program_sources = []
program_libraries = []

# Compiles a file in as a string.
embed = generator(find_program('base/embed.py'),
  output: '@PLAINNAME@.c',
  arguments: ['@INPUT@', '@OUTPUT@'])

# A layer uses only those before it.
foreach layer : [
  'base', 'kernels', 'image', 'dataset', 'io', 'neighbours', 'kmeans', 'graph', 'encoder',
  'features', 'learn', 'classify', 'propagate', 'metrics', 'answers', 'model', 'select',
  'session', 'toolbox', 'experiment', 'render', 'report', 'web', 'cli',
]
  subdir(layer)
  if layer == 'web'
    page = declare_dependency(sources: program_sources, dependencies: program_libraries)
  endif
endforeach

# The program and the tests reach every layer; the shared library exports only the public header.
layers = static_library('layers', sources,
  include_directories: includes,
  c_args: get_option('wheel') ? '-DLP_LINKED' : [],
  dependencies: libraries,
  link_whole: kernel_sets,
  gnu_symbol_visibility: 'hidden')
internal = declare_dependency(link_with: layers, include_directories: includes, dependencies: libraries)
