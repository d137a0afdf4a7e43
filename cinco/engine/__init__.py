"""The rules of Cinco and what a seat sees, as compiled functions over integers and arrays.

Read `config` (points and limits), `state` (a position and an action) and `chance` (how cards are
picked) first. Then `opening` sets a deal up, `rules` plays it, and `sight` says what a seat may
know of it. `house` packs the house rules into one number. `single` lets Python play a deal a move
at a time, and `history` reads its moves back. The folder `modes` adds Estándar and Desafíos.

Labels such as C6 name the numbered rules of the game, in docs/rules.md.
"""
