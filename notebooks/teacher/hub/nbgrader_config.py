"""What nbgrader needs to know in every account of the hub."""

import os

c = get_config()  # noqa: F821 - nbgrader gives it

c.CourseDirectory.course_id = "cinco"
c.Exchange.root = os.environ["CINCO_HUB"] + "/exchange"
