"""The pages and answers that all games share. A game's own screens are in its package."""
