//! Denials and questions. In each sentence the pair is `G` and `D`; `G2` and `D2` are other mentions.

use proptest::prelude::*;
use relation_svm::{Role, Sentence, Stance};

fn stance(words: &[&str]) -> Stance {
    let mut sentence = Sentence::new(words.iter().copied());
    for (index, &word) in words.iter().enumerate() {
        match word {
            "G" | "G2" => sentence.mark(index, Role::Gene).unwrap(),
            "D" | "D2" => sentence.mark(index, Role::Disease).unwrap(),
            _ => {}
        }
    }
    let place = |name| words.iter().position(|&word| word == name).unwrap();
    sentence.candidate(place("G"), place("D")).unwrap().stance()
}

fn assert_all(expected: Stance, sentences: &[&str]) {
    let found = sentences.iter().map(|text| (text, stance(&text.split(' ').collect::<Vec<_>>())));
    let wrong: Vec<_> = found.filter(|&(_, stance)| stance != expected).collect();
    assert!(wrong.is_empty(), "not {expected:?}: {wrong:#?}");
}

#[test]
fn denials_are_found() {
    assert_all(
        Stance::Denied,
        &[
            "G does not raise D risk .",
            "G is not associated with D .",
            "No association was found between G and D .",
            "No significant association ( p = 0.4 ; n = 90 ) of G with D was seen .",
            "We found no evidence that G causes D .",
            "An association between G and D could not be confirmed .",
            "Lack of association between G and D in two cohorts",
            "G and D : no evidence of linkage",
            "We failed to replicate the link between G and D .",
            "Neither G2 nor G was linked to D .",
            "None of the G variants predicted D .",
            "G is unlikely to underlie D .",
            "G2 , but not G , is associated with D .",
            "G was associated with D2 but not with D .",
            "G was associated with D2 , whereas it was not associated with D .",
            "G genotypes were similar in D patients and controls .",
            "G levels did not differ between D patients and controls .",
            "These data argue against a role for G in D .",
            "We tested G in D but found no association .",
            "No G mutations were detected in 40 families with D .",
            "G , a kinase , has no effect on D .",
            "Although G2 causes D2 , G does not cause D .",
            "G was , however , unrelated to D .",
            "G was excluded as the cause of D .",
        ],
    );
}

#[test]
fn questions_are_found() {
    assert_all(
        Stance::Asked,
        &[
            "We tested whether G is associated with D .",
            "We tested whether or not G , a kinase , causes D .",
            "The aim of this study was to find G variants in D .",
            "To investigate the role of G in D , we recruited 90 twins .",
            "The role of G in D remains unclear .",
            "The association between G and D was examined .",
            "The effect of G on D has not been studied .",
            "It is not known if G causes D .",
            "Is G a risk factor for D ?",
            "We hypothesized that G protects against D .",
            "Little is known about G in D .",
            "METHODS : We typed G in 80 patients with D .",
            "G was stained in D sections .",
            "G levels were determined in 80 patients with D .",
        ],
    );
}

#[test]
fn other_negations_and_questions_leave_a_statement_alone() {
    assert_all(
        Stance::Stated,
        &[
            "G raises D risk .",
            "G not only causes D2 but also D .",
            "G is not only a marker of D .",
            "G , but not G2 , is associated with D .",
            "G but not G2 promotes D .",
            "G but not G2 in D",
            "G was associated with D but not with D2 .",
            "G is associated with D , but no association with age was found .",
            "G is not associated with D2 but causes D .",
            "Although G2 was not linked to D2 , G was linked to D .",
            "G mutations cause D in patients with no family history .",
            "Lack of G causes D .",
            "Mice without G did not develop D .",
            "The G variant of this D family was not found in 200 controls .",
            "G , which is not expressed in liver , causes D .",
            "We sequenced G , the gene responsible for D .",
            "We screened 90 genes and found that G causes D .",
            "We examined G in D and found a strong association .",
            "The mechanism by which G causes D is unknown .",
            "G raises NO levels and the risk of D .",
            "G mutations were found in three unrelated patients with D .",
            "This study shows that G protects against D .",
            "D is determined by G .",
            "G was raised compared with controls in D .",
            "METHODS AND RESULTS : G was raised in D .",
            "G is an independent risk factor for D .",
        ],
    );
}

proptest! {
    #[test]
    fn any_run_of_cues_has_a_stance(
        words in prop::collection::vec(prop::sample::select(&[
            ",", "(", ")", ":", "and", "but", "not", "no", "although", "which", "that", "is", "the",
            "found", "we", "tested", "whether", "lack", "role", "G2", "D2", "in", "?", "x",
        ][..]), 0..14),
        gene in 0..15usize,
        disease in 0..16usize,
    ) {
        let cues = ["not", "no", "tested", "whether", "lack", "?"];
        let plain = !words.iter().any(|word| cues.contains(word));
        let mut words = words;
        words.insert(gene.min(words.len()), "G");
        words.insert(disease.min(words.len()), "D");
        prop_assert!(stance(&words) == Stance::Stated || !plain);
    }
}
