"""A teacher's class, on one page.

Read `page.py` first, which has the messages of the teacher and of the pupils. `report.py` works
out each pupil's row of the list, and writes the list as a spreadsheet.
"""
