"""Figures that Saeed et al. report, on benchmarks of which only a fragment is public."""

import pandas as pd

K_PRECISION_AT_2 = pd.DataFrame.from_dict(  # Table 2
    {
        "LDA": (0.164, 0.000, 0.165),
        "Doc-p": (0.337, 0.511, 0.401),
        "GFeat-p": (0.000, 0.375, 0.375),
        "SFPM": (0.233, 0.471, 0.241),
        "BNgram": (0.299, 0.628, 0.405),
        "SVD-KMeans": (0.242, 0.367, 0.300),
        "SNMF-Orig": (0.330, 0.241, 0.241),
        "SNMF-KL": (0.242, 0.164, 0.164),
        "Exemplar": (0.300, 0.485, 0.391),
        "WDHG": (0.545, 0.750, 0.423),
    },
    orient="index",
    columns=["facup", "supertuesday", "uselection"],
)
