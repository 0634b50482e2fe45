"""What imported props, buildings and plants share: their triangles and textures on the GPU, and their draw lists."""
