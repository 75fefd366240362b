//! The manual's page of commands, made from their definitions.

use std::collections::BTreeMap;
use std::path::Path;

use clap::{Arg, Command, CommandFactory};

use super::Arguments;

const INTRODUCTION: &str = "# Commands

Generated from the program; `feedzone COMMAND --help` says the same. Exit 0 is done, 1 failed, and 2 wrong usage or settings.
";
/// A flag that so many commands have is explained once.
const COMMON: usize = 3;

fn usage(argument: &Arg) -> String {
    let names = argument.get_value_names().filter(|_| argument.get_action().takes_values());
    let value = names.and_then(|it| it.first()).map(|name| name.to_string());
    match argument.get_long() {
        Some(long) => format!("`--{long}{}`", value.map(|it| format!(" {it}")).unwrap_or_default()),
        None => format!("`{}`", value.unwrap_or(argument.get_id().as_str().to_uppercase())),
    }
}

fn line(argument: &Arg) -> String {
    let choices = argument.get_possible_values().into_iter().filter(|it| !it.is_hide_set());
    let choices: Vec<String> = choices.map(|it| format!("`{}`", it.get_name())).collect();
    let choices = Some(choices.join(", "))
        .filter(|it| !it.is_empty() && argument.get_action().takes_values());
    let words: Vec<String> =
        argument.get_help().map(ToString::to_string).into_iter().chain(choices).collect();
    format!("- {} {}", usage(argument), words.join(": ")).trim_end().to_owned() + "\n"
}

fn arguments(command: &Command) -> impl Iterator<Item = &Arg> {
    command.get_arguments().filter(|argument| !argument.is_hide_set())
}

/// Each command below this one, with its whole name.
fn below<'a>(command: &'a Command, name: &str) -> Vec<(String, &'a Command)> {
    let shown = command.get_subcommands().filter(|it| !it.is_hide_set());
    let with_its_own = |command: &'a Command| {
        let name = format!("{name} {}", command.get_name()).trim().to_owned();
        [vec![(name.clone(), command)], below(command, &name)].concat()
    };
    shown.flat_map(with_its_own).collect()
}

fn page() -> String {
    let program = Arguments::command();
    let commands = below(&program, "");
    let mut counts = BTreeMap::<String, usize>::new();
    for argument in commands.iter().flat_map(|(_, command)| arguments(command)) {
        *counts.entry(line(argument)).or_default() += 1;
    }
    let mut page = INTRODUCTION.to_owned();
    for (name, command) in commands {
        let level = if name.contains(' ') { "###" } else { "##" };
        let (common, own): (Vec<&Arg>, Vec<&Arg>) = arguments(command)
            .partition(|it| it.get_long().is_some() && counts[&line(it)] >= COMMON);
        let common: Vec<String> =
            common.iter().filter_map(|it| Some(format!("`--{}`", it.get_long()?))).collect();
        let also = if common.is_empty() {
            String::new()
        } else {
            format!(" Takes {}.", common.join(", "))
        };
        let about = command.get_about().map(ToString::to_string).unwrap_or_default();
        page += &format!(
            "\n{level} {name}\n\n{about}.{also}\n{}",
            if own.is_empty() { "" } else { "\n" }
        );
        page.extend(own.into_iter().map(line));
    }
    page += "\n## Flags of several commands\n\n";
    page.extend(
        counts
            .into_iter()
            .filter(|(line, count)| *count >= COMMON && line.starts_with("- `--"))
            .map(|(line, _)| line),
    );
    page += "\n## Flags of every command\n\n";
    page.extend(arguments(&program).map(line));
    page
}

#[test]
fn the_page_of_commands_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/reference/commands.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, page()).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == page(),
        "run UPDATE_DOCS=1 cargo test --workspace manual::"
    );
}
