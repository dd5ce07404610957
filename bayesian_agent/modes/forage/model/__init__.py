"""The world, the foragers and what they believe."""
