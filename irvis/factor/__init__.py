"""The outlier paper's method.

`definitions` states it with sets, as the paper does. `information_system` offers those definitions
to users as `irvis.IRVIS`. `fast` computes the same factors for large tables.
"""
