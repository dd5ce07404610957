"""The town, the walkers and the inference about them."""
