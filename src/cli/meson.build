commands = []
foreach path : run_command('sh', '-c', 'ls commands/*.c', check: true).stdout().split()
  commands += '&cli_' + import('fs').stem(path)
endforeach
program_sources += configure_file(output: 'commands.c', capture: true, command: ['echo',
  '#include "cli/cli.h"\nextern const cli_command ' + ', '.join(commands).replace('&', '') +
  ';\nstatic const cli_command *const commands[] = {' + ', '.join(commands) +
  '};\nconst lp_choices cli_commands = LP_CHOICE_POINTERS("command", commands);'])
subdir('mpi')

program_libraries += cc.find_library('gomp', static: true, required: false) # See threads.c.
