"""The scenes that the transcripts record. Each takes the theatre, and `rig` to choose its dice and cards."""

from tests.golden import competitions, elsewhere, evenings, month, piles

SCENES = [*competitions.SCENES, *evenings.SCENES, *elsewhere.SCENES, piles.piles, month.a_month]
