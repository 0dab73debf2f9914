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

# Only their headers: these libraries are loaded on first use, by base/dynamic.h.
foreach name, version : {'libtiff-4': '>=4.5', 'libwebpdemux': '>=1', 'stb': '>=0', 'lcms2': '>=2'}
  libraries += dependency(name, version: version).partial_dependency(compile_args: true)
endforeach
