"""How far to trust each feature: the weights that fit evidence to the true classes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

#: The L2 penalty on weights. The loss is a sum, so it matters less as rows grow.
_PENALTY = 5.0


@dataclass(frozen=True)
class Objective:
    """The log loss of labelled rows. Evidence is an array of features by those rows by classes."""

    classes: NDArray[np.intp]
    #: Each row's weight, with a mean of 1.
    row_weights: Floats
    log_priors: Floats

    def log_loss(self, evidence: Floats, weights: Floats) -> float:
        return self._loss(self._log_posteriors(evidence, weights)) / len(self.classes)

    def fit(self, evidence: Floats) -> Floats:
        """The weights, none below 0, that minimise Σ log loss + penalty / 2 × Σ weight²."""
        from scipy.optimize import minimize

        flat = evidence.reshape(len(evidence), -1)
        # One feature's evidence can be 1e9 times another's. Steps that are scaled by a rough
        # curvature reach the same optimum, and far sooner.
        scale = 1 / np.sqrt(0.2 * np.einsum("ij,ij->i", flat, flat) / evidence.shape[2] + _PENALTY)

        def loss_and_gradient(scaled: Floats) -> tuple[float, Floats]:
            weights = scaled * scale
            log_posteriors = self._log_posteriors(evidence, weights)
            errors = np.exp(log_posteriors)
            errors[np.arange(len(errors)), self.classes] -= 1
            errors *= self.row_weights[:, None]
            gradient = np.einsum("fc,c->f", flat, errors.ravel()) + _PENALTY * weights
            return self._loss(log_posteriors) + _PENALTY / 2 * (weights @ weights), gradient * scale

        found = minimize(
            loss_and_gradient,
            np.zeros(len(flat)),
            jac=True,
            method="L-BFGS-B",
            bounds=[(0, None)] * len(flat),
            options={"maxiter": 100, "ftol": 1e-7},
        )
        # Three digits are all that the rows can tell, and are the same on every machine.
        return np.array([float(f"{weight:.3g}") for weight in found.x * scale])

    def _log_posteriors(self, evidence: Floats, weights: Floats) -> Floats:
        # einsum, unlike @, starts no threads, which at this size cost more than they save.
        scores: Floats = np.einsum("f,frc->rc", weights, evidence) + self.log_priors
        scores -= scores.max(1, keepdims=True)
        scores -= np.log(np.exp(scores).sum(1, keepdims=True))
        return scores

    def _loss(self, log_posteriors: Floats) -> float:
        true = log_posteriors[np.arange(len(self.classes)), self.classes]
        return -float((self.row_weights * true).sum())
