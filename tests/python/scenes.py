"""Small worlds that several test files use."""

import muslin

G = 9.81


def patch():
    return muslin.sheet(width=0.2, length=0.2, cell=0.05)


def draped(backend="cpu", **options):
    """A patch just above a ball."""
    world = muslin.World(backend=backend, **options)
    cloth = world.add_cloth(patch(), position=(0, 0, 0.101))
    return world, cloth, world.add_body(muslin.sphere(0.1), friction=1)
