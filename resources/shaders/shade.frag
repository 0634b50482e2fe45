// How much of the sun a plant hides.
uniform sampler2D u_impostor_colours;
varying vec2 v_uv;

void main() { gl_FragColor = vec4(texture2D(u_impostor_colours, v_uv).a); }
