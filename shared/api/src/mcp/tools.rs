//! The tools, as a chat sees them. None changes the calendar.

use std::sync::Arc;

use chrono::NaiveDate;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::CallToolResult;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::answers::{self, Answer, said};
use super::{charts, link, lint};
use crate::Site;
use crate::reader::{Reader, unavailable};

#[derive(Clone)]
pub(super) enum Tools {
    /// For one HTTP request.
    Remote(Arc<Reader>),
    /// For a whole conversation, in which each call sees the newest sync.
    Local(Arc<dyn Site>),
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct WhichActivity {
    /// The activity's id, such as i12345.
    pub(super) id: Option<String>,
    /// Its day, as YYYY-MM-DD.
    #[serde(default, deserialize_with = "date")]
    pub(super) date: Option<NaiveDate>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Days {
    /// The first day, as YYYY-MM-DD.
    #[serde(default, deserialize_with = "date")]
    pub(super) from: Option<NaiveDate>,
    /// The last day, as YYYY-MM-DD.
    #[serde(default, deserialize_with = "date")]
    pub(super) to: Option<NaiveDate>,
}

#[derive(Deserialize, JsonSchema)]
struct WhichReport {
    /// One of pre, post, week, block, season and race.
    name: String,
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    /// Words that the workout's name, type, folder or tags must hold.
    search: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct WorkoutText {
    /// Intervals.icu workout text, a step a line, such as "- 10m 55%".
    pub(super) text: String,
    /// An activity type, such as Ride (the default), VirtualRide, Run or Swim.
    pub(super) sport: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct CoachCommand {
    /// One of today, week, adjust, season and block, with its flags, such as "week --hours 6 --off thu".
    command: String,
}

#[derive(Deserialize, JsonSchema)]
struct Changes {
    /// A JSON list of changes, as text.
    // Some chats send the list itself.
    #[serde(default)]
    #[schemars(with = "Option<String>")]
    request: Option<Value>,
    /// The approval link of an earlier preview to discard, alone or with the request that corrects it.
    discard: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct WhichChart {
    /// One of fitness (the default), recovery, hours, intensity, power-curve, pace-curve, key-workout, course, season, and today for today's workout.
    name: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Linked {
    /// A JSON list of changes as text, as for propose_changes.
    #[serde(default)]
    #[schemars(with = "Option<String>")]
    request: Option<Value>,
    /// In place of a request, plain words for feedzone's coach, such as "plan my week", or a dossier.
    words: Option<String>,
}

/// Empty if there is none.
fn as_text(request: Option<Value>) -> String {
    let text = request.map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned));
    text.unwrap_or_default()
}

/// Some chats send an empty text for what they leave out.
fn date<'de, D: Deserializer<'de>>(given: D) -> Result<Option<NaiveDate>, D::Error> {
    let text = Option::<String>::deserialize(given)?.filter(|text| !text.is_empty());
    let refused = || Error::custom("write a date as YYYY-MM-DD");
    text.map(|text| feedzone_model::parse_date(&text).ok_or_else(refused)).transpose()
}

#[tool_router(vis = "pub(super)")]
impl Tools {
    async fn reader(&self) -> Result<Arc<Reader>, String> {
        match self {
            Self::Remote(reader) => Ok(reader.clone()),
            Self::Local(site) => {
                let reader = async { Reader::local(site.job().await?).await }
                    .await
                    .map_err(unavailable)
                    .map_err(said)?;
                reader.map(Arc::new).ok_or_else(|| "The athlete has turned sharing off.".to_owned())
            }
        }
    }

    #[tool(
        description = "Call this first. The training brief: today's verdict and workout, warnings, load, the last and coming days, thresholds.",
        annotations(title = "Today's brief", read_only_hint = true, open_world_hint = false)
    )]
    async fn today(&self) -> Answer {
        answers::today(&*self.reader().await?).await
    }

    #[tool(
        description = "One activity of the last 28 days in detail, with its intervals if it is from the last 14. Give an id or a date, or neither for the newest.",
        annotations(title = "An activity", read_only_hint = true, open_world_hint = false)
    )]
    async fn activity(&self, Parameters(which): Parameters<WhichActivity>) -> Answer {
        answers::activity(&*self.reader().await?, &which).await
    }

