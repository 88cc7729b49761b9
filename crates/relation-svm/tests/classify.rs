//! The paper's features and kernel, training, and bad input.

use std::ops::ControlFlow;

use relation_svm::{
    Candidate, Capped, Error, Example, Finding, Group, Kernel, Mention, Model, Params, Role,
    Scheme, Sentence, Stance, Survey,
};

/// A sentence written as `word/head/label`, with heads from 1.
struct Parse(Vec<String>, Vec<Option<usize>>, Vec<String>);

impl Parse {
    fn new(text: &str) -> Self {
        let mut parse = Self(Vec::new(), Vec::new(), Vec::new());
        for word in text.split_whitespace() {
            let [word, head, label] = word.split('/').collect::<Vec<_>>()[..] else { panic!() };
            parse.0.push(word.to_owned());
            parse.1.push(head.parse::<usize>().unwrap().checked_sub(1));
            parse.2.push(label.to_owned());
        }
        parse
    }

    fn words(&self) -> Sentence<'_> {
        Sentence::new(self.0.iter().map(String::as_str))
    }

    fn tree(&self) -> Result<Sentence<'_>, Error> {
        self.words().with_tree(&self.0, &self.1, &self.2)
    }
}

fn names(candidate: Candidate<'_>, kind: &str) -> Vec<String> {
    let features = candidate.features(&Kernel::paper());
    let mut names: Vec<_> =
        features.iter().filter_map(|it| Some(it.name.strip_prefix(kind)?.to_owned())).collect();
    names.sort();
    names
}

#[test]
fn the_worked_sentence_yields_the_features_that_the_paper_quotes() {
    let parse = Parse::new(
        "approach/2/nsubj suggest/0/root a/4/det role/2/dobj for/4/prep the/9/det MAO_A/9/nn
         promoter-region/9/nn polymorphism/5/pobj in/9/prep confer/12/amod risk/10/pobj
         for/12/prep ADHD/13/pobj in/2/prep our/18/poss patient/18/nn population/15/pobj",
    );
    let sentence = parse.tree().unwrap();
    let pair = sentence.candidate(6, 13).unwrap();
    let near = ["for", "in", "our", "polymorphism", "promoter-region", "risk", "the"];
    assert_eq!(names(pair, "near: "), near);
    let (path, root) = (names(pair, "path: "), names(pair, "root: "));
    assert_eq!((path.len(), root.len()), (15, 9));
    for ngram in ["GENE polymorphism in", "in risk for", "risk for DISEASE"] {
        assert!(path.contains(&ngram.to_owned()), "{ngram}");
    }
    for ngram in ["suggest role for", "role for polymorphism"] {
        assert!(root.contains(&ngram.to_owned()), "{ngram}");
    }
}

#[test]
fn modifiers_join_the_path_and_the_kernel_is_a_sum_of_cosines() {
    let plain = Parse::new("G/2/nsubj raise/0/root D/2/dobj");
    let denied = Parse::new("G/4/nsubj do/4/aux not/4/neg raise/0/root D/4/dobj");
    let universal = Parse::new("G/3/nsubj rarely/3/advmod raise/0/root D/3/obj");
    let [plain, denied, universal] = [&plain, &denied, &universal].map(|it| it.tree().unwrap());
    let (plain, denied) = (plain.candidate(0, 2).unwrap(), denied.candidate(0, 4).unwrap());
    assert!(names(denied, "path: ").contains(&"GENE not raise".to_owned()));
    assert!(
        names(universal.candidate(0, 3).unwrap(), "root: ").contains(&"rarely raise".to_owned())
    );
    assert_eq!(universal.scheme(), Some(Scheme::Universal));

    let kernel = Kernel::paper().with(Group::Global, 2.0);
    let (a, b) = (plain.features(&kernel), denied.features(&kernel));
    let same = |x| b.iter().filter(move |y| y.name == x).map(|y| y.value).sum::<f32>();
    let product: f32 = a.iter().map(|x| x.value * same(x.name.as_str())).sum();
    // Local: 1 shared of 3 and 3. Global: 5 shared of 7 and 12.
    assert!((product - (1.0 / 3.0 + 2.0 * 5.0 / 84f32.sqrt())).abs() < 1e-6, "{product}");
}

