"""The pages and their server.

Read `page.py` first: a `Page` is one tab's side of a game, and answers the browser's messages
itself or through its parts. `saves.py` and `friends.py` are the parts that both games use.
`component.py` shows a page in Panel, with the files that `resources.py` finds, and `server/`
carries its messages. The pages themselves are in `board/`, `coach/`, `classroom/`, `cousins/` and
`dashboard/`. `plots/` and `notebook/` hold what notebooks draw with.
"""
