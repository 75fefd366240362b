//! Chooses one athlete's job in a store that holds a club.

use crate::settings::{ClubSharing, Member, SettingsFile};
use crate::{Failure, Job};

impl Job {
    /// The athlete that `--athlete` or `FEEDZONE_ATHLETE` names, or else this job itself.
    pub async fn selected(self) -> Result<Self, Failure> {
        let Some(name) = self.sources.chosen_athlete() else { return Ok(self) };
        self.of_athlete(&name).await
    }

    pub async fn of_athlete(self, name: &str) -> Result<Self, Failure> {
        let members = members(&self).await?;
        let member = members
            .iter()
            .find(|member| member.name.eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                Failure::settings(
                    format!("There is no athlete `{name:.40}`"),
                    format!("Give a name from [[athletes]] in the store's {}.", SettingsFile::NAME),
                )
            })?;
        Ok(self.for_member(member))
    }

    /// What the athlete's club, if they have one, says of sharing.
    pub(crate) fn club_sharing(&self) -> ClubSharing {
        self.member.as_ref().map(|member| member.club).unwrap_or_default()
    }

    /// A job for each athlete of the store: those of a club, or else this one.
    pub async fn athletes(self) -> Result<Vec<Self>, Failure> {
        let members = members(&self).await?;
        Ok(if members.is_empty() {
            vec![self]
        } else {
            members.iter().map(|member| self.for_member(member)).collect()
        })
    }
}

pub(crate) async fn members(job: &Job) -> Result<Vec<Member>, Failure> {
    let file =
        job.store()?.read(&[SettingsFile::NAME], &[]).await?.files.remove(SettingsFile::NAME);
    Ok(file.map(|bytes| SettingsFile::parse(&bytes)).transpose()?.unwrap_or_default().athletes)
}
