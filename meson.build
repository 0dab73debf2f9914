project('labelprop', 'c',
  version: '0.2.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE', '-DLP_VERSION="@0@"'.format(meson.project_version()),
  '-fno-math-errno', '-fno-trapping-math', '-fsigned-char',
  '-Wshadow', '-Wconversion', '-Wstrict-prototypes', '-Wformat=2', '-Wvla',
  '-Wno-missing-field-initializers',
  language: 'c')

# GCC's pragmas run on src/base/openmp.c, whose sleeping threads must not be unloaded.
own_threads = cc.get_id() == 'gcc'
if own_threads
  openmp = declare_dependency(compile_args: '-fopenmp', link_args: '-Wl,-z,nodelete')
else
  openmp = dependency('openmp')
endif

libraries = [
  dependency('openblas'), # Before GSL, whose own BLAS is ten times slower.
  dependency('gsl'),
  openmp,
  dependency('threads'),
  dependency('zlib'),
  dependency('jansson'),
  dependency('libpng'),
  dependency('libjpeg'),
  dependency('libzip'),
  dependency('libxxhash'),
  cc.find_library('csv', has_headers: 'csv.h'),
  cc.find_library('unistring', has_headers: 'unicase.h'),
  cc.find_library('dl'),
  cc.find_library('m'),
]
includes = include_directories('include', 'src')

subdir('src')

program = executable('labelprop', program_sources,
  dependencies: [internal, program_libraries],
  install: true)

if get_option('wheel')
  subdir('python')
  subdir_done()
endif

library = shared_library('labelprop',
  link_whole: layers,
  dependencies: libraries,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'src/exports.map',
  version: '2.0.0', # Of the ABI, which changes whenever a public struct grows.
  install: true)
install_subdir('include/labelprop', install_dir: get_option('includedir'))
import('pkgconfig').generate(name: 'labelprop',
  description: 'Label a whole data set from a few answers',
  libraries: ['-L${libdir}', '-llabelprop'],
  install_dir: get_option('libdir') / 'pkgconfig')

custom_target(output: 'labelprop.1', command: [program, 'manual'], capture: true,
  install: true, install_dir: get_option('mandir') / 'man1')
custom_target(output: 'labelprop.bash', command: [program, 'completion'], capture: true,
  install: true, install_dir: get_option('datadir') / 'bash-completion/completions')

executable('example', 'examples/label.c', include_directories: 'include', link_with: library)
if get_option('tests')
  subdir('tests')
endif
