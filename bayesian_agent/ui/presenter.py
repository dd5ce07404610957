"""Stepping through a lesson's slides, and coming back to them after other keys."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.player import Player
from bayesian_agent.ui.session import Session
from bayesian_agent.ui.slides import Moment, Slide

_REVEAL_SECONDS = 4  # the longest that a run plays between a question and its answer


class Presenter:
    def __init__(self, session: Session, slides: Sequence[Slide]) -> None:
        self.session, self.slides = session, slides
        self.scenes = max(slide.scene for slide in slides)
        self.left_page = False  # a key has put the run on screen in place of a card or a figure
        self._player = session.player
        session.turn_page = self.turn
        self.go_to(0)

    @property
    def slide(self) -> Slide:
        return self.slides[self.number]

    @property
    def on_script(self) -> bool:
        """Whether the screen shows what the slide's words are about."""
        session, shows = self.session, self.slide.shows
        if not isinstance(shows, Moment):
            return not self.left_page
        player = session.player
        if player is not self._player or (session.truth, session.zoom) != (shows.truth, shows.zoom):
            return False
        if shows.by_hand or player.by_hand:
            return shows.by_hand == player.by_hand
        return not player.timeline.moves and (self.under_way or player.goal == shows.at)

    @property
    def under_way(self) -> bool:
        """Whether the run is still playing toward the slide's frame."""
        return self._player.until is not None

    def turn(self, forward: bool) -> None:
        """To the next slide or the last. From elsewhere, the first press comes back to this one."""
        if not self.on_script or (forward and self.under_way):
            self.go_to(self.number)
        elif 0 <= (number := self.number + (1 if forward else -1)) < len(self.slides):
            self.go_to(number, revealing=forward and bool(self.slides[number].answer))

    def go_to(self, number: int, revealing: bool = False) -> None:
        """A reveal plays on from the question's frame."""
        session, shows = self.session, self.slides[number].shows
        self.number, self.left_page = number, False
        self._player.go_to(self._player.at)
        session.player.go_to(session.player.at)
        if not isinstance(shows, Moment):
            return
        session.truth, session.zoom = shows.truth, shows.zoom
        session.shows_learner = shows.learner
        if revealing and shows.learner:  # the bars are about the moves just made
            return
        player = shows.player
        if shows.by_hand or player.timeline.moves:
            player = Player(player.request, player.show)
        player.by_hand, player.speed = shows.by_hand, player.show.about.speed
        if revealing and player is self._player and shows.at > player.at + 1:
            player.speed = max(player.speed, ceil((shows.at - player.at) / _REVEAL_SECONDS))
            player.play_to(shows.at)
        else:
            player.go_to(shows.at)
        self._player = player
        session.put_on(player)

    def draw_caption(self, canvas: Canvas) -> None:
        """An answer waits until the run has got there."""
        slide = replace(self.slide, answer="") if self.under_way else self.slide
        label = [self._player.frame.label.strip()] if isinstance(slide.shows, Moment) else []
        slide.draw_caption(canvas, ["page down", *label, f"{slide.scene}/{self.scenes}"])
