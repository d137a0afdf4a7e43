"""The table, the plots and the notebook drawings of The Cousins' War.

`page` answers the browser's table, and sends it what `serialise` makes of a view or a hint.
`plots` draws the study's frames, and `notebook` shows a position or the table in a notebook.
"""
