"""Text in the form that pdfLaTeX needs."""

import re
import unicodedata

# What to write for each character that pdfLaTeX would misread or refuse.
# fmt: off
SPECIAL = str.maketrans({
    # Characters that mean something to LaTeX, or that it would join or print as others.
    "\n": " ", "&": r"\&", "%": r"\%", "$": r"\$", "#": r"\#", "_": r"\_", "{": r"\{", "}": r"\}",
    "-": "-{}", "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    # Punctuation.
    "–": "--{}", "—": "---{}", "‘": "`{}", "’": "'{}", "“": "``{}", "”": "''{}", "…": r"\dots{}",
    "€": r"\texteuro{}", "\N{NO-BREAK SPACE}": "~",
    # Mathematical signs.
    "≤": r"$\leq$", "≥": r"$\geq$", "≠": r"$\neq$", "≈": r"$\approx$", "∞": r"$\infty$",
    "→": r"$\to$", "←": r"$\gets$", "−": "$-$", "√": r"$\surd$", "∑": r"$\sum$", "∈": r"$\in$",
    "ℓ": r"$\ell$", "∆": r"$\Delta$", "∇": r"$\nabla$", "∂": r"$\partial$", "′": "$'$", "₀": "$_0$",
    "₁": "$_1$", "₂": "$_2$", "₃": "$_3$",
    "∅": r"$\emptyset$", "⊆": r"$\subseteq$", "∩": r"$\cap$", "∪": r"$\cup$", "✓": r"$\surd$",
    # Greek letters. Those that look like Latin ones have no command.
    "α": r"$\alpha$", "β": r"$\beta$", "γ": r"$\gamma$", "δ": r"$\delta$", "ε": r"$\varepsilon$",
    "ϵ": r"$\epsilon$", "ζ": r"$\zeta$", "η": r"$\eta$", "θ": r"$\theta$", "ι": r"$\iota$",
    "κ": r"$\kappa$", "λ": r"$\lambda$", "μ": r"$\mu$", "ν": r"$\nu$", "ξ": r"$\xi$", "ο": "$o$",
    "π": r"$\pi$", "ρ": r"$\rho$", "ς": r"$\varsigma$", "σ": r"$\sigma$", "τ": r"$\tau$",
    "υ": r"$\upsilon$", "φ": r"$\varphi$", "χ": r"$\chi$", "ψ": r"$\psi$", "ω": r"$\omega$",
    "Α": "A", "Β": "B", "Γ": r"$\Gamma$", "Δ": r"$\Delta$", "Ε": "E", "Ζ": "Z", "Η": "H",
    "Θ": r"$\Theta$", "Ι": "I", "Κ": "K", "Λ": r"$\Lambda$", "Μ": "M", "Ν": "N", "Ξ": r"$\Xi$",
    "Ο": "O", "Π": r"$\Pi$", "Ρ": "P", "Σ": r"$\Sigma$", "Τ": "T", "Υ": r"$\Upsilon$",
    "Φ": r"$\Phi$", "Χ": "X", "Ψ": r"$\Psi$", "Ω": r"$\Omega$",
})
# fmt: on

# The standard fonts have printable ASCII and all from ¡ to ž, but for the eight letters listed.
UNPRINTABLE = re.compile("[^ -~¡-ž]|[ĦħĸĿŀŉŦŧ]")


def escape(text: str) -> str:
    r"""Return the text as LaTeX. A character that the standard fonts lack becomes its code point.

    >>> print(escape("5% of λ, 中"))
    5\% of $\lambda$, [U+4E2D]
    """
    composed = unicodedata.normalize("NFC", text)  # a letter and its accent as one character
    replaced = composed.translate(SPECIAL)
    return UNPRINTABLE.sub(lambda match: f"[U+{ord(match.group()):04X}]", replaced)
