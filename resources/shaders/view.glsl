// The camera.
uniform mat4 u_projection;
uniform vec3 u_eye;

vec4 project(vec3 place) { return u_projection * vec4(place - u_eye, 1.0); }
