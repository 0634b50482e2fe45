// The colour of selected objects.
const vec3 SELECTED = vec3(0.35, 0.8, 1.0);
