//! `--device gpu`. With the feature `gpu` these need one; software Vulkan will do.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::support::fail;

fn setup() -> (TempDir, PathBuf, PathBuf) {
    let folder = TempDir::new().unwrap();
    let (text, out) = (folder.path().join("text.txt"), folder.path().join("out"));
    let lines = "cats chase mice\ndogs chase mice\nfunds buy shares\nbanks buy shares\n";
    fs::write(&text, lines.repeat(300)).unwrap();
    (folder, text, out)
}

#[test]
fn a_gpu_that_cannot_be_used_stops_both_commands_at_once() {
    let (_folder, text, out) = setup();
    let mut refusals = vec![("--deterministic", "cannot be deterministic")];
    refusals.extend((!cfg!(feature = "gpu")).then_some(("--seed=1", "--features gpu")));
    for (option, cause) in refusals {
        let embed = fail(&[&"embed", &text, &"--out", &out, &"--device=gpu", &option]);
        let build = fail(&[
            &"build",
            &text,
            &"--genes=unread",
            &"--diseases=unread",
            &"--out",
            &out,
            &"--device=gpu",
            &option,
        ]);
        assert!(embed.contains(cause) && build.contains(cause), "{embed}{build}");
        assert!(!out.exists());
    }
}

#[test]
#[cfg(feature = "gpu")]
fn embed_trains_on_the_gpu() {
    use word2vec_train::{Format, Vectors};

    let (_folder, text, out) = setup();
    crate::support::succeed(&[&"embed", &text, &"--out", &out, &"--device=gpu"]);
    let vectors = Vectors::read(fs::read(out).unwrap().as_slice(), Format::Binary).unwrap();
    assert_eq!(vectors.nearest("cats", 1).unwrap()[0].0, "dogs");
}

#[test]
#[cfg(all(feature = "gpu", target_os = "linux"))]
fn without_a_driver_the_error_says_what_to_install() {
    let (folder, text, out) = setup();
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_litmine"))
        .args(["embed", "--device=gpu", "--out"])
        .args([&out, &text])
        .envs(["VK_ICD_FILENAMES", "CUDA_PATH"].map(|name| (name, folder.path().join("none"))))
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains("no usable GPU"), "{message}");
}
