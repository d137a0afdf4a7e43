"""The pages and their server.

Read `page.py` first: a `Page` is one tab's side of a game, and answers the browser's messages
itself or through its parts. Both games use `saves.py`, `friends.py` and `invitations.py`.
`component.py` shows a page in Panel, with the files that `resources.py` finds, and `server/`
carries its messages; `scripts.py` stands in for it under `panel serve`. The pages themselves are in
`board/`, `coach/`, `classroom/`, `cousins/` and `dashboard/`, which has a `doorbell.py` for want of
messages. `plots/` and `notebook/` hold what notebooks draw with.
"""
