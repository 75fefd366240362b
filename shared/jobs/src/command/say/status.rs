//! Words that only ask: how things stand, the season, or anything else.

use feedzone_coaching::season;
use feedzone_model::format;
use feedzone_render::brief::Topic;
use feedzone_render::coach::season_in_short;
use feedzone_render::home::Home;
use feedzone_sentences::Intent;

use super::turn::Turn;
use crate::coach::chat::{Question, lookup};
use crate::command::coaching;
use crate::sharing::brief::BriefData;
use crate::state::paths::BRIEF_DATA;
use crate::{Failure, sync};

impl Turn<'_, '_> {
    async fn brief(&mut self) -> Result<BriefData, Failure> {
        self.sync().await?;
        let files = self.store.read(&[BRIEF_DATA], &[]).await?.files;
        files
            .get(BRIEF_DATA)
            .and_then(|bytes| serde_json::from_slice(bytes).ok())
            .ok_or_else(missing)
    }

    pub(super) async fn home(&mut self) -> Result<Home, Failure> {
        self.brief().await?.home.ok_or_else(missing)
    }

    pub(super) async fn show_season(&mut self) -> Result<(), Failure> {
        self.sync().await?;
        let plan = self.snapshot().await?.with_situation(season::plan);
        self.add(season_in_short(&plan));
        Ok(())
    }

    pub(super) async fn report(&mut self, intents: &[Intent], text: &str) -> Result<(), Failure> {
        for intent in intents {
            match intent {
                Intent::Sync => {
                    self.steps.sync_and_wake_coach(&sync::Request::default()).await?;
                    self.is_synced = true;
                    self.understood("Synced.");
                    let today = self.home().await?.today();
                    self.add(today);
                }
                Intent::Status => {
                    let BriefData { sections, home, .. } = self.brief().await?;
                    self.understood("How you are doing.");
                    self.add(
                        home.iter().flat_map(|home| [home.today(), home.warnings.clone()].concat()),
                    );
                    let parts = sections.for_the_athlete().parts;
                    for part in
                        parts.iter().filter(|part| matches!(part.topic, Topic::Goal | Topic::Load))
                    {
                        self.add(part.text().lines().skip(1).map(str::to_owned));
                    }
                }
                Intent::Season => {
                    self.understood("Your season.");
                    // Only a full refresh sees a race that was just added far ahead.
                    self.steps
                        .sync(&sync::Request { full_refresh: true, ..Default::default() })
                        .await?;
                    self.is_synced = true;
                    self.show_season().await?;
                }
                Intent::Question if self.stored.settings.model.routine().is_some() => {
                    let question = Question { words: vec![text.to_owned()], new: false };
                    self.understood("A question, so nothing was changed.");
                    let reply =
                        coaching::chat(self.steps, &question, self.origin, &mut |_| ()).await?;
                    self.add(reply.lines());
                }
                Intent::Question => {
                    let brief = self.brief().await?.sections.for_the_athlete();
                    self.understood(
                        "A question, so nothing was changed. This is the nearest that I know.",
                    );
                    self.add(lookup::sections(&brief, text).into_iter().skip(1));
                }
                // On an issue, the loop's own comment shows the week.
                Intent::Loop(true) if self.origin.issue.is_none() => {
                    let warning = self.steps.sync_if_written().await;
                    self.steps.coach_if_due().await;
                    self.is_synced = true;
                    let days = self.home().await?.days.into_iter();
                    let days = days.map(|day| format!("  {}: {}", format::day(day.date), day.text));
                    self.add(warning.into_iter().chain(["Your week:".to_owned()]).chain(days));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn missing() -> Failure {
    Failure::run("The last sync left no summary of your day", "Say \"sync\", and try again.")
}
