// Places for the fire's noise on a model. Its texture coordinates are no use for that, since they may all be in one corner of an atlas.

// A point's metres across the side of the model's box that its triangle faces most.
vec2 spot_on_box(vec3 within) {
    vec3 facing = abs(cross(dFdx(within), dFdy(within)));
    return facing.y > 1.4 * max(facing.x, facing.z) ? within.zx : facing.x > facing.z ? within.zy : within.xy;
}
