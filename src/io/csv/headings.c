#include "io/csv/headings.h"

#include "base/ascii.h"
#include "base/files/names.h"
#include "base/number.h"

#include <string.h>

bool lp_names_labels(const lp_read_options *options, const char *name) {
    double number;
    if (options && options->label_column && !lp_parse_digits(options->label_column, &number))
        return lp_strcasecmp(name, options->label_column) == 0;
    return lp_name_fits(name, "label|labels|class|target");
}

/* As PassengerId and customerID do. */
static bool ends_in_id(const char *name) {
    const size_t length = strlen(name);
    const char *end = name + length;
    return length >= 3 && end[-3] >= 'a' && end[-3] <= 'z' && end[-2] == 'I' &&
           (end[-1] | ' ') == 'd';
}

bool lp_names_index(const char *name) {
    return lp_name_fits(name, "index|idx|row|rowid|#|no.|Unnamed: *");
}

bool lp_names_ids(const char *name) {
    return lp_names_index(name) || ends_in_id(name) ||
           lp_name_fits(name,
                        "id|*[ _.-]id|id[ _.-]*|uid|[ug]uid|file|filename|file_name|filepath|path");
}

bool lp_names_things(const char *name) {
    return lp_name_fits(name, "*name|*code|*number|*[ _.-]no|*[ _.-]no.|*[ _.-]nr|key|*[ _.-]key|"
                              "serial|*address");
}

bool lp_names_place(const char *name, size_t place) {
    double number;
    name += strncmp(name, "pixel", 5) == 0 ? 5 : *name == 'x';
    return lp_parse_digits(name, &number) && number == (double)place;
}
