/* The lessons' made-up data. */
#include "base/choices.h"
#include "base/random.h"
#include "dataset/values.h"

#include <gsl/gsl_cdf.h>
#include <labelprop/toolbox.h>
#include <math.h>

typedef struct plan {
    lp_generate_options options; /* With the defaults filled in. */
    size_t classes, inliers;
    lp_random random;
} plan;

/* Writes where member i of `count` of a class lies, before the noise. */
typedef void placer(const plan *p, size_t class_number, size_t i, size_t count, double *point);

static void place_blob(const plan *p, size_t class_number, size_t i, size_t count, double *point) {
    LP_UNUSED(i, count);
    for (size_t k = 0; k < p->options.columns; k++)
        point[k] = p->options.centres[class_number * p->options.columns + k];
}

static void place_moon(const plan *p, size_t class_number, size_t i, size_t count, double *point) {
    LP_UNUSED(p);
    const double angle = M_PI * (double)i / (double)lp_max(count - 1, 1);
    point[0] = class_number ? 1 - cos(angle) : cos(angle);
    point[1] = class_number ? 0.5 - sin(angle) : sin(angle);
}

static void place_circle(const plan *p, size_t class_number, size_t i, size_t count,
                         double *point) {
    const double angle =
        (double)i * (p->options.step > 0 ? p->options.step : 2 * M_PI / (double)count);
    point[0] = p->options.radii[class_number] * cos(angle);
    point[1] = p->options.radii[class_number] * sin(angle);
}

static const struct shape {
    lp_choice choice;
    placer *place;
    double noise;
} shapes[] = {
    {{"blobs"}, place_blob, 1}, {{"moons"}, place_moon, 0}, {{"circles"}, place_circle, 0}};

static const lp_choices shape_choices = LP_CHOICES("shape", shapes);

lp_generate_options lp_generate_options_default(void) {
    return (lp_generate_options){.shape = "blobs", .rows = 300, .columns = 2, .clusters = 3};
}

static lp_status draw_centres(lp_context *ctx, lp_arena *arena, plan *p) {
    double *centres;
    LP_NEW_GRID(ctx, arena, centres, p->classes, p->options.columns);
    for (size_t at = 0; at < p->classes * p->options.columns; at++)
        centres[at] = 20 * lp_random_unit(&p->random) - 10;
    p->options.centres = centres;
    return LP_OK;
}

static lp_status make_plan(lp_context *ctx, lp_arena *arena, const struct shape *shape, plan *p) {
    static const double radii[] = {1, 2, 3};
    lp_generate_options *o = &p->options;
    const bool blobs = shape->place == place_blob, circles = shape->place == place_circle;
    if (!o->radius_count) {
        o->radii = radii;
        o->radius_count = LP_COUNT(radii);
    }
    if (!o->noise_count) {
        o->noise = &shape->noise;
        o->noise_count = 1;
    }
    p->classes = blobs ? o->clusters : circles ? o->radius_count : 2;
    o->columns = blobs ? o->columns : 2;
    if (!p->classes || p->classes > LP_MOST_CLASSES || !(o->outliers >= 0 && o->outliers < 1))
        return LP_FAIL(ctx, LP_BAD_OPTION, "cannot make %zu classes with a share of %g outliers",
                       p->classes, o->outliers);
    if (o->noise_count != 1 && o->noise_count != p->classes)
        return LP_FAIL(ctx, LP_BAD_OPTION, "`noise` has %zu deviations for %zu classes",
                       o->noise_count, p->classes);
    p->inliers = o->rows - (size_t)lround((double)o->rows * o->outliers);
    if (circles && o->step > 0) {
        p->inliers = p->classes * (size_t)fmin(ceil(2 * M_PI / o->step), LP_MOST_ROWS);
        o->rows = (size_t)lround((double)p->inliers / (1 - o->outliers));
    }
    if (!p->inliers || o->rows > LP_MOST_ROWS)
        return LP_FAIL(ctx, LP_BAD_OPTION, "cannot make %zu rows, %zu of them in classes", o->rows,
                       p->inliers);
    return blobs && !o->centres ? draw_centres(ctx, arena, p) : LP_OK;
}

static lp_status add_classes(lp_context *ctx, const struct shape *shape, plan *p,
                             const int32_t *order, const lp_matrix *x, lp_data *data) {
    const lp_generate_options *o = &p->options;
    for (size_t c = 0; c < lp_min(p->classes, p->inliers); c++) {
        const size_t count = p->inliers / p->classes + (c < p->inliers % p->classes);
        char name[32];
        int32_t label;
        snprintf(name, sizeof name, "%zu", c);
        LP_TRY(lp_classes_add(ctx, &data->arena, &data->classes, name, &label));
        for (size_t i = 0; i < count; i++, order++) {
            double *point = lp_row(x, (size_t)*order);
            shape->place(p, c, i, count, point);
            for (size_t k = 0; k < x->columns; k++)
                point[k] += o->noise[c % o->noise_count] *
                            gsl_cdf_ugaussian_Pinv(fmax(lp_random_unit(&p->random), 0x1p-54));
            data->labels[*order] = label;
        }
    }
    return LP_OK;
}

/* Uniform in the box that holds the other rows. */
static void add_outliers(plan *p, const int32_t *order, const lp_matrix *x, int32_t *labels) {
    for (size_t k = 0; k < x->columns; k++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < x->rows; i++) {
            double *value = (double *)lp_row(x, (size_t)order[i]) + k;
            if (i < p->inliers) {
                low = fmin(low, *value);
                high = fmax(high, *value);
            } else {
                *value = low + lp_random_unit(&p->random) * (high - low);
                labels[order[i]] = LP_NO_CLASS;
            }
        }
    }
}

lp_status lp_generate(lp_context *ctx, const lp_generate_options *options, lp_data **data) {
    LP_TRY(lp_context_check(ctx));
    const struct shape *shape;
    LP_CHOOSE(ctx, &shape_choices, options->shape, shape);
    LP_SCRATCH(scratch);
    plan p = {.options = *options, .random = lp_random_seeded(ctx->seed)};
    LP_AUTO(lp_data_release) lp_data *made = NULL;
    lp_matrix x;
    int32_t *order;
    LP_TRY(make_plan(ctx, &scratch, shape, &p));
    LP_TRY(lp_data_new(ctx, options->shape, &made));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_DOUBLE, p.options.rows, p.options.columns, &x));
    LP_TRY(lp_random_order(ctx, &scratch, &p.random, x.rows, &order));
    LP_NEW(ctx, &made->arena, made->labels, x.rows);
    LP_TRY(add_classes(ctx, shape, &p, order, &x, made));
    if (p.inliers < x.rows)
        add_outliers(&p, order, &x, made->labels);
    LP_TRY(lp_data_set_values(ctx, made, &x));
    *data = LP_TAKE(made);
    return LP_OK;
}
