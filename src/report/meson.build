sources += embed.process(files('page.css'))
