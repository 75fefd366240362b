//! The commands that every way in reads alike, each with the command line's own flags added.

use clap::{ArgMatches, Args, Error, FromArgMatches, Subcommand};
use feedzone_jobs::command::Command;

use super::StoreFlags;

pub(crate) struct Common {
    pub(crate) command: Command,
    pub(crate) flags: CommonFlags,
}

#[derive(Args)]
pub(crate) struct CommonFlags {
    #[command(flatten)]
    pub(crate) store: StoreFlags,
    /// Write it to the calendar and remember it. Without this it is a preview
    #[arg(long, global = true)]
    pub(crate) confirm: bool,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub(crate) json: bool,
}

impl FromArgMatches for Common {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let own = matches.subcommand().map_or(matches, |(_, own)| own);
        Ok(Self {
            command: Command::from_arg_matches(matches)?,
            flags: CommonFlags::from_arg_matches(own)?,
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl Subcommand for Common {
    fn augment_subcommands(program: clap::Command) -> clap::Command {
        let all = Command::augment_subcommands(clap::Command::default());
        program.subcommands(all.get_subcommands().map(|command| {
            // Adding flags also brings their struct's description.
            let about = command.get_about().cloned().unwrap_or_default();
            let has_no_preview = command.get_name() == "imports";
            let command =
                CommonFlags::augment_args(command.clone()).about(about).display_order(None);
            if has_no_preview {
                command.mut_arg("confirm", |flag| flag.hide(true))
            } else {
                command
            }
        }))
    }

    fn augment_subcommands_for_update(program: clap::Command) -> clap::Command {
        Self::augment_subcommands(program)
    }

    fn has_subcommand(name: &str) -> bool {
        Command::has_subcommand(name)
    }
}
