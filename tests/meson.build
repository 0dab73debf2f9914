cmocka = dependency('cmocka')

foreach name : [
  'kmeans',
]
  test(name, executable('test_' + name, 'unit/test_' + name + '.c', dependencies: [internal, cmocka]),
    suite: 'unit', timeout: 300)
endforeach
