"""What serves the pages: who is let in, the routes, the messages, and background work.

Read `protocol.py` first, which takes one message from a tab to its page and back. `app.py` is the
server of `cinco play`, which shows the pages of `routes.py` to whoever `access.py` lets in.
`guests.py` has the passes of those without the key, and `herald.py` tells a tab of a match that
waits elsewhere.
`background.py` runs slow work in threads, `limits.py` rations what a visitor may ask for, and
`presence.py` knows who is looking at which match. `addresses.py` and `sharing.py` work out how
the server is reached, `sockets.py` bounds its connections, and `panel_internals.py` holds every use
of Panel's private parts. `document.py` writes the HTML round a page, `page_setup.py` gathers what
the page needs once, and `files.py` serves that for the browser to keep.
"""
