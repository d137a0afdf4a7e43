from nbgrader.plugins import ExportPlugin


class Marks(ExportPlugin):
    """Writes Cinco's table of marks, since nbgrader's own has 0 for what it could not mark."""

    def export(self, gradebook):
        from cinco.ui.notebook import results

        marks = results()
        if self.student:
            marks = marks[marks.index.isin(self.student)]
        marks.to_csv(self.to or "grades.csv")


c = get_config()  # noqa: F821 - nbgrader gives it

c.ExportApp.plugin_class = Marks
# nbgrader's own stub raises an error, and a lesson must run before it is answered.
c.ClearSolutions.code_stub = {"python": ""}
c.Execute.timeout = 600  # the first lesson to run compiles the engine
