// Short ways to read a field of a JSON object. A missing one reads as 0 or "".
#ifndef KF_JSON_H
#define KF_JSON_H

#include <jansson.h>

static inline double kf_number_at(const json_t *object, const char *name) {
    return json_number_value(json_object_get(object, name));
}

static inline const char *kf_string_at(const json_t *object, const char *name) {
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}

#endif
