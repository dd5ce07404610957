"""Where each panel goes. At 80x24 all of them fit; more room adds charts and larger doors."""

from bayesian_agent.modes.doors.screen import hall, scoreboard, working
from bayesian_agent.modes.doors.screen.look import Moment
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.glyphs import shortened

_LEAST_HALL, _MOST_HALL = 6, 18
_LEAST_CHART = 5
_BOARD_WIDTH = 100
_WIDE = 150  # from here on, the chart stands beside the figures instead of under them


def draw(canvas: Canvas, moment: Moment) -> None:
    canvas = canvas.region(1, 0, canvas.width - 2)
    focus, is_wide = moment.programme.focus, canvas.width >= _WIDE
    board_rows = scoreboard.row_count(moment)
    working_rows = 0 if focus is None else working.ROWS
    # From the agents alone, so that the doors stay put when "you" joins the scoreboard.
    spare = canvas.height - _LEAST_HALL - working_rows - len(moment.programme.agents) - 4
    gap = int(spare >= 12 or (is_wide and spare >= 6))
    if is_wide:
        growth = spare - 4 * gap
    else:
        growth = (spare - 4 * gap - _LEAST_CHART) * 2 // 3 if spare >= 12 else 0
    hall_rows = min(_LEAST_HALL + max(growth, 0), _MOST_HALL)

    hall.draw_rules(canvas, moment)
    y = 1 + gap
    doors_width = min(2 * hall_rows + 15, canvas.width // 3 + 1)
    hall.draw_doors(canvas.region(0, y, doors_width, hall_rows), moment)
    hall.draw_hints(canvas.region(doors_width + 2, y, height=hall_rows), moment)
    y += hall_rows + gap
    canvas.put(0, y, shortened(working.caption(moment), canvas.width), "bold")
    y += 1 + (gap or 0 < spare < _LEAST_CHART + 1)

    figures = canvas.region(0, y, _BOARD_WIDTH if is_wide else None)
    if focus is not None:
        working.draw_working(figures.region(0, 0, height=working_rows), moment, focus)
        figures = figures.region(0, working_rows + (figures.height > working_rows + board_rows))
    scoreboard.draw_scoreboard(figures, moment)
    chart = canvas.region(_BOARD_WIDTH + 4, y) if is_wide else figures.region(0, board_rows + gap)
    if chart.height >= _LEAST_CHART:
        scoreboard.draw_regret(chart, moment)
