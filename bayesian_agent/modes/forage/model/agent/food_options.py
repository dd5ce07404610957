"""The randomness that a selector scores with. A body's foods of one kind share a source."""

from bayesian_agent.draws import FEW_SOURCES, Draws
from bayesian_agent.modes.forage.model.step import Menu, Offer


class FoodDraws:
    def __init__(self, bodies: Draws, kinds: int) -> None:
        self._bodies = bodies
        self._table = bodies.each(kinds).ahead()  # (kinds, bodies), flat

    def of(self, offer: Offer) -> Draws:
        """A source for each entry."""
        tick = offer.status.tick
        if isinstance(offer, Menu):
            return self._table.at(tick)
        if len(self._table) <= FEW_SOURCES:
            return self._table.at(tick)[offer.kind * len(self._bodies) + offer.body]
        # Splitting again is quicker than looking in a table that overflows the cache.
        return Draws(self._bodies.keys.take(offer.body), tick).split(offer.kind)
