#include "encoder/published.h"

#include "base/files/paths.h"

#include <string.h>

const lp_published lp_published_encoders[] = {
    [LP_PICTURES] =
        {.nickname = "pictures",
         .name = "facebook/dinov2-small",
         .revision = "ed25f3a31f01632728cabb09d1542f84ab7b0056",
         .licence = "Apache-2.0",
         .megabytes = 88,
         .weights_sum = 0x4a6b7c7cdf7e45fa,
         .sha256 = {[LP_CONFIG_FILE] =
                        "1809f83e3bdb1609a501a610ad4a742f4fd8ae44d72ca4aa0df52d1f2ac8628d",
                    [LP_PREPROCESSOR_FILE] =
                        "14e780d86fa1861f8751f868d7f45425b5feb55c38ca26f152ca5097ab30f828",
                    [LP_WEIGHTS_FILE] =
                        "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"}},
    [LP_SENTENCES] = {
        .nickname = "text",
        .name = "sentence-transformers/all-MiniLM-L6-v2",
        .revision = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        .licence = "Apache-2.0",
        .megabytes = 91,
        .weights_sum = 0x34cb29e344fee166,
        .sha256 = {
            [LP_CONFIG_FILE] = "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
            [LP_TOKENIZER_FILE] =
                "acb92769e8195aabd29b7b2137a9e6d6e25c476a4f15aa4355c233426c61576b",
            [LP_SENTENCE_FILE] = "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7",
            [LP_POOLING_FILE] = "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23",
            [LP_VOCABULARY_FILE] =
                "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
            [LP_WEIGHTS_FILE] =
                "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"}}};

const lp_published *lp_published_called(const char *name) {
    for (size_t i = 0; i < LP_COUNT(lp_published_encoders); i++) {
        const lp_published *p = &lp_published_encoders[i];
        if (strcmp(name, p->nickname) == 0 || strcmp(name, p->name) == 0 ||
            strcmp(name, lp_base_name(p->name)) == 0)
            return p;
    }
    return NULL;
}
