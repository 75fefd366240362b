//! `feedzone share`.

use std::process::ExitCode;

use feedzone_jobs::settings::Flags;
use feedzone_jobs::setup::share::{self, Action, Addresses};

use crate::{arguments, terminal};

pub(super) async fn run(arguments: arguments::Share, flags: Flags) -> super::Outcome {
    let action = match (arguments.rotate, arguments.off) {
        (true, _) => Action::Rotate,
        (_, true) => Action::Off,
        _ => Action::Show,
    };
    let addresses =
        share::share(&super::setup::job_after_init(arguments.store.over(flags)).await?, action)
            .await?;
    if arguments.json {
        super::print_json(&addresses)?;
    } else if action == Action::Rotate {
        terminal::print(format!(
            "The old addresses and all their revisions are deleted.\n\n{}",
            text(&addresses)
        ));
    } else {
        terminal::print(text(&addresses));
    }
    Ok(ExitCode::SUCCESS)
}

pub(super) fn text(addresses: &Addresses) -> String {
    if addresses.sharing && addresses.prompt.is_none() {
        return "Sharing is on again for `feedzone serve`. For a gist too, set FEEDZONE_GIST_TOKEN.\n".into();
    }
    let Some(prompt) = &addresses.prompt else {
        return "Sharing is off, and no gist is left. `feedzone share` turns it on, at new addresses.\n".into();
    };
    let urls: String = addresses.urls.values().map(|url| format!("  {url}\n")).collect();
    format!(
        "Anyone who has one of these addresses can read all of them, and their earlier versions:\n\n{urls}\n\
         Paste this into your chat:\n\n{prompt}\n"
    )
}
