"""A table's measurements."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class PocketShape:
    """One kind of pocket, in metres and radians. The names are the keys of `[table.corner]`."""

    mouth: float
    """Between the points where the noses would meet the jaws, were the corners sharp."""
    jaw_angle: float
    """Between a nose and its jaw, through the cushion."""
    jaw_radius: float
    """Of the curve from a nose into its jaw."""
    shelf: float
    """From the middle of the mouth to the edge of the hole."""
    hole_radius: float


@dataclass(frozen=True, kw_only=True)
class Table:
    """A world's table. What it does not have is None."""

    preset: str | None
    """The regulation table that it is, or was made from."""
    size: tuple[float, float] | None
    """The playing area in metres."""
    depth: float | None
    """The size along z of a box in three dimensions."""
    nose_height: float | None
    """Of the cushions above the cloth, as the first ball meets them."""
    corner: PocketShape | None
    side: PocketShape | None
