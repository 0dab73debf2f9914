#include "io/csv/dates.h"

#include "base/ascii.h"

#include <locale.h>
#include <string.h>
#include <time.h>

enum { DAY = 24 * 60 * 60, HOUR = 60 * 60, LONGEST_DATE = 48 };

static const struct format {
    const char *text;
    lp_style only; /* LP_DECIMAL where the format suits either order. */
} formats[] = {
    {"%Y-%m-%d"},
    {"%Y/%m/%d"},
    {"%Y.%m.%d"},
    {"%d.%m.%Y"},
    {"%m/%d/%Y", LP_DATE},
    {"%d/%m/%Y", LP_DAY_FIRST},
    {"%m-%d-%Y", LP_DATE},
    {"%d-%m-%Y", LP_DAY_FIRST},
    {"%m/%d/%y", LP_DATE},
    {"%d/%m/%y", LP_DAY_FIRST},
    {"%d %b %Y"},
    {"%d-%b-%Y"},
    {"%d-%b-%y"},
    {"%b %d, %Y"},
    {"%b %d %Y"},
    {"%a, %d %b %Y"},
    {"%Y-%m"},
};

/* Whether all of the text is a time, perhaps with a fraction and a zone. */
static bool parse_time(const char *text, locale_t plain, double *seconds) {
    struct tm time = {0}, zone = {0};
    const char *next = strptime_l(text, "%H:%M", &time, plain);
    if (next && *next == ':')
        next = strptime_l(next, ":%S", &time, plain);
    if (!next)
        return false;
    *seconds = 0;
    if (*next == '.' || *next == ',')
        for (double part = 0.1; *++next >= '0' && *next <= '9'; part /= 10)
            *seconds += part * (*next - '0');
    next += strspn(next, " ");
    const bool morning = lp_strcasecmp(next, "AM") == 0, afternoon = lp_strcasecmp(next, "PM") == 0;
    if (morning || afternoon)
        time.tm_hour = time.tm_hour % 12 + 12 * afternoon;
    else if (*next && lp_strcasecmp(next, "UTC") != 0 && lp_strcasecmp(next, "GMT") != 0 &&
             (!(next = strptime_l(next, "%z", &zone, plain)) || *next))
        return false;
    *seconds += (double)(HOUR * time.tm_hour + 60 * time.tm_min + time.tm_sec - zone.tm_gmtoff);
    return true;
}

static bool parse_day(const char *cell, lp_style style, locale_t plain, double *days) {
    for (const struct format *f = formats; f < formats + LP_COUNT(formats); f++) {
        struct tm date = {.tm_mday = 1};
        const char *rest =
            !f->only || f->only == style ? strptime_l(cell, f->text, &date, plain) : NULL;
        double seconds = 0;
        /* Years far from ours are more likely the parts of a code. */
        if (!rest || date.tm_year < 1600 - 1900 || date.tm_year > 2200 - 1900 ||
            (*rest && !(strchr("T ,", *rest) && parse_time(rest + 1, plain, &seconds))))
            continue;
        *days = ((double)timegm(&date) + seconds) / DAY;
        return true;
    }
    return false;
}

bool lp_parse_date(const char *cell, lp_style style, double *value) {
    if (strlen(cell) > LONGEST_DATE || !strpbrk(cell, "0123456789"))
        return false;
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    const bool parsed =
        style == LP_TIME ? parse_time(cell, plain, value) : parse_day(cell, style, plain, value);
    freelocale(plain);
    if (parsed && style == LP_TIME)
        *value /= HOUR;
    return parsed;
}
