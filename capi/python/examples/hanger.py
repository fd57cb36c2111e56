"""Hangs a T-shirt on a hanger, and weighs it."""

import muslin

world = muslin.World()
shirt = world.add_cloth(muslin.tshirt(cell=0.03), "cotton_jersey")
hanger = world.add_body(muslin.hanger(), friction=0.3)
for _ in range(3):
    world.step(0.5)

print(f"The hanger carries {-hanger.wrench[2]:.2f} N of a shirt of {shirt.info.mass * 9.81:.2f} N.")
print(f"The hem is {-shirt.positions[:, 2].min():.2f} m below the hook's foot.")
