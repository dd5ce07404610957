"""The forager's two layouts: one world in full, and several side by side."""

from collections import Counter

from bayesian_agent.modes.forage.screen import story
from bayesian_agent.modes.forage.screen.belief_table import BeliefTable
from bayesian_agent.modes.forage.screen.frames import YOU, ForageFrame, Snapshot
from bayesian_agent.modes.forage.screen.ground import Ground
from bayesian_agent.modes.forage.screen.looks import Look, agent_colour, looks_of
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.ui.canvas import Canvas, Span
from bayesian_agent.ui.charts import Series, line_chart, sparkline
from bayesian_agent.ui.glyphs import shortened, width_of
from bayesian_agent.ui.widgets import bar, box, paragraph

_STORY_ROWS, _CHART_ROWS = 5, 7
_TABLE_COLUMNS, _LEAST_TABLE, _LEAST_COLUMN = 47, 34, 13


class View:
    def __init__(self, settings: ForageSettings, agents: list[str]) -> None:
        self.settings, self.agents = settings, agents
        self.names = tuple(food.name for food in settings.kinds)
        self.ground, self.table = Ground(settings, agents), BeliefTable(settings)

    def draw(self, canvas: Canvas, frame: ForageFrame, truth: bool, by_hand: bool) -> None:
        looks = looks_of(self.names, canvas.colour and canvas.unicode, self.settings.grid)
        if len(frame.snapshots) == 1 or frame.snapshots[0].me.agent == YOU:
            self._in_full(canvas, frame, looks, truth, by_hand)
        else:
            self._side_by_side(canvas, frame, looks, truth)

    def _in_full(
        self, canvas: Canvas, frame: ForageFrame, looks: list[Look], truth: bool, by_hand: bool
    ) -> None:
        snapshot, grid = frame.snapshots[0], self.settings.grid
        room = (canvas.width - _TABLE_COLUMNS - 3, canvas.height - _STORY_ROWS - 2)
        width, height = self.ground.size(*room) if grid else (min(room[0], 40), min(room[1], 15))
        width, height = max(width, 20) + 2, max(height, min(len(looks) + 3, room[1])) + 2
        self._world(
            canvas.region(0, 0, width, height), snapshot, looks, self.ground.conditions(snapshot)
        )

        # With rows to spare the beliefs take the whole right side, and the charts go on the left.
        tall = canvas.height - height - _STORY_ROWS >= _CHART_ROWS and width >= 60
        side = canvas.region(width + 1, 0, height=canvas.height if tall else height)
        cursor = frame.cursor if by_hand and not grid else None
        rows = max(side.height - 4, min(len(looks) + 1, side.height - 2))
        used = self.table.draw(side.region(0, 0, height=rows), snapshot, looks, truth, cursor)
        if side.height - used > 2:
            missed = f"◆ truth, outside {snapshot.missed.sum()} of {(snapshot.counts > 0).sum()}"
            key = f"━●━ 95% interval  {missed if truth else '× score it acted on'}"
            side.put(0, used, key, "dim")
            used += 1
        self._gauges(side.region(0, used), frame)

        below = canvas.region(1, height, width - 1 if tall else None)
        paragraph(below.region(0, 0, height=2), *self._decision(snapshot, looks))
        rows = paragraph(
            below.region(0, 2, height=2), *story.last_meal(snapshot, looks, self.table.digits)
        )
        paragraph(below.region(0, 2 + rows, height=3 - rows), *self._company(frame))
        if below.height - _STORY_ROWS >= _CHART_ROWS - 1:
            self._charts(below.region(0, _STORY_ROWS), frame, 2)

    def _side_by_side(
        self, canvas: Canvas, frame: ForageFrame, looks: list[Look], truth: bool
    ) -> None:
        snapshots = frame.snapshots[: (canvas.width + 1) // (_LEAST_COLUMN + 1)]
        chart_rows = max(_CHART_ROWS, canvas.height // 4)
        columns = canvas.region(0, 0, height=canvas.height - chart_rows).columns(len(snapshots))
        for column, snapshot in zip(columns, snapshots, strict=True):
            title = " · ".join(filter(None, (snapshot.me.agent, self.ground.conditions(snapshot))))
            fits_table = column.width >= _LEAST_TABLE
            if self.settings.grid or not fits_table:
                room = (column.width - 2, column.height - 6)
                used = 2 + (self.ground.size(*room)[1] if self.settings.grid else room[1])
                self._world(column.region(0, 0, height=used), snapshot, looks, title)
            else:
                column.put(0, 0, title, f"bold {agent_colour(snapshot.me.agent, self.agents)}")
                used = 1
            rest = column.region(0, used)
            rest.line(
                0,
                0,
                "@ " * (self.settings.seats > 1) + "energy ",
                (f"{snapshot.me.energy:.1f}", "bold"),
                f"  meals {snapshot.meals}",
            )
            paragraph(rest.region(0, 1, height=3), *self._decision(snapshot, looks))
            if rest.height > 8 and fits_table:
                self.table.draw(rest.region(0, 4), snapshot, looks, truth)
        self._charts(canvas.region(0, canvas.height - chart_rows), frame, 1 + (canvas.width >= 120))

    def _world(self, canvas: Canvas, snapshot: Snapshot, looks: list[Look], title: str) -> None:
        colour = agent_colour(snapshot.me.agent, self.agents)
        if self.settings.grid:
            inside = box(canvas, title, title_style=f"bold {colour}")
            self.ground.draw(
                inside.region(0, 0, *self.ground.size(inside.width, inside.height)), snapshot, looks
            )
            return
        inside = box(canvas, title or "times chosen", title_style=f"bold {colour}")
        names = min(max(width_of(look.label) for look in looks), inside.width // 3)
        most = max(snapshot.counts.max(), 10)
        for y, (look, count) in enumerate(zip(looks, snapshot.counts.tolist(), strict=True)):
            inside.put(0, y, f"{look.glyph} {shortened(look.label, names)}", look.style)
            inside.put(names + 3, y, bar(count / most, inside.width - names - 3), look.style)

    def _decision(self, snapshot: Snapshot, looks: list[Look]) -> list[Span]:
        agent = self.agents[1] if snapshot.me.agent == YOU else snapshot.me.agent
        return story.decision(snapshot, looks, agent, self.settings.grid, self.table.digits)

    def _gauges(self, canvas: Canvas, frame: ForageFrame) -> None:
        """Its energy and regret now, each with its past. Among company they are its kind's."""
        me = frame.snapshots[0].me
        figures = [name for name in frame.histories if name != "population"]
        for y, figure in enumerate(figures, canvas.height > len(figures)):
            history = frame.histories[figure][me.agent]
            label = "mean " * (self.settings.seats > 1) + figure
            x = canvas.line(0, y, f"{label} ", (f"{history.last:z7.1f} ", "bold"))
            colour = "green" if figure == "energy" else "orange"
            canvas.put(x, y, sparkline(history, min(canvas.width - x - 1, 60), 0), colour)

    def _company(self, frame: ForageFrame) -> list[Span]:
        """A word on whoever else there is: the rival of a user, or the other foragers."""
        snapshot, *rivals = frame.snapshots
        spans: list[Span] = []
        for rival in rivals:
            state = (
                f"energy {rival.me.energy:.1f}" if rival.alive else f"starved at step {rival.tick}"
            )
            name = (rival.me.agent, f"bold {agent_colour(rival.me.agent, self.agents)}")
            spans += [name, f" on the same seed: {state}, meals {rival.meals}.  "]
        if self.settings.seats == 1:
            return spans
        if populations := frame.histories.get("population"):
            alive = Counter(
                body.agent for body in (snapshot.me, *snapshot.others)[not snapshot.alive :]
            )
            entries = [
                (agent, f"{agent} {alive[agent]} {sparkline(history, 8, 0)}")
                for agent, history in populations.items()
            ]
        else:
            entries = [(body.agent, f"{body.agent} {body.energy:.0f}") for body in snapshot.others]
        spans.append(f"@ is {snapshot.me.agent}.  ")
        for agent, text in entries:
            unbroken = f"{agent[0].upper()} {text}".replace(" ", "\N{NO-BREAK SPACE}")
            spans.append((f"{unbroken}  ", agent_colour(agent, self.agents)))
        return spans

    def _charts(self, canvas: Canvas, frame: ForageFrame, most: int) -> None:
        figures = [name for name in ("population", "regret", "energy") if name in frame.histories]
        figures = figures[:most]
        for area, figure in zip(canvas.columns(len(figures), gap=2), figures, strict=True):
            series = [
                Series(agent, history, agent_colour(agent, self.agents))
                for agent, history in frame.histories[figure].items()
            ]
            line_chart(area, series, figure)
