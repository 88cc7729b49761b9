//! Running the command.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Output};

/// Runs `litmine` with these arguments.
pub(crate) fn run(args: &[&dyn AsRef<OsStr>]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_litmine")).args(args).output().expect("litmine starts")
}

/// The standard output of a run that must succeed.
pub(crate) fn succeed(args: &[&dyn AsRef<OsStr>]) -> String {
    let output = run(args);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).expect("the output is UTF-8")
}

/// The standard error of a run that must fail with an error, and not with a panic.
pub(crate) fn fail(args: &[&dyn AsRef<OsStr>]) -> String {
    let output = run(args);
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(matches!(output.status.code(), Some(1 | 2)), "{}: {message}", output.status);
    message
}

/// A file or folder of the real data.
pub(crate) fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("LITMINE_DATA").expect("LITMINE_DATA is set")).join(path)
}
