/* libFuzzer's entry points; FUZZ_TARGET names the parser. tests/fuzz/run builds and runs this. */
#include "targets.h"

static fuzz_target *target;
static lp_context ctx;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    LP_UNUSED(argc, argv);
    const char *name = getenv("FUZZ_TARGET");
    for (size_t i = 0; name && i < LP_COUNT(fuzz_targets); i++)
        if (strcmp(name, fuzz_targets[i].name) == 0)
            target = fuzz_targets[i].run;
    require(target, "FUZZ_TARGET names a target");
    ctx = lp_context_default();
    ctx.threads = 1;
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    *ctx.message = '\0';
    require(target(&ctx, bytes, size) == LP_OK || *ctx.message, "a failure has a message");
    return 0;
}
