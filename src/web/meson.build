program_sources += files(
  'browse.c',
  'keys.c',
  'notebook.c',
  'questions.c',
  'results.c',
  'routes.c',
  'rows.c',
  'server.c',
  'state.c',
)

program_libraries += dependency('libmicrohttpd', version: '>=0.9.74')
program_sources += embed.process(files(
  'page/actions.js',
  'page/ask.js',
  'page/check.js',
  'page/classes.js',
  'page/doubts.js',
  'page/elements.js',
  'page/label.css',
  'page/label.html',
  'page/label.js',
  'page/map.js',
  'page/questions.js',
  'page/result.js',
  'page/rows.js',
  'page/store.js',
  'page/tiles.js',
  'page/views.js',
))
