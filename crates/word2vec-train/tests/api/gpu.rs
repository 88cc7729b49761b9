//! Training on a GPU. With the feature `gpu` these need one; software Vulkan will do.

use word2vec_train::{Device, Error, Params};

#[test]
fn a_gpu_cannot_be_deterministic() {
    let params = Params::default().device(Device::Gpu).deterministic(true);
    assert!(matches!(params.check(), Err(Error::DeterministicGpu)));
}

#[test]
#[cfg(not(feature = "gpu"))]
fn a_build_without_the_feature_says_so() {
    assert!(matches!(Params::default().device(Device::Gpu).check(), Err(Error::BuiltWithoutGpu)));
}

#[cfg(feature = "gpu")]
mod on_a_device {
    use std::ops::ControlFlow;

    use word2vec_train::{Architecture, Corpus, Text};

    use super::*;
    use crate::topics::{self, separation, train};

    fn params() -> Params {
        topics::params().device(Device::Gpu)
    }

    #[test]
    fn topics_separate_while_models_share_the_device() {
        let text = &topics::text(3000, 20);
        std::thread::scope(|scope| {
            for architecture in [Architecture::SkipGram, Architecture::Cbow] {
                scope.spawn(move || {
                    let gap = separation(&train(text, params().architecture(architecture), 1));
                    assert!(gap > 0.4, "{architecture:?}: {gap}");
                });
            }
        });
    }

    #[test]
    fn every_token_of_a_long_line_is_trained() {
        let fillers: String = (0..50_000).map(|at| format!("f{} ", at % 40)).collect();
        let text = Text::read((fillers + &"p q ".repeat(50)).as_bytes()).unwrap();
        let trainer = params().window(1).threads(2).check().unwrap();
        let mut last = None;
        let watch = |progress| {
            last = Some(progress);
            ControlFlow::Continue(())
        };
        let model = trainer.train_with(&text.corpus(), 1, watch).unwrap();
        assert_eq!((model.report().kept, model.report().pairs), (2 * 50_100, 4 * 50_099));
        assert_eq!(last.unwrap().done, 2 * 50_100);
    }

    #[test]
    fn failures_are_errors() {
        let text = topics::text(500, 20);
        let trainer = params().epochs(100_000).check().unwrap();
        let cancelled = trainer.train_with(&text.corpus(), 1, |_| ControlFlow::Break(()));
        assert!(matches!(cancelled, Err(Error::Cancelled)));
        let diverged = params().rate(1e30).check().unwrap().train(&text.corpus(), 1);
        assert!(matches!(diverged, Err(Error::Diverged { .. })));
        let alone = Text::read(&b"a\nb\n"[..]).unwrap();
        assert!(matches!(trainer.train(&alone.corpus(), 1), Err(Error::NoPairs)));

        let counts = vec![1; 100_000];
        let corpus = Corpus::new(&[0, 1], &[0, 2], &counts).unwrap();
        let too_large = params().dimensions(65_536).check().unwrap().train(&corpus, 1);
        assert!(matches!(too_large, Err(Error::TooLargeForGpu { words: 100_000, .. })));
    }
}