    #[tool(
        description = "Load, fitness and recovery over a range, by default the last 14 days. Rows are days for up to 31 of the last 90 days, else weeks for the last 180 days, else months for three years.",
        annotations(title = "History", read_only_hint = true, open_world_hint = false)
    )]
    async fn history(&self, Parameters(days): Parameters<Days>) -> Answer {
        answers::history(&*self.reader().await?, &days).await
    }

    #[tool(
        description = "Planned workouts and other calendar entries with their ids, by default for the next 14 days and at most six weeks ahead; and races, illness and injury.",
        annotations(title = "Calendar", read_only_hint = true, open_world_hint = false)
    )]
    async fn calendar(&self, Parameters(days): Parameters<Days>) -> Answer {
        answers::calendar(&*self.reader().await?, &days).await
    }

    #[tool(
        description = "The athlete's workout library, with each workout's text, time and load.",
        annotations(title = "Saved workouts", read_only_hint = true, open_world_hint = false)
    )]
    async fn saved_workouts(&self, Parameters(Search { search }): Parameters<Search>) -> Answer {
        answers::saved_workouts(&*self.reader().await?, &search.unwrap_or_default()).await
    }

    #[tool(
        description = "Each kind of key workout over time, rep by rep, with the target for the next one.",
        annotations(title = "Progression", read_only_hint = true, open_world_hint = false)
    )]
    async fn progression(&self) -> Answer {
        answers::progression(&*self.reader().await?).await
    }

    #[tool(
        description = "A finished report. pre: before today's training. post: the last workout, rep by rep. week: last week day by day, and this week so far. block: whether the block works, whether thresholds look right, and projected form up to each race. season: this year against last. race: predicted times, the pacing and fuel for the next race, and the debrief of the last.",
        annotations(title = "A report", read_only_hint = true, open_world_hint = false)
    )]
    async fn report(&self, Parameters(WhichReport { name }): Parameters<WhichReport>) -> Answer {
        answers::report(&*self.reader().await?, &name).await
    }

    #[tool(
        description = "The season ahead: whether each goal race is on track, and every week's phase, hours, longest session and key workouts.",
        annotations(title = "The season", read_only_hint = true, open_world_hint = false)
    )]
    async fn season(&self) -> Answer {
        answers::season(&*self.reader().await?).await
    }

    #[tool(
        description = "The sheet for the next race: predicted time with its range, pacing and fuel. Also the debrief of the last race.",
        annotations(title = "The race sheet", read_only_hint = true, open_world_hint = false)
    )]
    async fn race_sheet(&self) -> Answer {
        answers::report(&*self.reader().await?, "race").await
    }

    #[tool(
        description = "Shows the athlete a chart, and gives you its main numbers in words.",
        annotations(title = "A chart", read_only_hint = true, open_world_hint = false),
        meta = charts::tool_meta()
    )]
    async fn chart(
        &self,
        Parameters(WhichChart { name }): Parameters<WhichChart>,
    ) -> Result<CallToolResult, String> {
        charts::answer(&*self.reader().await?, &name.unwrap_or_default()).await
    }

    #[tool(
        description = "Gives a link that the athlete opens to preview and approve changes. It stores and changes nothing, so use it where propose_changes is not allowed. Give `request`, such as [{\"date\":\"YYYY-MM-DD\",\"name\":\"Tempo\",\"type\":\"Ride\",\"description\":\"- 30m 85%\"}] or [{\"action\":\"move\",\"event_id\":1,\"to\":\"YYYY-MM-DD\"}]; or `words` for the coach, such as \"plan my week\".",
        annotations(title = "A link to changes", read_only_hint = true, open_world_hint = false)
    )]
    async fn link_to_changes(
        &self,
        Parameters(Linked { request, words }): Parameters<Linked>,
    ) -> Answer {
        link::answer(&*self.reader().await?, &as_text(request), &words.unwrap_or_default()).await
    }

    #[tool(
        description = "Checks workout text, and gives its steps, time and load at the athlete's thresholds.",
        annotations(title = "Check a workout", read_only_hint = true, open_world_hint = false)
    )]
    async fn lint(&self, Parameters(workout): Parameters<WorkoutText>) -> Answer {
        lint::answer(&*self.reader().await?, &workout).await
    }

    #[tool(
        description = "Previews a plan by feedzone's own coach, and writes nothing. Commands: today [--minutes N] [--energy 1-5] [--soreness 1-5] [--mood 1-5]; week [--hours H] [--off thu] [--from DAY]; adjust [missed|travelling|sore|injured|ill|well] [--days N]; season; block [--pick 1|2|3] [--hours H].",
        annotations(title = "The coach's plan", read_only_hint = true, open_world_hint = false)
    )]
    async fn coach(
        &self,
        Parameters(CoachCommand { command }): Parameters<CoachCommand>,
    ) -> Answer {
        answers::coach(&*self.reader().await?, &command).await
    }

    #[tool(
        description = r#"Previews changes to the calendar and says how the athlete approves them. It writes nothing to the calendar. `request` is a JSON list as text: [{"date":"YYYY-MM-DD","name":"Tempo","type":"Ride","description":"- 10m 55%\n- 30m 85%"}]. Other items add "action": delete (date and name, or event_id), move (the same, and to), replace_week (date of its first day; the athlete's own workouts stay unless "own": true), annotate (event_id or activity_id, message), set_threshold (sport, and ftp, lthr, max_hr or threshold_pace), wellness (date, and values such as soreness)."#,
        annotations(
            title = "Propose changes",
            read_only_hint = false,
            destructive_hint = false,
            idempotent_hint = true,
            open_world_hint = false
        )
    )]
    async fn propose_changes(
        &self,
        Parameters(Changes { request, discard }): Parameters<Changes>,
    ) -> Answer {
        let reader = self.reader().await?;
        let text = as_text(request);
        let Some(link) = discard.filter(|link| !link.trim().is_empty()) else {
            return answers::propose(&reader, text).await;
        };
        let discarded = answers::discard(&reader, &link).await?;
        if text.trim().is_empty() {
            return Ok(discarded);
        }
        let both = |answer: String| format!("{discarded}\n\n{answer}");
        answers::propose(&reader, text).await.map(both).map_err(both)
    }
}
