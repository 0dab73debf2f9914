/* Downloads that resume, and that get their name only once their sum is right. */
#pragma once

#include "base/memory.h"

typedef struct cli_download {
    const char *source; /* An http or https address, or else a file's path. */
    const char *path;
    const char *sha256; /* Of the content once it is unpacked, since mirrors gzip anew. */
} cli_download;

/* False too for a file that cannot be read. */
bool cli_has_sum(const char *path, const char *sha256);
/* Does nothing if the file is there with that sum. */
lp_status cli_download_file(lp_context *ctx, const cli_download *download);
