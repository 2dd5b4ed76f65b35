"""Protocols, measures, baselines, results and the estimator."""
