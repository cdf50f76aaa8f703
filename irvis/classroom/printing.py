"""`print_style`, with which the handout and a homework sheet fit A4 paper."""

from importlib.resources import files

from IPython.display import display


def print_style(points: float) -> None:
    """Put printing.css into the notebook's outputs, and so into its export to HTML.

    `points` is the size of the type. The style applies only on paper, so it changes nothing
    in JupyterLab or in the book.
    """
    css = files(__package__).joinpath("printing.css").read_text("utf-8")
    css += f":root {{ --print-size: {points}pt; }}"
    note = "To print this notebook, export it with: jupyter nbconvert --to html --no-input"
    display({"text/html": f"<style>{css}</style>", "text/plain": note}, raw=True)
