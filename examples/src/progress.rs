//! Progress bars. They go to standard error, and only when it is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar of `length` steps, which clears itself when dropped.
pub fn bar(label: &str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix:<12} {bar:40} {percent:>3}% {eta:>4} {msg}")
        .expect("the template is valid");
    ProgressBar::new(length)
        .with_style(style)
        .with_prefix(label.to_owned())
        .with_finish(ProgressFinish::AndClear)
}
