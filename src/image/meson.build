sources += files(
  'image.c',
  'jpeg.c',
  'png.c',
  'resample.c',
)
