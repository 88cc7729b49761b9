//! `cargo run --release --example explain_relation [-- 'SENTENCE WITH @GENE$ AND @DISEASE$'…]`
//!
//! The shipped classifier tells a link from a denial, a question and a method, and shows
//! which features weighed most.

use litmine::relations::corpus::{Labelled, with_examples};
use litmine::syntax::Trees;
use relation_svm::{Model, Stance};

const INVENTED: [&str; 4] = [
    "Loss-of-function mutations in @GENE$ cause @DISEASE$.",
    "No association was found between @GENE$ and @DISEASE$.",
    "We tested whether @GENE$ variants raise the risk of @DISEASE$.",
    "@GENE$ levels were determined in 80 patients with @DISEASE$.",
];

fn main() -> anyhow::Result<()> {
    let mut sentences: Vec<String> = std::env::args().skip(1).collect();
    if sentences.is_empty() {
        sentences.extend(INVENTED.map(String::from));
    }
    let texts = sentences.iter().map(|sentence| Labelled::sentence(sentence, false));
    let texts: Vec<_> = texts.collect::<Result<_, _>>()?;
    let model = Model::shipped();
    with_examples(&texts, &Trees::load(&Default::default())?, |examples| {
        for (sentence, example) in sentences.iter().zip(examples) {
            let pair = &example.candidates[0];
            let prediction = model.predict(pair);
            println!(
                "{sentence}\n  {}, p = {:.2}",
                prediction.finding.name(),
                prediction.probability
            );
            match pair.stance() {
                Stance::Stated => (model.explain(pair).iter().take(5))
                    .for_each(|feature| println!("  {:+.2}  {}", feature.value, feature.name)),
                stance => println!("  by rule: {stance:?}"),
            }
        }
        Ok(())
    })
}
