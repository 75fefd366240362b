//! Times the pure analysis on the demo athlete, at its own size and at ten times the activities.

use std::error::Error;
use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use chrono::{DateTime, Utc};
use feedzone_analysis::details::dfa::Dfa;
use feedzone_analysis::details::terrain::ActivityTerrain;
use feedzone_analysis::details::{ActivityDetail, Details};
use feedzone_analysis::season::event::Description;
use feedzone_analysis::{Inputs, Options, assess};
use feedzone_coaching::log::Log;
use feedzone_coaching::preferences::{Goal, Preferences};
use feedzone_coaching::{Situation, season};
use feedzone_demo::Account;
use feedzone_documents::{Documents, json};
use feedzone_http::{Client, Endpoint, Secret};
use feedzone_model::{Athlete, DateExt, Window};
use feedzone_services::intervals::{Intervals, StreamKinds};

const ROUNDS: usize = 21;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let now: DateTime<Utc> = "2026-05-21T12:00:00Z".parse()?;
    let today = now.date_naive();
    println!(
        "activities  recordings  measuring  documents     season   (medians of {ROUNDS} rounds)"
    );
    for times in [1, 10] {
        let client =
            Client::new(Arc::new(Account::demo(today).repeated(times)), Duration::from_secs(600));
        let service = Intervals::new(
            client,
            Endpoint::parse("http://127.0.0.1/api/v1")?,
            Secret::new(""),
            "0".into(),
        );
        let all = Window::new(today.plus(-1095), today.plus(90));
        let (activities, wellness) = (service.activities(all).await?, service.wellness(all).await?);
        let athlete = Athlete::new(
            service.profile().await?,
            activities,
            wellness,
            service.events(all).await?,
        );

        let mut recordings = Vec::new();
        for row in athlete.activities_in(Window::ending(today, 28)) {
            let Some(id) = row.id.as_deref() else { continue };
            let types = StreamKinds { track: true, dfa: true, power: false }.types(row);
            let intervals = service.intervals(&[id]).await.remove(0)?;
            recordings.push((id, intervals, service.streams(id, &types).await?));
        }
        let (measuring, details) = median(|| {
            let measured = recordings.iter().map(|(id, intervals, streams)| {
                let (dfa, terrain) =
                    (Dfa::measure(streams), Some(ActivityTerrain::measure(streams)));
                (
                    (*id).to_owned(),
                    ActivityDetail {
                        intervals: intervals.clone(),
                        dfa,
                        terrain,
                        ..ActivityDetail::default()
                    },
                )
            });
            Details { activities: measured.collect(), ..Details::default() }
        });
        let (ftp_log, options) = (&Default::default(), &Options::default());
        let inputs = Inputs {
            athlete: &athlete,
            details: &details,
            ftp_log,
            options,
            self_report: &Default::default(),
            planning: &Default::default(),
            stale: &[],
            run: &Default::default(),
            timezone: &feedzone_model::Timezone::UTC,
            now,
            today,
        };
        let (documents, written) = median(|| {
            let documents = Documents::new(&inputs, &assess(black_box(&inputs)));
            json::to_bytes(&(
                &documents.latest,
                &documents.history,
                &documents.intervals,
                &documents.routes,
            ))
        });
        written?;
        // The longest season there is: a year to an Ironman, and the recovery from it.
        let text = "Ironman on 16 May 2027".to_owned();
        let goals = vec![Goal { description: Description::read(&text), text }];
        let (preferences, log) =
            (&Preferences { goals, ..Preferences::default() }, &Log::default());
        let inputs = &Inputs { planning: &log.planning(preferences, today), ..inputs };
        let (season, _) = median(|| {
            season::plan(&Situation { inputs, assessment: &assess(inputs), preferences, log })
        });
        println!(
            "{:>10}  {:>10}  {measuring:>9.1?}  {documents:>9.1?}  {season:>9.1?}",
            athlete.activities().len(),
            recordings.len()
        );
    }
    Ok(())
}

fn median<T>(work: impl Fn() -> T) -> (Duration, T) {
    let mut times = [(); ROUNDS].map(|()| {
        let started = Instant::now();
        black_box(work());
        started.elapsed()
    });
    times.sort();
    (times[ROUNDS / 2], work())
}
