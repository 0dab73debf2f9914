sources += files(
  'answers.c',
  'answers_file.c',
  'builtin.c',
  'classes.c',
  'csv.c',
  'data.c',
  'folder.c',
  'idx.c',
  'input.c',
  'read.c',
  'store.c',
  'store_file.c',
  'table.c',
  'values.c',
)
sources += embed.process(files('../../datasets/digits.csv', '../../datasets/iris.csv'))
