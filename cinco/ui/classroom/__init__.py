"""A teacher's class, on one page.

Read `page.py` first. Its parts have the messages: `teaching.py` the teacher's, and `attending.py`
the pupils'. `pairing.py` seats a class at its tables, and `report.py` works out each pupil's row of
the list, and writes the list as a spreadsheet.
"""
