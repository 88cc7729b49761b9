//! A dependency-path SVM for relation extraction.
