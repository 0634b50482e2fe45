extends RefCounted
## Godot counts a sound as leaked if the game quits before the mixer has let go of it. This has the quit wait for that.

const LET_GO_MS := 250


## Call it after stopping sounds on leaving the tree. A change of scene is not held up.
static func wait_at_quit(tree: SceneTree) -> void:
	if not tree.root.tree_exiting.is_connected(_wait):
		tree.root.tree_exiting.connect(_wait)


static func _wait() -> void:
	OS.delay_msec(LET_GO_MS)
