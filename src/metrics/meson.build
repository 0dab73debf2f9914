sources += files(
  'agreement.c',
  'confusion.c',
  'matching.c',
  'separation.c',
  'silhouette.c',
  'tally.c',
)
