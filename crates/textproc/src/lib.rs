//! Readers, sentences, tokens, phrases and syntax for biomedical text.
