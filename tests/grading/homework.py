"""Making folders of homework."""


def agent(body="return hints[-1]", name="Agent"):
    """One for doors, with `body` on line 3."""
    return f"class {name}:\n    def choose(self, hints, rng):\n        {body}\n"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder
