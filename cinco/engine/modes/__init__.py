"""Estándar and Desafíos: extra actions, laid over the rules of `cinco.engine.rules`.

An *extra* is an action that its holder may take once a deal: a card in Estándar, or a character's
own in Desafíos. Read `catalogue` (every extra), then `state` (what they add to a position), `rules`
(how they are played) and `sight` (what a seat may know of them). Labels such as M4 name the rules
in docs/modes.md.
"""