#[test]
fn bad_trees_and_pairs_are_refused() {
    let error = |text| Parse::new(text).tree().unwrap_err();
    assert_eq!(error("a/0/root b/3/dep c/2/dep"), Error::Cycle(1));
    assert_eq!(error("a/1/dep"), Error::Cycle(0));
    assert!(matches!(error("a/0/root b/9/dep"), Error::Index { what: "head", .. }));
    let short = Sentence::new(["a", "b"]).with_tree(&["a"], &[None, None], &["x", "y"]);
    assert!(matches!(short, Err(Error::Length { what: "lemmas", .. })));

    let forest = Parse::new("G/0/root D/0/root");
    let forest = forest.tree().unwrap();
    assert_eq!(
        names(forest.candidate(0, 1).unwrap(), "path: "),
        ["DISEASE", "GENE", "GENE DISEASE"]
    );
    assert_eq!(forest.candidate(1, 1).unwrap_err(), Error::Overlap(1));
    assert!(matches!(forest.candidate(0, 2), Err(Error::Index { .. })));
}

const VERBS: [(&str, bool); 4] =
    [("cause", true), ("precede", false), ("drive", true), ("accompany", false)];

fn clause(verb: &str) -> Parse {
    Parse::new(&format!("G/2/nsubj {verb}/0/root in/2/prep D/3/pobj"))
}

fn train(count: usize, label: impl Fn(bool) -> bool) -> Result<Model, Error> {
    let parses = VERBS.map(|(verb, _)| clause(verb));
    let sentences = parses.each_ref().map(|parse| parse.tree().unwrap());
    let example = |index: usize| Example {
        candidates: vec![sentences[index % 4].candidate(0, 3).unwrap()],
        related: label(VERBS[index % 4].1),
        group: index as u64,
        auxiliary: false,
    };
    let (examples, params): (Vec<_>, _) = ((0..count).map(example).collect(), Params::default());
    if count == 40 && label(true) != label(false) {
        let stopped = Model::train_with(&examples, &params.check()?, |_| ControlFlow::Break(()));
        assert_eq!(stopped, Err(Error::Cancelled));
    }
    Model::train(&examples, &params.check()?)
}

#[test]
fn a_model_learns_with_and_without_trees_and_explains_itself() {
    let model = train(40, |label| label).unwrap();
    for (verb, related) in VERBS {
        let parse = clause(verb);
        for sentence in [parse.tree().unwrap(), parse.words()] {
            let pair = sentence.candidate(0, 3).unwrap();
            let prediction = model.predict(&pair);
            assert_eq!(prediction.finding == Finding::Association, related);
            assert!((prediction.probability - f32::from(related)).abs() < 0.1);
            let reasons = model.explain(&pair);
            assert!(verb.starts_with(reasons[0].name.rsplit(' ').next().unwrap()), "{reasons:?}");
            let total: f32 = reasons.iter().map(|reason| reason.value).sum();
            assert!((total + model.bias(&sentence) - prediction.score).abs() < 1e-5);
        }
    }
    let finding = |text: &'static str| {
        let place = |name| text.split(' ').position(|word| word == name).unwrap();
        let sentence = Sentence::new(text.split(' '));
        model.predict(&sentence.candidate(place("G"), place("D")).unwrap()).finding
    };
    assert_eq!(finding("G does not cause D"), Finding::Negative);
    assert_eq!(finding("whether G cause in D"), Finding::None);

    let universal = Parse::new("G/2/nsubj cause/0/root in/4/case D/2/obl");
    assert!(model.uses_tree(&clause("cause").tree().unwrap()));
    assert!(!model.uses_tree(&universal.tree().unwrap()));
}

