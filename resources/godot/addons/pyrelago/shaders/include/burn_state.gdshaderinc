// What the fire has done to a place or to an object. All are 0 or false until the fire comes.
struct BurnState {
	bool is_reached;
	float since_s;  // how long ago the fire came
	float burning;  // from 0 to 1, while there are flames
	float charred;  // from 0 to 1, as the fuel is used; it stays
};

// Of ground that burns for `burn_s`. `cover` is the share of the samples round it that the fire ever reaches.
BurnState ground_burn_state(float since_s, float cover, float burn_s) {
	float share = smoothstep(0.35, 0.6, cover) * step(0.0, since_s);
	float used = clamp(since_s / max(burn_s, 1e-3), 0.0, 1.0);
	float flames = clamp(min(since_s / min(0.6, 0.12 * burn_s + 1e-3), (1.0 - used) / 0.88), 0.0, 1.0);
	return BurnState(share > 0.0, share > 0.0 ? since_s : 0.0, share * flames, share * used);
}
