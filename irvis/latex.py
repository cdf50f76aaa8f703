"""Text for LaTeX."""

import re
import unicodedata

# Each character that pdfLaTeX would misread or refuse, and then its command.
COMMANDS = r"""
& \& % \% $ \$ # \# _ \_ { \{ } \} - -{} \ \textbackslash{} ~ \textasciitilde{} ^ \textasciicircum{}
< \textless{} > \textgreater{} | \textbar{} " \textquotedbl{} ` \textasciigrave{} – --{} — ---{}
‘ `{} ’ '{} “ ``{} ” ''{} … \dots{} € \texteuro{} ≤ $\leq$ ≥ $\geq$ ≠ $\neq$ ≈ $\approx$ ∞ $\infty$
→ $\to$ ← $\gets$ − $-$ √ $\surd$ ∑ $\sum$ ∈ $\in$ ℓ $\ell$
∅ $\emptyset$ ∆ $\Delta$ ∇ $\nabla$ ∂ $\partial$ ′ $'$
₀ $_0$ ₁ $_1$ ₂ $_2$ ₃ $_3$ α $\alpha$ β $\beta$ γ $\gamma$ δ $\delta$ ε $\varepsilon$ ϵ $\epsilon$
ζ $\zeta$ η $\eta$ θ $\theta$ ι $\iota$ κ $\kappa$ λ $\lambda$ μ $\mu$ ν $\nu$ ξ $\xi$ ο $o$ π $\pi$
ρ $\rho$ ς $\varsigma$ σ $\sigma$ τ $\tau$ υ $\upsilon$ φ $\varphi$ χ $\chi$ ψ $\psi$ ω $\omega$
Α A Β B Γ $\Gamma$ Δ $\Delta$ Ε E Ζ Z Η H Θ $\Theta$ Ι I Κ K Λ $\Lambda$ Μ M Ν N Ξ $\Xi$ Ο O Π $\Pi$
Ρ P Σ $\Sigma$ Τ T Υ $\Upsilon$ Φ $\Phi$ Χ X Ψ $\Psi$ Ω $\Omega$"""
SPECIAL = str.maketrans(dict(re.findall(r"(\S) (\S+)", COMMANDS)) | {"\n": " "})


def escape(words: str) -> str:
    """Quote text for pdfLaTeX. A character that its standard fonts lack is written as its code point."""
    quoted = unicodedata.normalize("NFC", words).translate(SPECIAL)
    return re.sub("[^ -~¡-ž]|[ĦħĸĿŀŉŦŧ]", lambda at: f"[U+{ord(at[0]):04X}]", quoted)
