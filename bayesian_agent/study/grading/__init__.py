"""--grade: a folder of students' agents, played on the same luck and ranked.

`submissions` finds each student's files, and `discovery` their class. `processes` starts a
`supervisor` for each, which limits and clears up the `worker` that runs their code. `ranks` and
`report` make the rows. A mode takes part by declaring a `study.mode.Rubric`.
"""
