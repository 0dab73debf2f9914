# A wheel carries its own copy of the library, and the header from which cffi declares it.
python = import('python').find_installation(pure: false)

python.install_sources('labelprop/__init__.py', 'labelprop/_estimator.py', 'labelprop/_library.py',
  'labelprop/py.typed', '../include/labelprop/labelprop.h',
  subdir: 'labelprop')

shared_module('labelprop',
  link_whole: layers,
  dependencies: libraries,
  install: true,
  install_dir: python.get_install_dir() / 'labelprop')
