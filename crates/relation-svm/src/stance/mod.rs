//! Whether a sentence states a link, denies it or asks about it.
//!
//! Corpora cannot teach this: GAD and BioRED both label many denials as relations. So these are
//! rules, on words alone, which a wrong parse cannot upset.

mod clause;
mod cue;

use serde::{Deserialize, Serialize};

use crate::sentence::Word;
use clause::Item;
pub(crate) use cue::{Cue, cue};

/// Words after which "not" denies nothing.
const NOT_DENYING: &[&str] =
    &["only", "just", "merely", "simply", "all", "always", "surprisingly", "uncommon", "least"];

/// How a sentence treats a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Stance {
    /// Neither of the others. Whether it states a link is for the SVM to say.
    Stated,
    /// "No association was found between …", "… is unlikely to cause …", "A but not B …".
    Denied,
    /// "We tested whether …", "The role of … is unclear", a sentence of method, or background that
    /// the document goes on to deny.
    Asked,
}

/// The stance towards the words at `first` and `last`.
pub(crate) fn of(words: &[Word<'_>], first: usize, last: usize) -> Stance {
    use Cue::{Aim, Deny, Examine, Known, Method, No, Not, Unknown};
    if is_under_methods(words) {
        return Stance::Asked;
    }
    let is_cue = |word: &Word<'_>| {
        matches!(word.cue, Not | No | Deny | Examine | Aim | Known | Method | Unknown)
    };
    if !words.iter().any(is_cue) {
        return Stance::Stated;
    }
    let Some(mut items) = clause::without_exceptions(&clause::items(words, [first, last])) else {
        return Stance::Denied;
    };
    let last = items.iter().rposition(|item| item.ours).expect("the pair is never taken out");
    let range = clause::around(&mut items, last);
    let (items, rest) = (&items[range.clone()], &items[range.end..]);
    let last = last - range.start;
    let first = items.iter().position(|item| item.ours).filter(|&first| first < last).unwrap_or(0);
    let finite = items[first..last].iter().any(|item| item.cue == Cue::Auxiliary)
        || items[first..last].iter().any(|item| item.cue == Cue::Link && item.text.ends_with('s'));
    let concluded = items[..last].iter().rposition(|item| item.cue == Cue::Conclude);
    let presupposed = items.iter().any(|item| item.is(&["mechanism", "mechanisms", "how", "why"]));
    let has_result = items.iter().any(|item| matches!(item.cue, Cue::Link | Cue::Conclude));
    let clause = Clause { items, first, last, finite, concluded, presupposed, has_result };

    let question = items.iter().any(|item| item.cue == Aim);
    let stances = (0..items.len()).map(|at| clause.at(at));
    let stance = stances.fold(Stance::Stated, |so_far, next| match (so_far, next) {
        // What follows "whether" is asked, even if it holds a "not".
        (Stance::Asked, Stance::Denied) if !question => next,
        (Stance::Stated, _) => next,
        _ => so_far,
    });
    // "We tested G in D but found no association"; "G and D: lack of association".
    let open = stance == Stance::Asked || rest.first().is_some_and(|item| item.text == ":");
    if !open || rest.iter().any(|item| item.mention) {
        return stance;
    }
    let answer =
        Clause { items: rest, first: rest.len(), last: rest.len(), concluded: None, ..clause };
    if (0..rest.len()).any(|at| answer.at(at) == Stance::Denied) {
        Stance::Denied
    } else if stance == Stance::Asked
        && rest.iter().take(4).any(|item| item.cue == Cue::Conclude)
        && rest[0].cue != Cue::Relative
    {
        Stance::Stated
    } else {
        stance
    }
}

/// Whether the sentence opens with the heading of a structured abstract's methods.
fn is_under_methods(words: &[Word<'_>]) -> bool {
    let Some(end) = words.iter().take(6).position(|word| word.form.text == ":") else {
        return false;
    };
    let has = |name: &str| words[..end].iter().any(|it| it.form.text.eq_ignore_ascii_case(name));
    ["method", "methods", "design"].into_iter().any(has)
        && !["results", "findings", "background"].into_iter().any(has)
}

#[derive(Clone, Copy)]
struct Clause<'a> {
    items: &'a [Item<'a>],
    /// The mentions' places; `first` is 0 if that mention is in an earlier clause.
    first: usize,
    last: usize,
    /// Whether the main verb lies between the mentions, so that what follows them is a detail.
    finite: bool,
    /// The last verb of finding before the later mention.
    concluded: Option<usize>,
    /// Whether the clause is about how the link works, and so takes it as given.
    presupposed: bool,
    /// Whether it has any verb of linking or finding.
    has_result: bool,
}

