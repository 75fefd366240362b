//! `feedzone report`.

use std::process::ExitCode;

use feedzone_jobs::Failure;
use feedzone_jobs::settings::Flags;
use feedzone_render::reports::Template;

use crate::arguments::data::Report;
use crate::terminal;

pub(super) async fn run(arguments: Report, flags: Flags) -> super::Outcome {
    let Report { which, template, store } = arguments;
    if template {
        terminal::print(which.default_text());
    } else if which == Template::Activity {
        return Err(Failure::settings(
            "`activity` is a part of the post-workout report",
            "Run `feedzone report post`, or add --template to print this part's template.",
        ));
    } else {
        let job = super::job(store.over(flags)).await?;
        terminal::print(feedzone_jobs::sharing::report::read(&job, which).await?);
    }
    Ok(ExitCode::SUCCESS)
}
