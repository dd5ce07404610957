"""Where each part goes. At 80x24 all of them fit; more room adds charts and larger doors."""

from bayesian_agent.modes.doors.screen.doors_and_hints import draw_doors, draw_hints, draw_rules
from bayesian_agent.modes.doors.screen.look import Shown
from bayesian_agent.modes.doors.screen.scoreboard import draw_regret, draw_scoreboard, row_count
from bayesian_agent.modes.doors.screen.working import WORKING_ROWS, caption, draw_working
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.glyphs import shortened

_LEAST_DOORS, _MOST_DOORS = 6, 18
_LEAST_CHART = 5
_BOARD_WIDTH = 100
_WIDE = 150  # from here on, the chart stands beside the figures instead of under them


def draw(canvas: Canvas, shown: Shown) -> None:
    canvas = canvas.region(1, 0, canvas.width - 2)
    focus, is_wide = shown.setup.focus, canvas.width >= _WIDE
    board_rows = row_count(shown)
    working_rows = 0 if focus is None else WORKING_ROWS
    # From the agents alone, so that the doors stay put when "you" joins the scoreboard.
    spare = canvas.height - _LEAST_DOORS - working_rows - len(shown.setup.names) - 4
    gap = int(spare >= 12 or (is_wide and spare >= 6))
    if is_wide:
        growth = spare - 4 * gap
    else:
        growth = (spare - 4 * gap - _LEAST_CHART) * 2 // 3 if spare >= 12 else 0
    door_rows = min(_LEAST_DOORS + max(growth, 0), _MOST_DOORS)

    draw_rules(canvas, shown)
    y = 1 + gap
    doors_width = min(2 * door_rows + 15, canvas.width // 3 + 1)
    draw_doors(canvas.region(0, y, doors_width, door_rows), shown)
    draw_hints(canvas.region(doors_width + 2, y, height=door_rows), shown)
    y += door_rows + gap
    canvas.put(0, y, shortened(caption(shown), canvas.width), "bold")
    y += 1 + (gap or 0 < spare < _LEAST_CHART + 1)

    figures = canvas.region(0, y, _BOARD_WIDTH if is_wide else None)
    if focus is not None:
        draw_working(figures.region(0, 0, height=working_rows), shown, focus)
        figures = figures.region(0, working_rows + (figures.height > working_rows + board_rows))
    draw_scoreboard(figures, shown)
    chart = canvas.region(_BOARD_WIDTH + 4, y) if is_wide else figures.region(0, board_rows + gap)
    if chart.height >= _LEAST_CHART:
        draw_regret(chart, shown)
