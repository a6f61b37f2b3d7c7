"""Whether the residues that `protgo explain` ranks highest matter more than random ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.measuring import Row
from protgo_lib.prediction.importance import residue_importance
from protgo_lib.prediction.predictor import Predictor
from protgo_lib.prediction.rows import Selection
from protgo_lib.proteins.protein import Protein

SHARES = (0.05, 0.1)
RANDOM_DRAWS = 3


def compare_masking(predictor: Predictor, proteins: Sequence[Protein]) -> Iterator[Row]:
    """Explain each protein's rarest passing term. Masked residues become X, and ESM reads the result anew."""
    model, rng, rows = predictor.model, np.random.default_rng(0), []
    for protein in proteins:
        passing = predictor.annotate([protein], Selection()).to_pandas()
        if passing.empty:
            continue
        term = passing.loc[passing["ic"].idxmax(), "term"]
        (example,) = predictor.examples([protein])
        score, importance = residue_importance(model, example, term, predictor.hardware)
        orders = [np.argsort(-importance), *(rng.permutation(len(importance)) for _ in range(RANDOM_DRAWS))]
        for share in SHARES:
            masked = [_masked(protein, order[: round(share * len(order))]) for order in orders]
            top, *random = model.score(predictor.examples(masked), predictor.hardware)[
                :, model.terms.index(term)
            ]
            rows.append({"share": share, "whole": score, "top_masked": top, "random_masked": np.mean(random)})
    for share, scores in pd.DataFrame(rows).groupby("share"):
        wins = (scores["top_masked"] < scores["random_masked"]).sum()
        yield {**scores.mean(), "share": share, "proteins": len(scores), "top_is_lower": wins}


def _masked(protein: Protein, positions: np.ndarray) -> Protein:
    letters = np.array(list(protein.sequence))
    letters[positions] = "X"
    return replace(protein, sequence="".join(letters))
