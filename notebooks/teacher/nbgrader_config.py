c = get_config()  # noqa: F821 - nbgrader gives it

# nbgrader's own stub raises an error, and a lesson must run before it is answered.
c.ClearSolutions.code_stub = {"python": ""}
c.Execute.timeout = 600  # the first lesson to run compiles the engine
