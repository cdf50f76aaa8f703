"""The outlier paper's experiments, open to any method.

Start at `experiment`, which is `irvis.compare`. It draws `trials`, in which cells go missing as
`missingness` says. It then `runs` the `methods` on them, and returns the `results`.
"""
