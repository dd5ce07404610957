"""The forager's layouts: one world in full, and several side by side."""

from collections import Counter

from bayesian_agent.modes.forage.screen import gauges, story
from bayesian_agent.modes.forage.screen.belief_table import BeliefTable, page_of
from bayesian_agent.modes.forage.screen.frames import YOU, ForageFrame, Snapshot
from bayesian_agent.modes.forage.screen.game_view import draw_game
from bayesian_agent.modes.forage.screen.ground import Ground
from bayesian_agent.modes.forage.screen.looks import Look, agent_colour, looks_of
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.ui.canvas import Canvas, Span
from bayesian_agent.ui.charts import Series, line_chart
from bayesian_agent.ui.glyphs import shortened, unbroken, width_of
from bayesian_agent.ui.widgets import bar, box, paragraph

_STORY_ROWS, _CHART_ROWS, _LEGEND_ROWS = 3, 7, 2
_TABLE_COLUMNS, _LEAST_TABLE, _LEAST_COLUMN, _LEAST_PROSE = 47, 38, 13, 60


class View:
    def __init__(self, settings: ForageSettings, agents: list[str]) -> None:
        self.settings, self.agents = settings, agents
        self.names = tuple(food.name for food in settings.kinds)
        self.ground, self.table = Ground(settings, agents), BeliefTable(settings)

    def looks(self, canvas: Canvas) -> list[Look]:
        return looks_of(self.names, canvas.colour and canvas.unicode, self.settings.grid)

    def draw(self, canvas: Canvas, frame: ForageFrame, truth: bool, by_hand: bool) -> None:
        is_yours, body = frame.snapshots[0].me.agent == YOU, canvas.region(0, 1)
        if len(frame.snapshots) > 1 and not is_yours:
            asked = ("Which way of choosing does best? ", "bold")
            canvas.line(1, 0, asked, "Each has the same world and the same luck.")
            self._side_by_side(body, frame, truth)
            return
        canvas.line(1, 0, *story.question(self.settings, is_yours))
        if frame.game:
            draw_game(body, frame, frame.game, self.settings, self.looks(canvas), truth)
        elif self.settings.grid:
            self._grid_world(body, frame, truth)
        else:
            self._bandit(body, frame, truth, by_hand)

    def _grid_world(self, canvas: Canvas, frame: ForageFrame, truth: bool) -> None:
        snapshot, kinds = frame.snapshots[0], len(self.names)
        room = (canvas.width - _TABLE_COLUMNS - 3, canvas.height - _STORY_ROWS - 3)
        width, height = self.ground.size(*room)
        width, height = max(width, 30) + 2, max(height, min(kinds + 2, room[1])) + 2
        board = canvas.region(0, 0, width, height)
        who = f"@ is {snapshot.me.agent}" * self.settings.mixed
        self._board(
            board, snapshot, " · ".join(filter(None, (who, self.ground.conditions(snapshot))))
        )
        board.put(
            1, height - 1, " · in sight " + " [ ] its target " * (snapshot.me.agent != YOU), "dim"
        )
        gauges.energy_gauge(canvas.region(1, height, width - 2, 1), self.settings, snapshot)

        regret = gauges.regret_words(self.settings, frame)
        side = canvas.region(width + 1, 0)
        if width < _LEAST_PROSE:
            self._beliefs(side.region(0, 0, height=height), snapshot, truth)
            side.line(0, height, *regret)
            below = canvas.region(1, height + 1)
        else:  # the words fit under the board, so the beliefs have the whole right side
            canvas.line(1, height + 1, *regret)
            below = canvas.region(1, height + 3, width - 2)
            spare = side.height - 2 * kinds - _LEGEND_ROWS - 3
            if below.height < _STORY_ROWS:
                below = canvas.region(1, height + 2, width - 2)
            if below.height < _STORY_ROWS + 2 + _CHART_ROWS <= spare + _STORY_ROWS + 2:
                rows = min(spare, side.height // 3)
                self._charts(side.region(0, side.height - rows), frame)
                side = side.region(0, 0, height=side.height - rows)
            self._beliefs(side, snapshot, truth)
        self._story(below.region(0, 0, height=_STORY_ROWS + 2), frame)
        if below.height >= _STORY_ROWS + 2 + _CHART_ROWS:
            self._charts(below.region(0, _STORY_ROWS + 2), frame)

    def _bandit(self, canvas: Canvas, frame: ForageFrame, truth: bool, by_hand: bool) -> None:
        snapshot, looks = frame.snapshots[0], self.looks(canvas)
        # Regret, and what a rival has won, would tell a player which choice is the best.
        tells = truth or snapshot.me.agent != YOU or snapshot.tick == self.settings.steps
        spare = canvas.height - _STORY_ROWS - _LEGEND_ROWS - 4 - max(len(looks) * 2, 12)
        chart_rows = min(spare, canvas.height // 3) if spare >= _CHART_ROWS and tells else 0
        rows = canvas.height - chart_rows - _STORY_ROWS - 2
        table = canvas.region(1, 0, height=rows)
        self._beliefs(table, snapshot, truth, frame.cursor if by_hand else None)

        below = canvas.region(1, rows, canvas.width - 2)
        x = below.put(0, 0, "latest picks ")
        for kind in snapshot.recent[x - below.width :]:
            x = below.put(x, 0, looks[kind].glyph, looks[kind].style)
        gauges.energy_gauge(below.region(0, 1, 22, 1), self.settings, snapshot)
        if tells:
            below.line(22, 1, *gauges.regret_words(self.settings, frame))
        self._story(below.region(0, 2, height=_STORY_ROWS), frame, with_company=tells)
        if chart_rows:
            self._charts(below.region(0, 2 + _STORY_ROWS), frame)

    def _side_by_side(self, canvas: Canvas, frame: ForageFrame, truth: bool) -> None:
        snapshots = frame.snapshots[: (canvas.width + 1) // (_LEAST_COLUMN + 1)]
        looks, pitch = self.looks(canvas), (canvas.width + 1) // len(snapshots)
        columns = canvas.columns(len(snapshots))
        table_rows = len(looks) + 1 + _LEGEND_ROWS
        if self.settings.grid:
            used = self._boards(columns, snapshots)
        else:
            used = 2
            for column, snapshot in zip(columns, snapshots, strict=True):
                column.put(0, 0, self._title(snapshot), self._agent_style(snapshot))
                gauges.energy_gauge(column.region(0, 1, height=1), self.settings, snapshot)

        rows = canvas.height - used - _CHART_ROWS
        if pitch > _LEAST_TABLE and rows >= table_rows - 1:
            rows = min(rows, canvas.height * 3 // 5 - used)
            if rows <= 3 * len(looks):  # densities of one row would add little
                rows = len(looks) + 1
            for column, snapshot in zip(columns, snapshots, strict=True):
                drawn = self.table.draw(column.region(0, used, height=rows), snapshot, looks, truth)
            first, _ = self.table.legend(snapshots[0], truth)
            missed = ", ".join(f"{each.missed.sum()}" for each in snapshots)
            marks = f"◆ truth  ! missed {missed}" if truth else "× what it acted on"
            canvas.line(0, used + drawn, *first, "  ", marks)
            used += drawn + 1
        elif not self.settings.grid:
            rows = min(rows, len(looks))
            for column, snapshot in zip(columns, snapshots, strict=True):
                column.put_right(column.width - 1, 1, "◆ best" if truth else "picks", "dim")
                self._picks(column.region(0, used, column.width - 1, rows), snapshot, truth)
            used += rows
        if gauges.oracle_plays_on(frame):
            canvas.put(0, used, gauges.ORACLE_NOTE)
            used += 1
        self._charts(canvas.region(0, used), frame)
        if self.settings.grid and pitch - 3 < self.ground.terrain.width:
            canvas.put_right(canvas.width, used, "food on a frame is beyond it", "dim")

    def _boards(self, columns: list[Canvas], snapshots: list[Snapshot]) -> int:
        """Each in a box that fits it, with its reasons if there is room. Returns the rows used."""
        first = columns[0]
        room = (first.width - 2, first.height - 6)
        if first.width >= _LEAST_TABLE:  # a smaller scale, if that leaves room for the beliefs
            left = first.height - len(self.names) - _CHART_ROWS - 4
            room = (room[0], left if left >= self.ground.terrain.height else room[1])
        width, height = (each + 2 for each in self.ground.size(*room))
        width = min(max(width, 24), first.width)
        for column, snapshot in zip(columns, snapshots, strict=True):
            board = column.region(0, 0, width, height)
            self._board(board, snapshot, self._title(snapshot), beyond=True)
            gauges.energy_gauge(board.region(1, height - 1, width - 2), self.settings, snapshot)
            beside = column.region(width + 1, 1, height=height - 2)
            if beside.width >= 16:
                paragraph(beside, *self._decision(snapshot, self.looks(column)))
        return height

    def _board(self, canvas: Canvas, snapshot: Snapshot, title: str, beyond: bool = False) -> None:
        danger = gauges.hunger(self.settings, snapshot).colour
        inside = box(
            canvas, title, f"bold {danger}" if danger else "dim", self._agent_style(snapshot)
        )
        ground = inside.region(0, 0, *self.ground.size(inside.width, inside.height))
        self.ground.draw(ground, snapshot, self.looks(canvas), canvas if beyond else None)
        if snapshot.alive and danger == "red":
            canvas.put_right(canvas.width - 1, 0, " STARVING ", "bold reverse red")
        if not snapshot.alive:
            ground.fade()
            where = self.ground.terrain.y[snapshot.me.cell] / self.ground.terrain.height
            y = max(inside.height * (1 if where > 0.5 else 3) // 4 - 1, 0)  # clear of the body
            for row, words in enumerate(("", "STARVED", f"at step {snapshot.tick}", "")):
                inside.put(0, y + row - 1, words.center(inside.width), "bold reverse red")

    def _beliefs(
        self, canvas: Canvas, snapshot: Snapshot, truth: bool, cursor: int | None = None
    ) -> None:
        evidence = "meals" if self.table.word == "food" else "tries"
        who = f"your {evidence} say" if snapshot.me.agent == YOU else "it believes"
        title = f"What {who} each {self.table.word} is worth"
        canvas.put(0, 0, "Its own beliefs, from show_belief" if snapshot.is_own else title, "bold")
        if not self.settings.grid:
            canvas.put_right(canvas.width, 0, self.ground.conditions(snapshot), "bold cyan")
        table = canvas.region(0, 1, height=canvas.height - 1 - _LEGEND_ROWS)
        used = 1 + self.table.draw(table, snapshot, self.looks(canvas), truth, cursor)
        used += canvas.height - used > _LEGEND_ROWS
        for y, line in enumerate(self.table.legend(snapshot, truth), used):
            canvas.line(0, y, *line)

    def _picks(self, canvas: Canvas, snapshot: Snapshot, truth: bool) -> None:
        """How often it has picked each, where there is no room for its beliefs."""
        looks, counts = self.looks(canvas), snapshot.counts.tolist()
        names = min(max(width_of(look.label) for look in looks), canvas.width // 2) + 2
        figures = names + max(len(str(max(counts))), 2) + 1
        shown = page_of(len(looks), canvas.height, counts.index(max(counts)))
        for y, kind in enumerate(shown):
            glyph, label, style = looks[kind]
            canvas.put(0, y, shortened(f"{glyph} {label}", names), style)
            canvas.put_right(figures, y, str(counts[kind]))
            length = bar(counts[kind] / max(snapshot.tick, 10), canvas.width - figures - 3)
            canvas.put(figures + 1, y, length, agent_colour(snapshot.me.agent, self.agents))
            if truth and snapshot.truth[kind] == snapshot.truth.max():
                canvas.put(canvas.width - 1, y, "◆", "bold")
        if hidden := len(looks) - len(shown):
            canvas.put(0, len(shown), f"and {hidden} more", "dim")

    def _story(self, canvas: Canvas, frame: ForageFrame, with_company: bool = True) -> None:
        """Why it did that, who else there is, and the last meal: as many as there are rows for."""
        snapshot, looks = frame.snapshots[0], self.looks(canvas)
        decision = self._decision(snapshot, looks)
        if gauges.oracle_plays_on(frame):
            decision += [" ", gauges.ORACLE_NOTE]
        y = 2 if canvas.height > 2 else 1
        paragraph(canvas.region(0, 0, height=y), *decision)
        meal = story.last_meal(snapshot, looks, self.table.digits, self.table.word)
        for spans in filter(None, (self._company(frame) if with_company else [], meal)):
            y += paragraph(canvas.region(0, y), *spans)

    def _decision(self, snapshot: Snapshot, looks: list[Look]) -> list[Span]:
        return story.decision(snapshot, looks, self.settings.grid, self.table.digits)

    def _title(self, snapshot: Snapshot) -> str:
        return " · ".join(filter(None, (snapshot.me.agent, self.ground.conditions(snapshot))))

    def _agent_style(self, snapshot: Snapshot) -> str:
        return f"bold {agent_colour(snapshot.me.agent, self.agents)}"

    def _company(self, frame: ForageFrame) -> list[Span]:
        """A word on whoever else there is: the rival of a user, or the other foragers."""
        snapshot, *rivals = frame.snapshots
        spans: list[Span] = []
        for rival in rivals:
            state = (
                f"energy {rival.me.energy:.1f}" if rival.alive else f"starved at step {rival.tick}"
            )
            spans += [(rival.me.agent, self._agent_style(rival)), f" on the same luck: {state}.  "]
        if self.settings.seats == 1:
            return spans
        if populations := frame.histories.get("population"):
            alive = Counter(
                body.agent for body in (snapshot.me, *snapshot.others)[not snapshot.alive :]
            )
            spans.append("Alive: ")
            entries = [(agent, alive[agent]) for agent in populations]
        else:
            spans.append("The others' energy: ")
            entries = [(body.agent, round(body.energy)) for body in snapshot.others]
        for agent, figure in entries:
            entry = unbroken(f"{agent[0].upper()} {agent} {figure}")
            spans.append((f"{entry}  ", agent_colour(agent, self.agents)))
        return spans

    def _charts(self, canvas: Canvas, frame: ForageFrame) -> None:
        mean = "mean " * (self.settings.seats > 1)
        titles = {
            "population": "foragers alive, by step",
            "regret": f"{mean}regret: energy {gauges.regret_meaning(self.settings)}",
            "energy": f"{mean}energy, by step",
        }
        figures = [name for name in titles if name in frame.histories][: 1 + (canvas.width >= 110)]
        for area, figure in zip(canvas.columns(len(figures), gap=3), figures, strict=True):
            series = [
                Series(agent, history, agent_colour(agent, self.agents))
                for agent, history in frame.histories[figure].items()
            ]
            line_chart(area, series, titles[figure], digits=int(figure != "population"))
