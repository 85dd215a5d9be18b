"""The scenes that the transcripts record. Each takes the theatre, and `rig` to choose its dice and cards."""

from tests.golden import competitions, elsewhere, evenings, month, piles, together

SCENES = [*competitions.SCENES, *evenings.SCENES, *elsewhere.SCENES, piles.piles, *together.SCENES, month.a_month]
