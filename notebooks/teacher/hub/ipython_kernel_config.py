"""Has each kernel of the hub explain a cell that is run before its lesson's first."""

c = get_config()  # noqa: F821 - IPython gives it

c.InteractiveShellApp.extensions = ["cinco.ui.notebook.shell"]
