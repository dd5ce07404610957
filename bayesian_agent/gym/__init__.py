"""The worlds as Gymnasium environments. Importing this registers them."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'bayesian_agent.gym needs Gymnasium, which the extra "gym" brings. In a clone, run '
        '`uv sync --extra gym` or `pip install ".[gym]"`; elsewhere, `pip install gymnasium`.',
        name=error.name,
    ) from error

gymnasium.register("bayesian_agent/Forage-v0", f"{__name__}.forage:ForageEnv")
gymnasium.register("bayesian_agent/Doors-v0", f"{__name__}.doors:DoorsEnv")
