"""The strategy dashboard, in which each view answers one question from `cinco.stats`.

Start with `topic`, which defines a view, and `equity`, which is the smallest one. A view is made
of the sheets in `blocks`, each of which gets its frame from a `query`. `markup` and `widgets`
make their HTML and their Panel components, and `downloads` their files. `page` puts the views
under tabs and keeps the URL, with the help of `browser`. `moves` is shared by the views about a
position, and `experiment` by those that simulate. `line_markup` writes the `explorer`. Every other
module is one view.
"""
