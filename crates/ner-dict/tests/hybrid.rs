//! Training a CRF on invented sentences, and recognising with it.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use ner_dict::{
    Entry, Error, Example, Kind, Label, Library, Model, Params, Recognizer, Source, Training,
    WordClasses,
};

fn dictionary() -> Recognizer {
    let entries = [
        Entry::new(Kind::Gene, "G:1", "ZORB1").synonyms(["TGQ-beta 1"]),
        Entry::new(Kind::Disease, "D:1", "quoll kidney dystrophy"),
        Entry::new(Kind::Disease, "D:2", "wombat dystrophy"),
    ];
    let library = Library::builder().vocabulary(entries.into_iter().collect()).block(["BAD7"]);
    Recognizer::new(library.build().unwrap(), Params::default().check().unwrap()).unwrap()
}

/// Each example marks one kind only, as pooled corpora do.
fn examples() -> Vec<Example> {
    let genes = ["ZORB1", "QX7", "hPLO2", "MRT44", "KWA3", "DDY12"];
    let diseases = [
        "quoll kidney dystrophy",
        "red dystrophy",
        "old alpine dystrophy",
        "wet dystrophy",
        "zorbosis",
    ];
    let example = |n: usize| {
        let (gene, disease) = (genes[n % 6], diseases[n % 5]);
        let text = format!("Mutations in {gene} cause {disease} in children. We saw {n} of them.");
        let (name, kind) = if n % 4 < 2 { (gene, Kind::Gene) } else { (disease, Kind::Disease) };
        let start = text.find(name).unwrap();
        let labels = vec![Label { span: start..start + name.len(), kind, id: None }];
        Example { text, labels, kinds: vec![kind], ..Example::default() }
    };
    (0..240).map(example).collect()
}

fn train(progress: ControlFlow<()>) -> Result<Model, Error> {
    Training::default().check()?.train(
        &examples(),
        &[&dictionary()],
        WordClasses::default(),
        7,
        |_| progress,
    )
}

static MODEL: LazyLock<Model> = LazyLock::new(|| train(ControlFlow::Continue(())).unwrap());

fn found(text: &str) -> Vec<(&str, Vec<u32>, Source)> {
    let recognizer = dictionary().with_model(MODEL.clone());
    let resolver = |_: &Library, _: Kind, name: &str| (name == "far dystrophy").then_some(2);
    let mentions = recognizer.worker().recognize_with(text, &resolver);
    mentions
        .into_iter()
        .map(|mention| (&text[mention.span], mention.concepts, mention.source))
        .collect()
}

#[test]
fn each_mention_says_why_it_was_found() {
    assert_eq!(
        found("Mutations in VVB9 cause wombat dystrophy in children."),
        [("VVB9", vec![], Source::Crf), ("wombat dystrophy", vec![2], Source::Dictionary)]
    );
    assert_eq!(
        found("Mutations in TGQB1 cause quoll renal dystrophy in children."),
        [
            ("TGQB1", vec![0], Source::Resolver),
            ("quoll renal dystrophy", vec![1], Source::Resolver)
        ]
    );
    assert_eq!(
        found("Mutations in BAD7 cause far dystrophy in children."),
        [("far dystrophy", vec![2], Source::Resolver)]
    );
}

#[test]
fn a_relative_is_a_mention_but_no_link() {
    assert_eq!(found("Mutations in yeast ZORB1 cause wet dystrophy in children.")[0].1, [0; 0]);
    assert_eq!(found("Mutations in human ZORB1 cause wet dystrophy in children.")[0].1, [0]);
}

#[test]
fn training_repeats_exactly_and_can_be_cancelled() {
    assert_eq!(train(ControlFlow::Continue(())).unwrap().to_bytes(), MODEL.to_bytes());
    assert!(matches!(train(ControlFlow::Break(())), Err(Error::Cancelled)));
}

#[test]
fn a_model_survives_its_file_and_damage_is_noticed() {
    let mut bytes = MODEL.to_bytes();
    assert_eq!(Model::from_bytes(&bytes).unwrap(), *MODEL);
    assert!(Model::from_bytes(&bytes[..bytes.len() / 2]).is_err());
    bytes[200] ^= 1;
    assert!(Model::from_bytes(&bytes).unwrap_err().to_string().contains("damaged"));
}

#[test]
fn a_long_line_is_tagged_throughout() {
    let text = "Mutations in VVB9 cause wombat dystrophy in children. ".repeat(20_000);
    assert_eq!(found(&text).len(), 40_000);
}

#[cfg(feature = "model")]
proptest::proptest! {
    #[test]
    fn spans_slice_any_text_whatever_came_before(
        parts in proptest::collection::vec("\\PC{0,2}|[ (),./'’\u{301}β-]|ZORB1|WD|wombat dystrophy| and | cancer| gene| \\(|\\)", 0..30)
    ) {
        static HYBRID: LazyLock<Recognizer> = LazyLock::new(|| dictionary().with_model(Model::shipped()));
        let text = parts.concat();
        let mut worker = HYBRID.worker();
        worker.recognize(&parts.join(" "));
        let mentions = worker.recognize(&text);
        proptest::prop_assert!(mentions.iter().all(|m| text.get(m.span.clone()).is_some_and(|s| !s.is_empty())));
        proptest::prop_assert!(mentions.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start));
        proptest::prop_assert_eq!(mentions, HYBRID.worker().recognize(&text));
    }
}
