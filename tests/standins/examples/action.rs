//! The stand-ins for `tests/action/run`: GitHub, and Intervals.icu with the demo athlete's last
//! days. Each line of input is an order, and is answered by a line of JSON with their state.

use chrono::{NaiveDate, TimeDelta};
use feedzone_demo::Account;
use feedzone_standins::github::{self, Fault, GitHubStandin, Options, Target};
use feedzone_standins::intervals::IntervalsStandin;
use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let today: NaiveDate = std::env::args().nth(1).ok_or("give a day, as YYYY-MM-DD")?.parse()?;
    let (mut account, first) = (Account::demo(today), (today - TimeDelta::days(3)).to_string());
    account.activities.retain(|it| it["start_date_local"].as_str() >= Some(&first));
    let key = account.api_key.clone();
    let intervals = IntervalsStandin::start(account);
    let github = GitHubStandin::start(Options::default());

    for line in std::io::stdin().lines() {
        match line?.split(' ').collect::<Vec<_>>()[..] {
            ["look"] => {}
            ["wait", minutes] => github.age_release_files(TimeDelta::minutes(minutes.parse()?)),
            ["delete-releases"] => github.delete_releases(),
            ["refuse", status, part] => {
                let target = Target::matching(part.to_owned().leak()).always();
                github.add_fault(Fault::Status(status.parse()?), target);
            }
            ["mend"] => drop(github.clear_faults()),
            ref other => return Err(format!("no such order: {other:?}").into()),
        }
        let issues = github.issues().into_iter().map(|issue| {
            json!({"title": issue.title, "body": issue.body, "closed": issue.closed, "comments": issue.comments})
        });
        let state = json!({
            "github": github.url(), "token": github::TOKEN, "intervals": intervals.url(), "key": key,
            "commits": github.commit_count(), "files": github.files().into_keys().collect::<Value>(),
            "issues": issues.collect::<Value>(), "kept": github.release_files(),
            "new_requests": intervals.take_requests().len(),
        });
        println!("{state}");
    }
    Ok(())
}
