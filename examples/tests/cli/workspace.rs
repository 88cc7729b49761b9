//! The shape of the workspace.

use std::process::Command;

#[test]
fn no_crate_names_a_sibling() {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--format-version=1", "--no-deps", "--offline"])
        .output()
        .unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let crates: Vec<_> = packages.iter().filter(|package| package["publish"].is_null()).collect();
    assert_eq!(crates.len(), 8);
    for package in crates {
        for dependency in package["dependencies"].as_array().unwrap() {
            let sibling = packages.iter().any(|other| other["name"] == dependency["name"]);
            assert!(!sibling, "{} depends on {}", package["name"], dependency["name"]);
        }
    }
}