impl Clause<'_> {
    /// What the word at `at` makes of the pair.
    fn at(&self, at: usize) -> Stance {
        use Cue::{Auxiliary, Conclude, Evidence, Examine, Known, Link, Variant};
        let item = self.items[at];
        let next = |count: usize| self.items[at + 1..].iter().take(count);
        let previous = |count: usize| self.items[..at].iter().rev().take(count);
        let soon = |count, cues: &[Cue]| next(count).any(|it| cues.contains(&it.cue));
        let soon_word = |count, words: &[&str]| next(count).any(|it| it.is(words));
        let passive = previous(2).any(|it| matches!(it.cue, Auxiliary | Cue::Not));
        let (between, trailing) = (self.first <= at && at < self.last, at > self.last);
        let when = |holds: bool, stance| if holds { stance } else { Stance::Stated };
        if trailing && self.finite && item.text != "?" {
            return Stance::Stated;
        }
        match item.cue {
            Cue::Not if soon_word(1, NOT_DENYING) || soon_word(1, &["develop"]) => Stance::Stated,
            Cue::Not if soon_word(2, &["exclude", "excluded", "rule", "ruled"]) => Stance::Asked,
            Cue::Not
                if soon(3, &[Known, Examine, Cue::Method])
                    && !soon(3, &[Link, Evidence, Conclude]) =>
            {
                when(!self.presupposed && !soon_word(4, &["previously", "before"]), Stance::Asked)
            }
            // A variant that is "not found in controls" supports the link.
            Cue::Not if soon_word(2, &["found", "detected", "observed", "present", "seen"]) => {
                let controls = ["control", "controls", "healthy", "normal", "unaffected"];
                when(!soon_word(7, &controls), Stance::Denied)
            }
            Cue::Not => {
                let governs = soon(4, &[Link, Evidence, Conclude, Variant]);
                let verbal = passive || !item.is(&["not"]);
                when(governs || between && verbal, Stance::Denied)
            }
            // Nitric oxide.
            Cue::No if item.text == "NO" => Stance::Stated,
            Cue::No if item.is(&["no"]) => {
                let noun = next(5).take_while(|it| !matches!(it.cue, Auxiliary | Cue::Comma));
                let denied = noun.clone().any(|it| matches!(it.cue, Evidence | Variant))
                    || soon(2, &[Link])
                    || next(2).any(|it| it.ours);
                when(denied, Stance::Denied)
            }
            Cue::No => when(!trailing || soon(6, &[Link, Evidence]), Stance::Denied),
            Cue::Deny if previous(2).any(|it| it.cue == Cue::Not) => Stance::Stated,
            Cue::Deny => {
                let denied = match item.text.to_ascii_lowercase().as_str() {
                    "lack" | "lacks" | "little" | "insufficient" => {
                        next(3).take_while(|it| !it.mention).any(|it| it.cue == Evidence)
                    }
                    "absence" => soon(2, &[Evidence]) || at == 0 && soon(3, &[Variant]),
                    "against" => soon_word(3, &["role", "association", "involvement", "link"]),
                    "fail" | "fails" | "failed" | "failure" | "unable" => {
                        soon_word(1, &["to"]) && soon(3, &[Conclude, Evidence, Link])
                    }
                    "unrelated" | "unlinked" | "irrelevant" => soon_word(1, &["to"]) && !trailing,
                    "independent" => passive && between && soon_word(1, &["of"]),
                    "similar" | "comparable" => {
                        passive && soon_word(1, &["in", "between", "among"])
                    }
                    "rule" | "rules" | "ruled" => soon_word(1, &["out"]),
                    "negative" => soon_word(1, &["for"]) && next(3).any(|it| it.ours),
                    "exclusion" => at == 0,
                    _ => true,
                };
                when(denied, Stance::Denied)
            }
            _ if self.concluded.is_some_and(|verb| at < verb && self.is_finding(verb)) => {
                Stance::Stated
            }
            Cue::Aim => when(!trailing || item.text == "?", Stance::Asked),
            Cue::Examine if item.is(&["study", "test", "screen", "measure"]) => {
                when(!trailing && previous(1).any(|it| it.is(&["to", "we"])), Stance::Asked)
            }
            Cue::Examine => {
                let active = previous(3).any(|it| it.is(&["we", "to", "study", "authors"]));
                when(!self.presupposed && (passive || active && !trailing), Stance::Asked)
            }
            Cue::Method => {
                // In "was raised compared with", the participle is not the verb.
                let past = previous(1).any(|it| it.is(&["was", "were", "also", "then"]));
                let pending = previous(3).any(|it| it.is(&["remain", "remains"]));
                when(past && !self.has_result || pending && !self.presupposed, Stance::Asked)
            }
            Cue::Unknown => when(passive && !self.presupposed, Stance::Asked),
            Cue::Known => {
                let pending = previous(1).any(|it| it.is(&["poorly", "incompletely"]))
                    || previous(3).any(|it| it.is(&["remain", "remains", "little"]));
                when(pending && !self.presupposed, Stance::Asked)
            }
            _ => Stance::Stated,
        }
    }

    /// Whether the verb reports a result, as in "we found that", and not an aim, as in "to find".
    fn is_finding(&self, verb: usize) -> bool {
        let subject = verb > 0 && self.items[verb - 1].is(&["we"]);
        subject
            || self.items[verb + 1].is(&["that"]) && verb > 0 && !self.items[verb - 1].is(&["to"])
    }
}
