//! A coach command as it is typed into a dispatch or a comment. It has no flag that names a store.

use clap::Parser;
use clap::error::ErrorKind;
use feedzone_jobs::Failure;
use feedzone_jobs::coach::Asked;

use super::coach::Action;

const REMEDY: &str = "Write checkin, today, review, week, adjust, block or chat after `coach`, with \
    that command's flags, as in: coach week --hours 6 --off thu";

#[derive(Parser)]
#[command(name = "coach", no_binary_name = true)]
struct Typed {
    #[command(subcommand)]
    action: Action,
    #[arg(long, global = true)]
    confirm: bool,
}

/// `None` unless the text starts with `name`. Only its first line counts, except that a question
/// runs on until a quotation, which is how a reply by e-mail ends.
pub(crate) fn coach(name: &str, text: &str) -> Option<Result<Asked, Failure>> {
    let mut lines = text.trim_start().lines();
    let mut typed = lines.next()?.split_whitespace().peekable();
    typed.next().filter(|first| plain(first) == name)?;
    let mut words: Vec<String> = typed.next().map(plain).into_iter().collect();
    if words == ["chat"] {
        words.extend(typed.next_if(|word| plain(word) == "--new").map(plain));
        let below = lines.take_while(|line| !line.starts_with('>')).flat_map(str::split_whitespace);
        words.extend(["--"].into_iter().chain(typed).chain(below).map(str::to_owned));
    } else {
        words.extend(typed.map(plain));
    }
    Some(match Typed::try_parse_from(words) {
        Ok(Typed { action, confirm }) => Ok(Asked { wish: action.into(), confirm }),
        Err(error) => Err(Failure::settings(cause(&error), REMEDY)),
    })
}

/// A phone adds capitals and a full stop, and turns two hyphens into a dash.
fn plain(word: &str) -> String {
    let word = word.trim_matches(['"', '\'', '`', '“', '”']).trim_end_matches('.').to_lowercase();
    word.strip_prefix(['—', '–']).map_or_else(|| word.clone(), |flag| format!("--{flag}"))
}

fn cause(error: &clap::Error) -> String {
    use ErrorKind::{DisplayHelp, DisplayHelpOnMissingArgumentOrSubcommand as NoCommand};
    if matches!(error.kind(), DisplayHelp | NoCommand) {
        return "The coach needs a command".to_owned();
    }
    let text = error.to_string();
    let problem = text.lines().next().unwrap_or_default().trim_start_matches("error: ");
    format!("The coach cannot read that: {problem:.200}")
}
