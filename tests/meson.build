cmocka = dependency('cmocka')

foreach path : run_command('sh', '-c', 'ls unit/test_*.c', check: true).stdout().split()
  name = import('fs').stem(path)
  test(name, executable(name, path, dependencies: [internal, cmocka]), suite: 'unit', timeout: 300, env: {'OMP_WAIT_POLICY': 'passive'},
    workdir: meson.current_source_dir())
endforeach

executable('recall', 'bench/recall.c', dependencies: internal)

pytest = find_program('pytest-3', 'pytest', required: false)
if pytest.found()
  test('e2e', pytest, args: [meson.current_source_dir() / 'e2e'], env: {'LABELPROP': program.full_path(), 'OMP_WAIT_POLICY': 'passive'},
    depends: program, suite: 'e2e', timeout: 1800, verbose: true)
endif
