sources += files(
  'algebra.c',
  'pick.c',
  'product.c',
  'rows.c',
  'subspace.c',
)

instruction_sets = {'plain': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'avx2': ['-mavx2', '-mfma'],
    'avx2-vnni': ['-mavx2', '-mfma', '-DLP_VNNI'],
    'avx512': ['-mavx512f', '-mavx512bw', '-mavx512vnni', '-mfma'],
  }
endif

kernel_sets = []
foreach name, flags : instruction_sets
  kernel_sets += static_library(name, name.split('-')[0] + '.c',
    c_args: flags + ['-ffp-contract=fast', '-fopenmp-simd'],
    include_directories: includes,
    gnu_symbol_visibility: 'hidden')
endforeach
