#include "image/decoders/decoders.h"

#include "base/dynamic.h"

#include <webp/demux.h>

// clang-format off
#define FUNCTIONS(X)                                                                               \
    X(WebPDemuxInternal) X(WebPDemuxDelete) X(WebPDemuxGetI) X(WebPDemuxGetChunk)                  \
    X(WebPDemuxGetFrame) X(WebPDecodeRGBInto) X(WebPDecodeRGBAInto)
// clang-format on
LP_DYNAMIC(libwebp, "libwebpdemux.so.2", FUNCTIONS)

/* An animation's first frame may cover only part of the canvas; the rest is transparent. */
static lp_status read_frame(lp_context *ctx, lp_arena *arena, const lp_encoded *file,
                            const libwebp *webp, const WebPIterator *frame, lp_raster *raster) {
    raster->colours = 3;
    raster->alpha = frame->has_alpha || (size_t)frame->width < raster->width ||
                    (size_t)frame->height < raster->height;
    LP_TRY(lp_raster_allocate(ctx, arena, raster));
    const size_t channels = lp_raster_channels(raster), scanline = raster->width * channels;
    const size_t first = (size_t)frame->y_offset * scanline + (size_t)frame->x_offset * channels;
    if (!(raster->alpha ? webp->WebPDecodeRGBAInto : webp->WebPDecodeRGBInto)(
            frame->fragment.bytes, frame->fragment.size, (uint8_t *)raster->samples + first,
            raster->height * scanline - first, (int)scanline))
        return LP_DAMAGED(ctx, file, "bad pixels");
    return LP_OK;
}

static lp_status read_chunks(lp_context *ctx, lp_arena *arena, const lp_encoded *file,
                             const libwebp *webp, const WebPDemuxer *chunks, lp_raster *raster) {
    LP_TRY(lp_raster_set_size(ctx, file, webp->WebPDemuxGetI(chunks, WEBP_FF_CANVAS_HEIGHT),
                              webp->WebPDemuxGetI(chunks, WEBP_FF_CANVAS_WIDTH), raster));
    WebPChunkIterator found;
    if (webp->WebPDemuxGetChunk(chunks, "EXIF", 1, &found))
        raster->orientation = lp_exif_orientation(found.chunk.bytes, found.chunk.size);
    if (file->header_only)
        return LP_OK;
    if (webp->WebPDemuxGetChunk(chunks, "ICCP", 1, &found))
        LP_TRY(lp_raster_set_profile(ctx, arena, found.chunk.bytes, found.chunk.size, raster));
    WebPIterator frame;
    if (!webp->WebPDemuxGetFrame(chunks, 1, &frame))
        return LP_DAMAGED(ctx, file, "no frame");
    raster->more_pages = frame.num_frames > 1;
    return read_frame(ctx, arena, file, webp, &frame, raster);
}

lp_status lp_decode_webp(lp_context *ctx, lp_arena *arena, const lp_encoded *file,
                         lp_raster *raster) {
    libwebp webp;
    LP_TRY(load_libwebp(ctx, &webp));
    const WebPData bytes = {file->bytes, file->size};
    WebPDemuxer *chunks = webp.WebPDemuxInternal(&bytes, false, NULL, WEBP_DEMUX_ABI_VERSION);
    if (!chunks)
        return LP_DAMAGED(ctx, file, "bad chunks");
    const lp_status status = read_chunks(ctx, arena, file, &webp, chunks, raster);
    webp.WebPDemuxDelete(chunks);
    return status;
}
