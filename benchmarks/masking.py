"""Whether the residues that `protgo explain` ranks highest matter more than random ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.stats import wilcoxon

from benchmarks.measuring import Row
from protgo_lib.prediction.importance import residue_importance
from protgo_lib.prediction.predictor import Predictor
from protgo_lib.prediction.rows import Selection
from protgo_lib.proteins.protein import Protein

SHARE = 0.05
RANDOM_DRAWS = 3


def compare_masking(predictor: Predictor, proteins: Sequence[Protein]) -> Iterator[Row]:
    """Explain each protein's rarest passing term, and mask residues after ESM and before it."""
    model, rng, rows = predictor.model, np.random.default_rng(0), []
    average = model.reference.means.mean(axis=0, dtype=np.float32).astype(np.float16)
    for protein in proteins:
        passing = predictor.annotate([protein], Selection()).to_pandas()
        if passing.empty:
            continue
        term = passing.loc[passing["ic"].idxmax(), "term"]
        (example,) = predictor.examples([protein])
        score, importance = residue_importance(model, example, term, predictor.hardware)
        ranks = [
            np.argsort(np.argsort(-importance)),
            *(rng.permutation(len(importance)) for _ in range(RANDOM_DRAWS)),
        ]
        masks = [rank < SHARE * len(rank) for rank in ranks]
        masked = {
            "embedding": [
                example._replace(embedding=np.where(m[:, None], average, example.embedding)) for m in masks
            ],
            "sequence": predictor.examples(
                [replace(protein, sequence="".join(np.where(m, "X", list(protein.sequence)))) for m in masks]
            ),
        }
        for place, examples in masked.items():
            top, *random = model.score(examples, predictor.hardware)[:, model.terms.index(term)]
            rows.append({"masked": place, "whole": score, "top": top, "random": np.mean(random)})
    for place, scores in pd.DataFrame(rows).groupby("masked"):
        yield {
            "masked": place,
            **scores.mean(numeric_only=True),
            "proteins": len(scores),
            "top_is_lower": (scores["top"] < scores["random"]).sum(),
            "wilcoxon_p": wilcoxon(scores["top"], scores["random"]).pvalue,
        }
