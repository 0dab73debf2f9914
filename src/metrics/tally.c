#include "metrics/tally.h"

#include <gsl/gsl_cdf.h>

lp_interval lp_tally_interval(lp_tally tally) {
    if (!tally.count)
        return (lp_interval){NAN, NAN};
    const double z = gsl_cdf_ugaussian_Pinv(0.975), n = (double)tally.count;
    const double p = lp_tally_accuracy(tally), middle = p + z * z / (2 * n);
    const double half = z * sqrt(p * (1 - p) / n + z * z / (4 * n * n)), scale = 1 + z * z / n;
    return (lp_interval){fmax(0, (middle - half) / scale), fmin(1, (middle + half) / scale)};
}
