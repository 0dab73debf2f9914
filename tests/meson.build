cmocka = dependency('cmocka')

units = run_command('sh', '-c', 'ls unit/test_*.c', check: true).stdout().split()
foreach unit : units
  name = import('fs').stem(unit)
  test(name.substring(5), executable(name, unit, dependencies: [internal, cmocka]),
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
