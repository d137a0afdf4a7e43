"""What any game needs: random streams, the run loop, table files and translations."""