#[test]
fn too_little_to_learn_from_is_an_error() {
    assert_eq!(train(40, |_| true), Err(Error::OneClass { positive: 40, negative: 0 }));
    assert_eq!(train(0, |_| true), Err(Error::OneClass { positive: 0, negative: 0 }));
    assert_eq!(train(3, |label| label), Err(Error::TooFewGroups));
    assert!(train(4, |label| label).is_ok());
    assert!(Params::default().kernel(Kernel::only(&[])).check().is_err());
    assert!(Params::default().threshold(f32::NAN).check().is_err());
}

#[test]
fn a_model_file_round_trips_and_shows_damage() {
    let model = train(8, |label| label).unwrap();
    let mut bytes = model.to_bytes();
    assert_eq!(bytes, train(8, |label| label).unwrap().to_bytes());
    assert_eq!(Model::from_bytes(&bytes), Ok(model));
    assert_eq!(Model::from_bytes(&bytes[..bytes.len() - 1]), Err(Error::Damaged));
    assert_eq!(Model::from_bytes(b"PK"), Err(Error::NotAModel));
    bytes[12] = 200;
    assert_eq!(Model::from_bytes(&bytes), Err(Error::Version(200)));
}

#[test]
fn a_survey_takes_the_closest_mentions_and_caps_lists() {
    let ids: Vec<u32> = (0..40).collect();
    let mention = |sentence, start: usize, role, id: usize| Mention {
        sentence,
        span: start..start + 4,
        role,
        concepts: &ids[id..=id],
    };
    let mut mentions = vec![
        mention(0, 50, Role::Gene, 1),
        mention(0, 0, Role::Gene, 1),
        mention(0, 40, Role::Disease, 2),
        // Overlapping mentions make no pair.
        mention(1, 100, Role::Gene, 1),
        mention(1, 102, Role::Disease, 2),
    ];
    let role = |id| if id < 30 { Role::Gene } else { Role::Disease };
    mentions.extend((0..40).map(|id| mention(2, 200 + 5 * id, role(id), id)));

    let survey = Survey::new(3, &mentions, 299).unwrap();
    let [pair] = survey.pairs() else { panic!("{:?}", survey.pairs()) };
    assert_eq!((pair.gene, pair.disease, pair.gene_mention, pair.disease_mention), (1, 2, 0, 2));
    assert_eq!(survey.capped(), Capped { sentences: 1, pairs: 300 });
    assert_eq!(Survey::new(3, &mentions, 300).unwrap().pairs().len(), 301);
    assert!(matches!(Survey::new(2, &mentions, 9), Err(Error::Index { what: "sentence", .. })));
}

#[test]
fn background_is_withdrawn_when_the_study_ends_in_a_denial() {
    let stances = |texts: [&'static str; 3]| {
        let sentences = texts.map(|text| Sentence::new(text.split(' ')));
        let places = [1, 5, 8];
        let ends = [(Role::Gene, 0..1), (Role::Disease, 2..3)];
        let mentions: Vec<_> = (places.iter())
            .flat_map(|&sentence| {
                ends.clone().map(|(role, span)| Mention { sentence, span, role, concepts: &[7] })
            })
            .collect();
        let candidates = Survey::new(9, &mentions, 9).unwrap().candidates(|pair| {
            let at = pair.gene_mention / 2;
            (&sentences[at], 0, texts[at].matches(' ').count())
        });
        candidates.unwrap().iter().map(Candidate::stance).collect::<Vec<_>>()
    };
    let (claim, denial) = ("G causes D", "G does not cause D");
    assert_eq!(stances([claim, denial, denial]), [Stance::Asked, Stance::Denied, Stance::Denied]);
    assert_eq!(stances([claim, claim, denial]), [Stance::Stated, Stance::Stated, Stance::Denied]);
}
