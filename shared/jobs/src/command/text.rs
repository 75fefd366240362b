//! A command as it is typed into a comment, a workflow's form or a chat's tool. It has no flag that
//! names a store.

use clap::error::ErrorKind;
use clap::{Parser, Subcommand};

use super::Command;
use crate::Failure;

const COACH_REMEDY: &str = "Write checkin, today, review, week, adjust, season, block or chat after `coach`, with \
     that command's flags, as in: coach week --hours 6 --off thu";

const IMPORTS_REMEDY: &str = "Write `imports list 2026-03`, `imports sport 2026-03-09 run`, \
     `imports remove 2026-03-09` or `imports restore 2026-03-09`, with your own day or an id.";

#[derive(Parser)]
#[command(name = "feedzone", no_binary_name = true)]
pub struct Typed {
    #[command(subcommand)]
    pub command: Command,
    #[arg(long, global = true)]
    pub confirm: bool,
}

/// `None` unless the text starts with a command's name. Only its first line counts, except that a
/// question runs on until a quotation, which is how a reply by e-mail ends.
pub fn parse(text: &str) -> Option<Result<Typed, Failure>> {
    let mut lines = text.trim_start().lines();
    let mut typed = lines.next()?.split_whitespace().peekable();
    let name = plain(typed.next()?);
    let name = Some(name.trim_start_matches('/')).filter(|name| Command::has_subcommand(name))?;
    if name == "say" {
        let words = text.trim_start().split_once(char::is_whitespace).unwrap_or_default().1;
        return Some(Ok(Typed { command: Command::Say(words.to_owned().into()), confirm: false }));
    }
    let mut words: Vec<String> =
        [name.to_owned()].into_iter().chain(typed.next().map(plain)).collect();
    if words == ["coach", "chat"] {
        words.extend(typed.next_if(|word| plain(word) == "--new").map(plain));
        let below = lines.take_while(|line| !line.starts_with('>')).flat_map(str::split_whitespace);
        words.extend(["--"].into_iter().chain(typed).chain(below).map(str::to_owned));
    } else {
        words.extend(typed.map(plain));
    }
    Some(Typed::try_parse_from(words).map_err(|error| unreadable(name, &error)))
}

/// A phone adds capitals and a full stop, and turns two hyphens into a dash.
fn plain(word: &str) -> String {
    let word = word.trim_matches(['"', '\'', '`', '“', '”']).trim_end_matches('.').to_lowercase();
    word.strip_prefix(['—', '–']).map_or_else(|| word.clone(), |flag| format!("--{flag}"))
}

fn unreadable(name: &str, error: &clap::Error) -> Failure {
    use ErrorKind::{
        DisplayHelp, DisplayHelpOnMissingArgumentOrSubcommand as NoCommand, MissingSubcommand,
    };
    let text = error.to_string();
    let problem = text.lines().next().unwrap_or_default().trim_start_matches("error: ");
    match (name, error.kind()) {
        ("coach", DisplayHelp | NoCommand | MissingSubcommand) => {
            Failure::usage("The coach needs a command", COACH_REMEDY)
        }
        ("coach", _) => {
            Failure::usage(format!("The coach cannot read that: {problem:.200}"), COACH_REMEDY)
        }
        ("imports", _) => Failure::usage("That is no command for your imports", IMPORTS_REMEDY),
        _ => Failure::usage(
            format!("That cannot be read: {problem:.200}"),
            format!("`feedzone {name} --help` lists its flags."),
        ),
    }
}
