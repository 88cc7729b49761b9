use std::ops::ControlFlow;

use word2vec_train::{Architecture, Corpus, Error, Format, Params, Saved, Simd, Text, Vectors};

use crate::topics::{self, params, separation, train};

fn read(text: &str) -> Text {
    Text::read(text.as_bytes()).unwrap()
}

#[test]
fn topics_separate_with_each_architecture_and_level() {
    let text = topics::text(3000, 20);
    for architecture in [Architecture::SkipGram, Architecture::Cbow] {
        for simd in Simd::available() {
            let gap = separation(&train(&text, params().architecture(architecture).simd(simd), 1));
            assert!(gap > 0.4, "{architecture:?} on {simd}: {gap}");
        }
    }
}

#[test]
fn short_lines_separate_as_well_on_many_threads() {
    let text = topics::text(50_000, 6);
    let alone = separation(&train(&text, params(), 1));
    assert!(alone > 0.4, "{alone}");
    for threads in [2, 8, 32] {
        let model = params().threads(threads).check().unwrap().train(&text.corpus(), 1).unwrap();
        assert_eq!((model.report().threads, model.report().kept), (threads, 600_000));
        let gap = separation(&model.into_vectors(|id| text.word(id)).unwrap());
        assert!(gap > alone - 0.15, "{gap} on {threads} threads, {alone} on one");
    }
}

#[test]
fn default_settings_learn_from_small_texts_with_few_words() {
    for (lines, architecture) in
        [(300, Architecture::SkipGram), (5000, Architecture::SkipGram), (5000, Architecture::Cbow)]
    {
        let params = Params::default().architecture(architecture).threads(1);
        let gap = separation(&train(&topics::text(lines, 20), params, 1));
        assert!(gap > 0.2, "{architecture:?} on {lines} lines: {gap}");
    }
}

#[test]
fn a_seed_fixes_a_deterministic_model_at_any_thread_count() {
    let text = topics::text(2000, 20);
    let run = |threads, seed| train(&text, params().threads(threads).deterministic(true), seed);
    assert_eq!(run(1, 5).matrix(), run(8, 5).matrix());
    assert_ne!(run(1, 5).matrix(), run(1, 6).matrix());
}

#[test]
fn a_long_line_is_trained_to_its_end() {
    let fillers: String = (0..12_000).map(|at| format!("f{} ", at % 40)).collect();
    let text = read(&(fillers + &"p q ".repeat(50)));
    let model = params().epochs(1).window(1).check().unwrap().train(&text.corpus(), 1).unwrap();
    assert_eq!((model.report().kept, model.report().pairs), (12_100, 2 * 12_099));
    for word in ["p", "q"] {
        let vector = model.vectors().row(model.row(text.id(word).unwrap()).unwrap()).to_owned();
        assert!(vector.iter().any(|weight| weight.abs() > 1.0 / 20.0), "{word} is where it began");
    }
}

#[test]
fn subsampling_keeps_the_expected_share() {
    // Each of the 200 words has a frequency near 1/200, which is 100 times the threshold.
    let text = topics::text(5000, 20);
    let model = params().sample(5e-5).check().unwrap().train(&text.corpus(), 1).unwrap();
    assert!((model.report().kept as f64 / 200_000.0 - 0.11).abs() < 0.004);
}

#[test]
fn the_loss_falls_and_progress_reaches_the_end() {
    let text = topics::text(2000, 20);
    for threads in [1, 3] {
        let mut seen = Vec::new();
        let trainer = params().threads(threads).check().unwrap();
        let watch = |progress| {
            seen.push(progress);
            ControlFlow::Continue(())
        };
        let model = trainer.train_with(&text.corpus(), 1, watch).unwrap();
        let [Some(first), Some(last)] = model.report().losses[..] else { panic!("two epochs") };
        assert!(last < first && first < 6.0 * 2f64.ln());
        assert!(seen.is_sorted_by(|a, b| a.done < b.done && a.rate > b.rate));
        let end = seen.last().unwrap();
        assert_eq!((end.done, end.total, end.epoch, end.loss), (80_000, 80_000, 1, Some(last)));
    }
}

