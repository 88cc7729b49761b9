//! Phrases that name several things at once.

/// The names in `breast and ovarian cancer`, `cancer of the lung or liver`, `BRCA1/2` or
/// `MMP-2 and -9`. Empty if the phrase is not of that kind.
pub(crate) fn conjuncts(phrase: &str) -> Vec<String> {
    let marked = phrase.replace(" and/or ", ",").replace(" and ", ",").replace(" or ", ",");
    let parts: Vec<_> = marked.split([',', '/']).map(str::trim).filter(|p| !p.is_empty()).collect();
    let (&[first, .., last], 2..=8) = (&parts[..], parts.len()) else { return Vec::new() };
    let is_tail = |part: &&str| {
        let tail = part.trim_start_matches('-');
        tail.len() <= 2 || crate::fold::is_greek(tail) || tail == "III"
    };
    if parts[1..].iter().all(is_tail) {
        let numbered = first.trim_end_matches(|c: char| c.is_ascii_digit());
        let stem = match first.rfind([' ', '-']) {
            _ if numbered.len() < first.len() => numbered,
            Some(at) => &first[..at],
            None => first.trim_end_matches(|c: char| c.is_lowercase() || !c.is_ascii()),
        };
        let others = parts[1..].iter().map(|tail| format!("{stem} {tail}"));
        return [first.to_owned()].into_iter().chain(others).collect();
    }
    if let Some(at) = first.rfind(" of ") {
        let others = parts[1..].iter().map(|part| format!("{} of {part}", &first[..at]));
        return [first.to_owned()].into_iter().chain(others).collect();
    }
    let head = last.split_once(' ').map_or("", |words| words.1);
    let complete = |part: &&str| {
        if part.ends_with(head) { (*part).to_owned() } else { format!("{part} {head}") }
    };
    parts.iter().map(complete).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_words_go_to_every_conjunct() {
        assert_eq!(conjuncts("breast and/or ovarian cancer"), ["breast cancer", "ovarian cancer"]);
        assert_eq!(conjuncts("cancer of lung or liver"), ["cancer of lung", "cancer of liver"]);
        assert_eq!(conjuncts("BRCA1/2"), ["BRCA1", "BRCA 2"]);
        assert!(conjuncts("breast cancer").is_empty());
    }
}
