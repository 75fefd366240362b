//! The Intervals.icu stand-in for tests in other languages, with the demo athlete's past up to the
//! given day and nothing planned. It prints its address and key, and runs until its input ends.

use chrono::NaiveDate;
use feedzone_demo::Account;
use feedzone_standins::intervals::IntervalsStandin;
use feedzone_standins::intervals::workouts::READS_TARGETS;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let today: NaiveDate = std::env::args().nth(1).ok_or("give a day, as YYYY-MM-DD")?.parse()?;
    let (mut account, today) = (Account::demo(today), today.to_string());
    for records in [&mut account.events, &mut account.activities] {
        records.retain(|it| it["start_date_local"].as_str().is_some_and(|start| start < &*today));
    }
    account.other.insert(READS_TARGETS.into(), true.into());
    let key = account.api_key.clone();
    let standin = IntervalsStandin::start(account);
    println!("{} {key}", standin.url());
    std::io::copy(&mut std::io::stdin(), &mut std::io::sink())?;
    Ok(())
}
