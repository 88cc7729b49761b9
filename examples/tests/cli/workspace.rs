//! The shape of the workspace.

use std::process::Command;

use clap::CommandFactory;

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

#[test]
fn the_command_line_is_consistent_and_each_command_has_an_example() {
    let command = litmine::cli::Cli::command();
    command.clone().debug_assert();
    let mut pending: Vec<_> = command.get_subcommands().collect();
    while let Some(command) = pending.pop() {
        pending.extend(command.get_subcommands());
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        assert!(command.has_subcommands() || help.contains("litmine "), "{}", command.get_name());
    }
}
