program_sources += files(
  'keys.c',
  'questions.c',
  'results.c',
  'routes.c',
  'rows.c',
  'server.c',
)

program_libraries += dependency('libmicrohttpd', version: '>=0.9.74')
program_sources += embed.process(
  files('page/label.html', 'page/label.css', 'page/store.js', 'page/rows.js', 'page/map.js',
        'page/views.js', 'page/label.js'))
