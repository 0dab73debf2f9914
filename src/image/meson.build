sources += files(
  'decoders/encoded.c',
  'decoders/jpeg.c',
  'decoders/netpbm.c',
  'decoders/png.c',
  'decoders/stb.c',
  'decoders/tiff.c',
  'decoders/webp.c',
  'develop.c',
  'framing.c',
  'image.c',
  'placing.c',
  'profile.c',
  'range.c',
  'resample.c',
  'subject.c',
)

# Only their headers: base/dynamic.h loads these libraries on first use. But a wheel links them,
# so that auditwheel finds them and takes them along.
foreach name, version : {'libtiff-4': '>=4.5', 'libwebpdemux': '>=1', 'stb': '>=0', 'lcms2': '>=2'}
  found = dependency(name, version: version)
  libraries += get_option('wheel') ? found : found.partial_dependency(compile_args: true)
endforeach
