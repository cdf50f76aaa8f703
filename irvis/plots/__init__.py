"""The figures. A drawing function takes data and returns a Matplotlib figure, and saves nothing.

- `style` has the colours, the layout in panels, and the conversion to PNG and PDF.
- `example` draws the outlier paper's worked example.
- `experiments` draws the outlier paper's experiments from our runs.
- `against_published` sets our results beside the published ones.
- `dtization` draws the figures of the study of DTization.
"""