#[test]
fn cancelling_stops_every_thread() {
    let text = topics::text(2000, 20);
    let mut calls = 0;
    let trainer = params().epochs(100_000).threads(3).check().unwrap();
    let outcome = trainer.train_with(&text.corpus(), 1, |_| {
        calls += 1;
        ControlFlow::Break(())
    });
    assert!(matches!(outcome, Err(Error::Cancelled)) && calls == 1);
}

#[test]
fn a_saved_model_trains_on_and_keeps_its_words() {
    let first = topics::text(3000, 20);
    let model = params().check().unwrap().train(&first.corpus(), 1).unwrap();
    let (vectors, outputs) = model.into_both(|id| first.word(id)).unwrap();
    let [vectors, outputs] = [vectors, outputs].map(|vectors| {
        let mut file = Vec::new();
        vectors.write(&mut file, Format::Binary).unwrap();
        Vectors::read(file.as_slice(), Format::Binary).unwrap()
    });

    let mut second = read(&"3_1 3_2 new 3_4 3_5\n5_1 5_2 5_3 5_4 5_5\n".repeat(40));
    let ids = second.add_words(vectors.words()).unwrap();
    let saved = Saved::new(&ids, vectors.matrix(), outputs.matrix()).unwrap();
    let resume = |params: Params| {
        params.check()?.resume(&second.corpus(), saved, 2, |_| ControlFlow::Continue(()))
    };
    let more = resume(params()).unwrap().into_vectors(|id| second.word(id)).unwrap();
    assert_eq!(more.len(), vectors.len() + 1);
    assert_eq!(more.get("0_0"), vectors.get("0_0"));
    assert_ne!(more.get("3_1"), vectors.get("3_1"));
    // Only the saved vectors can tie the new word to one that the new text lacks.
    assert!(
        more.similarity("new", "3_20").unwrap() > more.similarity("new", "5_20").unwrap() + 0.3
    );

    assert_eq!(resume(Params::default()).unwrap().vectors().ncols(), 20);
    assert!(matches!(resume(params().dimensions(21)), Err(Error::Parameter { .. })));
    assert!(Saved::new(&ids[1..], vectors.matrix(), outputs.matrix()).is_err());
    assert!(Saved::new(&[0; 200], vectors.matrix(), outputs.matrix()).is_err());
}

#[test]
fn a_rate_that_diverges_is_an_error() {
    let text = topics::text(500, 20);
    for architecture in [Architecture::SkipGram, Architecture::Cbow] {
        for rate in [2.0, 100.0, 1e30, f32::MAX] {
            let trainer = params().architecture(architecture).rate(rate).check().unwrap();
            let outcome = trainer.train(&text.corpus(), 1);
            assert!(matches!(outcome, Err(Error::Diverged { .. })), "{architecture:?} at {rate}");
        }
    }
}

#[test]
fn text_that_cannot_be_trained_on_is_an_error() {
    let fail = |corpus: Corpus<'_>, params: Params| params.check().unwrap().train(&corpus, 1).err();
    let corpus = |tokens, offsets| Corpus::new(tokens, offsets, &[1, 1]);
    assert!(matches!(fail(corpus(&[], &[]).unwrap(), params()), Some(Error::EmptyText)));
    let rare = fail(read("a b a").corpus(), params().min_count(3));
    assert!(matches!(rare, Some(Error::NoWords { min_count: 3, highest: 2 })));
    assert!(matches!(fail(read("a\nb\na\n").corpus(), params()), Some(Error::NoPairs)));
    assert!(matches!(fail(corpus(&[0, 2], &[0, 2]).unwrap(), params()), Some(Error::Mismatch(_))));
    assert!(corpus(&[0, 1], &[0, 3]).is_err() && corpus(&[0, 1], &[0, 2, 1]).is_err());
}

#[test]
fn parameters_out_of_range_are_refused() {
    let default = Params::default();
    for params in [
        default.dimensions(0),
        default.dimensions(usize::MAX),
        default.window(0),
        default.negatives(0),
        default.epochs(0),
        default.threads(0),
        default.sample(-1e-5),
        default.sample(f64::NAN),
        default.rate(0.0),
        default.rate(f32::INFINITY),
    ] {
        assert!(matches!(params.check(), Err(Error::Parameter { .. })), "{params:?}");
    }
}
