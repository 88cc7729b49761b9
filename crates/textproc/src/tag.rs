//! Part-of-speech tags.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! tags {
    ($($variant:ident $penn:literal $universal:literal $meaning:literal,)*) => {
        /// A Penn Treebank part-of-speech tag, in one byte.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[repr(u8)]
        pub enum Tag {
            $(#[doc = $meaning] $variant,)*
        }

        impl Tag {
            /// Every tag, in the order of `tag as u8`.
            pub const ALL: &[Tag] = &[$(Tag::$variant,)*];

            /// The tag's name in the Penn Treebank, such as `NNS`.
            pub fn penn(self) -> &'static str {
                match self {
                    $(Tag::$variant => $penn,)*
                }
            }

            /// The nearest universal tag, such as `NOUN`.
            pub fn universal(self) -> &'static str {
                match self {
                    $(Tag::$variant => $universal,)*
                }
            }

            /// The tag with this Penn Treebank name.
            pub fn from_penn(name: &str) -> Option<Tag> {
                match name {
                    $($penn => Some(Tag::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

tags! {
    Nn "NN" "NOUN" "Singular or mass noun.",
    Nns "NNS" "NOUN" "Plural noun.",
    Nnp "NNP" "PROPN" "Singular proper noun.",
    Nnps "NNPS" "PROPN" "Plural proper noun.",
    Jj "JJ" "ADJ" "Adjective.",
    Jjr "JJR" "ADJ" "Comparative adjective.",
    Jjs "JJS" "ADJ" "Superlative adjective.",
    Afx "AFX" "ADJ" "Detached affix.",
    Vb "VB" "VERB" "Verb, base form.",
    Vbd "VBD" "VERB" "Verb, past tense.",
    Vbg "VBG" "VERB" "Gerund or present participle.",
    Vbn "VBN" "VERB" "Past participle.",
    Vbp "VBP" "VERB" "Verb, present tense, not third person singular.",
    Vbz "VBZ" "VERB" "Verb, present tense, third person singular.",
    Md "MD" "VERB" "Modal verb.",
    Rb "RB" "ADV" "Adverb.",
    Rbr "RBR" "ADV" "Comparative adverb.",
    Rbs "RBS" "ADV" "Superlative adverb.",
    Wrb "WRB" "ADV" "Wh-adverb.",
    In "IN" "ADP" "Preposition or subordinating conjunction.",
    Rp "RP" "ADP" "Particle.",
    To "TO" "PART" "The infinitive's *to*.",
    Pos "POS" "PART" "Possessive ending.",
    Cc "CC" "CCONJ" "Coordinating conjunction.",
    Cd "CD" "NUM" "Number.",
    Dt "DT" "DET" "Determiner.",
    Pdt "PDT" "DET" "Predeterminer.",
    Wdt "WDT" "DET" "Wh-determiner.",
    PrpPossessive "PRP$" "DET" "Possessive pronoun.",
    WpPossessive "WP$" "DET" "Possessive wh-pronoun.",
    Prp "PRP" "PRON" "Personal pronoun.",
    Wp "WP" "PRON" "Wh-pronoun.",
    Ex "EX" "PRON" "Existential *there*.",
    Uh "UH" "INTJ" "Interjection.",
    Fw "FW" "X" "Foreign word.",
    Ls "LS" "X" "List marker.",
    Sym "SYM" "SYM" "Symbol.",
    Dollar "$" "SYM" "Currency sign.",
    Pound "#" "SYM" "Number sign.",
    Hyph "HYPH" "PUNCT" "Hyphen or slash within a compound.",
    Comma "," "PUNCT" "Comma.",
    Period "." "PUNCT" "The mark that ends a sentence.",
    Colon ":" "PUNCT" "Colon, semicolon or dash.",
    LeftBracket "-LRB-" "PUNCT" "Opening bracket.",
    RightBracket "-RRB-" "PUNCT" "Closing bracket.",
    LeftQuote "``" "PUNCT" "Opening quotation mark.",
    RightQuote "''" "PUNCT" "Closing quotation mark.",
    Nfp "NFP" "PUNCT" "Other punctuation.",
    Unknown "XX" "X" "None of these.",
}

impl Tag {
    /// Whether this is a common or proper noun.
    pub fn is_noun(self) -> bool {
        matches!(self, Tag::Nn | Tag::Nns | Tag::Nnp | Tag::Nnps)
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.penn())
    }
}
