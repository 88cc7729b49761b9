//! A fast word2vec trainer.
