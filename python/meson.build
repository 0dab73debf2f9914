# A wheel carries its own copy of the library, with the labelling page, and the headers from which
# cffi declares it.
python = import('python').find_installation(pure: false)

python.install_sources(
  'labelprop/__init__.py',
  'labelprop/_data.py',
  'labelprop/_estimator.py',
  'labelprop/_frames.py',
  'labelprop/_library.py',
  'labelprop/_model.py',
  'labelprop/_notebook.py',
  'labelprop/_session.py',
  'labelprop/_sweep.py',
  'labelprop/_toolbox.py',
  'labelprop/py.typed',
  '../include/labelprop/frame.h',
  '../include/labelprop/labelprop.h',
  '../include/labelprop/sweep.h',
  '../include/labelprop/toolbox.h',
  '../src/web/notebook.h',
  subdir: 'labelprop')

shared_module('labelprop',
  link_whole: layers,
  include_directories: includes,
  dependencies: [libraries, page],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: python.get_install_dir() / 'labelprop')
