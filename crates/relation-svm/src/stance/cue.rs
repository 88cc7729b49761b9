//! The English words that the rules of stance look for.

/// What a word can signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cue {
    Other,
    Comma,
    Open,
    Close,
    Stop,
    And,
    But,
    Although,
    Relative,
    Auxiliary,
    Not,
    No,
    /// A word that denies in some settings.
    Deny,
    /// A verb or adjective of linking.
    Link,
    /// A noun for a link or for grounds to believe in one.
    Evidence,
    Variant,
    /// A verb of finding.
    Conclude,
    /// A verb of looking.
    Examine,
    /// A participle of procedure.
    Method,
    /// A word that opens a question.
    Aim,
    /// A word for what is known, which is a question when denied.
    Known,
    Unknown,
}

/// The cue of a word in lower case.
#[rustfmt::skip]
pub(crate) fn cue(word: &str) -> Cue {
    match word {
        "," => Cue::Comma,
        "(" | "[" => Cue::Open,
        ")" | "]" => Cue::Close,
        ";" | ":" => Cue::Stop,
        "and" => Cue::And,
        "but" | "whereas" | "however" => Cue::But,
        "although" | "though" | "while" | "whilst" | "despite" | "because" | "since" | "unlike"
            => Cue::Although,
        "which" | "who" | "whom" | "whose" | "where" => Cue::Relative,
        "is" | "are" | "was" | "were" | "be" | "been" | "has" | "have" | "had" | "do" | "does"
            | "did" | "can" | "could" | "may" | "might" | "will" | "would" | "should" | "remain"
            | "remains" | "remained" | "seem" | "seems" | "appear" | "appears" => Cue::Auxiliary,
        "not" | "n't" | "cannot" | "never" | "isn't" | "aren't" | "wasn't" | "weren't" | "don't"
            | "doesn't" | "didn't" | "couldn't" => Cue::Not,
        "no" | "none" | "neither" | "nor" => Cue::No,
        "lack" | "lacks" | "irrelevant" | "absence" | "little" | "against" | "insufficient" | "fail" | "fails" | "failed"
            | "failure" | "unable" | "unlikely" | "unrelated" | "unlinked" | "unassociated"
            | "exclude" | "excludes" | "excluded" | "exclusion" | "rule" | "rules" | "ruled"
            | "refute" | "refutes" | "refuted" | "dispensable" | "independent" | "similar"
            | "comparable" | "unchanged" | "unaltered" | "negative" => Cue::Deny,
        "associated" | "associate" | "associates" | "linked" | "related" | "correlated"
            | "correlate" | "correlates" | "cause" | "causes" | "caused" | "causing" | "causative"
            | "contribute" | "contributes" | "contributed" | "involved" | "implicated"
            | "responsible" | "due" | "confer" | "confers" | "conferred" | "predispose"
            | "predisposes" | "predict" | "predicts" | "predictive" | "affect" | "affects"
            | "differ" | "differs" | "differed" | "different" | "significant" | "significantly"
            | "underlie" | "underlies" | "play" | "plays" | "risk" | "susceptibility" => Cue::Link,
        "association" | "associations" | "evidence" | "correlation" | "correlations" | "link"
            | "linkage" | "relationship" | "relationships" | "relation" | "difference"
            | "differences" | "effect" | "effects" | "role" | "influence" | "impact" | "support"
            | "contribution" | "involvement" | "significance" | "replication" | "change"
            | "changes" | "increase" | "excess" => Cue::Evidence,
        "mutation" | "mutations" | "mutated" | "variant" | "variants" | "variation" | "variations"
            | "polymorphism" | "polymorphisms" | "allele" | "alleles" | "genotype" | "genotypes"
            | "haplotype" | "haplotypes" | "snp" | "snps" | "deletion" | "deletions" | "expansion"
            | "expansions" => Cue::Variant,
        "find" | "found" | "show" | "shows" | "showed" | "shown" | "showing" | "suggest"
            | "suggests" | "suggested" | "suggesting" | "indicate" | "indicates" | "indicated"
            | "indicating" | "demonstrate" | "demonstrates" | "demonstrated" | "demonstrating"
            | "reveal" | "reveals" | "revealed" | "revealing" | "confirm" | "confirms"
            | "confirmed" | "confirming" | "conclude" | "concluded" | "identify" | "identified"
            | "detect" | "detected" | "observe" | "observed" | "replicate" | "replicated"
            | "discovered" | "supports" | "supported" | "seen" | "provide" | "report" | "validate"
            => Cue::Conclude,
        "investigate" | "investigated" | "investigates" | "examine" | "examined" | "examines"
            | "evaluate" | "evaluated" | "evaluates" | "assess" | "assessed" | "test" | "tested"
            | "analyze" | "analyzed" | "analyse" | "analysed" | "study" | "studied" | "explore"
            | "explored" | "determine" | "screen" | "screened" | "genotyped" | "sequenced"
            | "measure" | "measured" | "compare" | "clarify" | "elucidate" | "searched"
            => Cue::Examine,
        "determined" | "performed" | "amplified" | "used" | "recruited" | "enrolled" | "obtained"
            | "collected" | "matched" | "quantified" | "assayed" | "conducted" | "included"
            | "stained" | "immunostained" | "extracted" | "purified" | "cultured" | "stored"
            | "recorded" | "drawn" | "taken" | "typed" | "fixed" | "compared" => Cue::Method,
        "whether" | "aim" | "aims" | "aimed" | "sought" | "hypothesized" | "hypothesised"
            | "hypothesize" | "hypothesise" | "asked" | "?" => Cue::Aim,
        "known" | "understood" | "clear" | "established" | "elucidated" | "reported" | "described"
            | "defined" | "characterized" | "characterised" => Cue::Known,
        "unknown" | "unclear" | "uncertain" | "controversial" | "unexplored" | "elusive"
            | "inconclusive" | "inconsistent" | "conflicting" | "undetermined" => Cue::Unknown,
        _ => Cue::Other,
    }
}
