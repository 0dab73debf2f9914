# The program looks for the module by its path from the program's own folder, in the build folder
# and once installed, so that an installation can be moved.
module_folder = get_option('libdir') / 'labelprop'
installed = run_command('realpath', '-ms', '--relative-to', get_option('prefix') / get_option('bindir'),
  get_option('prefix') / module_folder, check: true).stdout().strip()
program_libraries += declare_dependency(
  compile_args: '-DLP_MODULE_FOLDERS="@0@","src/cli/mpi"'.format(installed))

mpi = dependency('mpi', language: 'c', required: get_option('mpi'))
if mpi.found()
  shared_module('mpi', 'link.c', name_prefix: 'labelprop-', dependencies: mpi,
    install: true, install_dir: module_folder)
endif
