import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scenes import patch

import muslin


def test_a_stretched_sheet():
    mesh = patch()
    gauge = muslin.Gauge(mesh, position=(0, 0, 1))
    assert_allclose(gauge.extent().low, (-0.1, -0.1, 1), atol=1e-6)
    gauge.set_positions(1.1 * mesh.positions)
    assert gauge.extent().footprint == pytest.approx(0.22**2, rel=1e-5)
    assert gauge.stretch().mean == pytest.approx(0.1, rel=1e-4)
    assert gauge.find_crossings().shape == (0, 3)
    assert gauge.clearance(muslin.sphere(0.1), (0, 0, 0.3)).gap == pytest.approx(0.2)
    (rim,) = gauge.openings()
    assert rim.perimeter == pytest.approx(0.88, rel=1e-5)
    assert_allclose(abs(mesh.positions[rim.vertices]).max(axis=1), 0.1, atol=1e-6)


def test_an_upright_shirt():
    gauge = muslin.Gauge(muslin.tshirt(cell=0.04))
    assert len(gauge.openings()) == 4
    assert_array_equal(gauge.winding([(0, 0, -0.3), (0, 0.5, -0.3)]), (1, 0))
    assert gauge.opening_gap(0, (1, 0, 0), (0, 1, 0)) == pytest.approx(0.064, abs=0.001)
    assert_array_equal(gauge.cap_crossings(muslin.capsule((0.1, 0, -1), (0.1, 0, -0.3), 0.001)), (1, 0, 0, 0))
    gauge.set_torso(center=(0, 0, -0.45), height=0.3)
    folds = gauge.folds()
    assert folds.vertical_count > 0
    assert folds.broad_vertical < 1e-4  # Front and back start as planes.


def test_the_distance_to_an_outline():
    square = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)])
    assert muslin.outline_distance(square, (0.25, 0.5, 7)) == pytest.approx(-0.25)
