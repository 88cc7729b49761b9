CREATE TABLE concepts (
    concept INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,             -- gene, disease, or a collection's name
    id TEXT NOT NULL,
    name TEXT NOT NULL
);
CREATE TABLE documents (
    document INTEGER PRIMARY KEY,   -- rises with the year
    id TEXT NOT NULL,
    year INTEGER,
    title TEXT NOT NULL,
    journal TEXT NOT NULL,
    retracted INTEGER NOT NULL
);
CREATE TABLE mentions (
    concept INTEGER NOT NULL REFERENCES concepts,
    document INTEGER NOT NULL REFERENCES documents,
    count INTEGER NOT NULL
);
CREATE TABLE sentences (
    sentence INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents,
    text TEXT NOT NULL
);
CREATE TABLE evidence (
    gene INTEGER NOT NULL REFERENCES concepts,
    disease INTEGER NOT NULL REFERENCES concepts,
    sentence INTEGER NOT NULL REFERENCES sentences,
    gene_start INTEGER NOT NULL,    -- half-open UTF-8 byte ranges in the sentence
    gene_end INTEGER NOT NULL,
    disease_start INTEGER NOT NULL,
    disease_end INTEGER NOT NULL,
    probability REAL NOT NULL,
    finding TEXT NOT NULL,          -- association, negative or none
    inherited INTEGER NOT NULL      -- 1 if the sentence names a subtype of the disease
);
CREATE TABLE pairs (
    gene INTEGER NOT NULL REFERENCES concepts,
    disease INTEGER NOT NULL REFERENCES concepts,
    year INTEGER,                   -- the counts are that year's alone
    adjacent INTEGER NOT NULL,
    sentences INTEGER NOT NULL,
    documents INTEGER NOT NULL
);
