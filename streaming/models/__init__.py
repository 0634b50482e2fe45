"""Making imported models ready to draw, on workers: their corners, materials, cut-outs and impostors."""
