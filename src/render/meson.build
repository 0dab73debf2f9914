sources += files(
  'axis.c',
  'caption.c',
  'dendrogram.c',
  'marks.c',
  'markup.c',
  'page.c',
  'palette.c',
  'picture.c',
  'plot.c',
  'sheet.c',
  'table.c',
)

sources += embed.process(files('page.css'))
