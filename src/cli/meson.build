program_sources += files(
  'arguments.c',
  'commands.c',
  'help.c',
  'inputs.c',
  'job.c',
  'main.c',
  'predict.c',
  'run.c',
  'select.c',
  'terminal.c',
  'tutorial.c',
)
