"""Players set against each other, and what their results come to over a whole game.

Read `duel` first: it plays numbered deals between two players, and every simulation runs on it.
`equity` works out the chance of winning a game from each score, and `stakes` plays a deal for its
game. `edges` measures how much one player takes from another, with its standard error. `custom`
loads the players that users write.
"""
