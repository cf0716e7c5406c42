/* Turning points clockwise on the screen, as Tiled turns objects. */
#ifndef PF_FORMATS_TILED_ROTATION_H
#define PF_FORMATS_TILED_ROTATION_H

#include <math.h>

#include "pathfind_level.h"

#define PF_PI 3.14159265358979323846

typedef struct {
    double cosine, sine;
} pf_rotation;

static inline pf_rotation pf_rotation_by(double degrees) {
    const double radians = fmod(degrees, 360) * PF_PI / 180;
    return (pf_rotation){cos(radians), sin(radians)};
}

static inline pf_point pf_rotated(pf_point point, pf_rotation rotation) {
    return (pf_point){point.x * rotation.cosine - point.y * rotation.sine,
                      point.x * rotation.sine + point.y * rotation.cosine};
}

#endif
