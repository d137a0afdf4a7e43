"""Both players' ranges along a line: the hands that each may hold, and how likely each is.

`beliefs` guesses one hidden hand behind a View, in which every card seen has its suit. A line names
only ranks, or just "6+", and a public one hides both hands, so here each step names a *set* of
cards, and either hand may be guessed. Read `filtering` first, which follows a line with the kernels
of `stepping`. `appraising` then says, with those of `valuing`, what each hand's moves are worth.
"""
