// What the passes of one step of the fluid share.
uniform vec4 u_step;  // how far the domain has moved since the last, as a share of it; the step's length; the clock
uniform sampler2D u_noise;

// Where the fluid that is now at `uv` was in the last step's textures.
vec2 backtrace(vec2 uv, vec2 velocity) { return uv + u_step.xy - velocity * u_step.z / u_fluid.z; }
