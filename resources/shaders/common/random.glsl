// Hashes a key to four pseudo-random numbers from 0 to 1. It uses no sine, which differs among GPUs.
vec4 random4(vec3 key) {
    vec4 mixed = fract(key.x * vec4(0.3183, 0.7071, 0.5773, 0.4142) + key.y * vec4(0.7548, 0.2360, 0.4656, 0.8191) + key.z * vec4(0.5698, 0.6710, 0.1415, 0.3027));
    mixed = fract(mixed * (17.0 + 23.0 * mixed.yzwx) + 0.37);
    return fract(mixed * (29.0 + 13.0 * mixed.zwxy) + mixed.wxyz);
}
