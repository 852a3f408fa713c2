#include "lib/report/counterparts.h"

#include <math.h>
#include <string.h>

const char *tc_json_base_name(const json_t *object)
{
    const char *file = tc_json_string(object, "file"), *slash = file ? strrchr(file, '/') : NULL;
    return slash ? slash + 1 : file ? file : "";
}

/* A site with no name is called by its file and line, of which only the file lasts. */
static const char *lasting_name(const json_t *site)
{
    const char *name = tc_json_string(site, "name"), *file = tc_json_base_name(site);
    return !name || (g_str_has_prefix(name, file) && name[strlen(file)] == ':') ? "" : name;
}

static gboolean agree(const json_t *first, const json_t *second, const char *member)
{
    return tc_json_is(first, member, tc_json_string(second, member));
}

double tc_site_distance(const json_t *first, const json_t *second)
{
    if (strcmp(lasting_name(first), lasting_name(second)) != 0)
        return INFINITY;
    gboolean is_other_file = strcmp(tc_json_base_name(first), tc_json_base_name(second)) != 0;
    if (is_other_file && !lasting_name(first)[0])
        return INFINITY;
    /* Each of these counts for more than any number of lines. */
    guint differences =
        is_other_file + !agree(first, second, "file") + !agree(first, second, "name");
    return fabs(tc_json_real(first, "line") - tc_json_real(second, "line")) +
           (double)differences * G_MAXUINT;
}

gssize tc_nearest_site(const json_t *sites, const json_t *site)
{
    gssize best = -1;
    double least = INFINITY;
    for (gsize i = 0; i < json_array_size(sites); i++) {
        double distance = tc_site_distance(site, json_array_get(sites, i));
        if (distance < least) {
            least = distance;
            best = (gssize)i;
        }
    }
    return best;
}

const json_t *tc_same_site(const json_t *sites, const json_t *site)
{
    const json_t *nearest = json_array_get(sites, (gsize)tc_nearest_site(sites, site));
    return nearest && tc_site_distance(nearest, site) < G_MAXUINT ? nearest : NULL;
}
