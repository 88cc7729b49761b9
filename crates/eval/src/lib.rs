//! Evaluation metrics for ranked and classified associations.
