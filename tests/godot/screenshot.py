"""The body of a script that draws one picture of the exported game, for the manual."""

SCREENSHOT_SCRIPT = """
    root.size = Vector2i(given.size[0], given.size[1])
    RenderingServer.render_loop_enabled = false
    var game = load("res://game/game.tscn").instantiate()
    root.add_child(game)
    game.get_node("Guards").free()
    game.get_node("Player").free()
    game.get_node("Sight").free()
    game.get_node("Words").hide()
    game.set_process(false)
    game.get_node("Sky").set_hour(given.hour)
    level = game.get_node("Level")
    level.auto_advance = false
    level.play_scenario(given.name)
    level.advance(given.time_s)
    var camera = await camera_at(Vector3(given.eye[0], given.eye[1], given.eye[2]))
    camera.rotation_degrees = Vector3(-given.pitch, -given.bearing, 0)
    camera.fov = 45
    level.smoke_at(camera.position)
    await create_timer(2.0).timeout
    RenderingServer.render_loop_enabled = true
    await frames(4)
    root.get_texture().get_image().save_png(given.picture)
"""
