cmocka = dependency('cmocka')

foreach name : [
  'allocations',
  'graph',
  'kernels',
  'kmeans',
  'logistic',
  'parsers',
  'propagate',
  'report',
  'search',
  'sketch',
  'toolbox',
]
  test(name, executable('test_' + name, 'unit/test_' + name + '.c', dependencies: [internal, cmocka]),
    workdir: meson.current_source_dir(),
    suite: 'unit',
    timeout: 300)
endforeach

executable('recall', 'bench/recall.c', dependencies: internal)

pytest = find_program('pytest-3', 'pytest', required: false)
if pytest.found()
  test('e2e', pytest, args: [meson.current_source_dir() / 'e2e'], env: {'LABELPROP': program.full_path()},
    depends: program, suite: 'e2e', timeout: 1800, verbose: true)
endif
