cmocka = dependency('cmocka')

no_user_caches = {
  'LABELPROP_CACHE': meson.current_build_dir() / 'cache',
  'HF_HUB_CACHE': meson.current_build_dir() / 'cache',
}

units = run_command('sh', '-c', 'ls unit/test_*.c', check: true).stdout().split()
foreach unit : units
  name = import('fs').stem(unit)
  test(name.substring(5), executable(name, unit, dependencies: [internal, cmocka]),
    workdir: meson.current_source_dir(),
    env: no_user_caches,
    suite: 'unit',
    timeout: 300)
endforeach

executable('baselines', 'bench/baselines.c', dependencies: internal)
executable('recall', 'bench/recall.c', dependencies: internal)

if cc.get_id() == 'clang' # For fuzz/run.
  executable('fuzz-parsers', 'fuzz/fuzz.c', dependencies: internal, link_args: '-fsanitize=fuzzer',
    build_by_default: false)
endif

pytest = find_program('pytest-3', 'pytest', required: false)
if pytest.found()
    workers = run_command(pytest, '-VV', check: false).stdout().contains('xdist') ? ['-n', 'auto'] : []
  test('e2e', pytest, args: ['-rs', workers, meson.current_source_dir() / 'e2e'],
    env: {'LABELPROP': program.full_path()},
    depends: [program, library], suite: 'e2e', timeout: 1800, verbose: true)
endif
