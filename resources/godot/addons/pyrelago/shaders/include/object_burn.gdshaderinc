// The burn state of the object, plant or marker that a mesh's scene stands for: OBJECT_BURN.
#include "burn_state.gdshaderinc"

group_uniforms set_by_the_level;
#ifndef PYRELAGO_TIME
#define PYRELAGO_TIME
uniform float pyrelago_time_s;
#endif
group_uniforms;
// When it caught and when it was out; how long its fuel lasts, or 0 if it has not caught; and its intensity.
instance uniform vec4 pyrelago_object = vec4(0.0);

BurnState object_burn_state(vec4 fire) {
	if (fire.z <= 0.0) return BurnState(false, 0.0, 0.0, 0.0);
	float used = (min(pyrelago_time_s, fire.y) - fire.x) / fire.z;
	return BurnState(true, max(pyrelago_time_s - fire.x, 0.0), fire.w, clamp(used, 0.0, 1.0));
}

// A macro, since only vertex(), fragment() and light() can read an instance's uniform.
#define OBJECT_BURN object_burn_state(pyrelago_object)
