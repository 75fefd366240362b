//! The athlete's thresholds: those they set for each sport, and those the service estimates.

use std::cmp::Reverse;

use chrono::NaiveDate;
use feedzone_model::{Family, PowerModel, SportSettings};
use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::Serialize;

use crate::Inputs;
use crate::inputs::ftp::Series;
use crate::numbers::{first_largest, nonzero, round_to_i64, rounded};

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Thresholds {
    /// FTP in watts, as estimated from the cycling power curve.
    pub eftp: Option<f64>,
    /// Work capacity above threshold, in joules.
    pub w_prime: Option<i64>,
    pub w_prime_kj: Option<f64>,
    /// Estimated peak power in watts.
    pub p_max: Option<i64>,
    /// The newest reading of the last 28 days, in ml/kg/min.
    pub vo2max: Option<f64>,
    pub vo2max_date: Option<NaiveDate>,
    /// The athlete's own settings, by sport family.
    pub sports: IndexMap<Family, SportThresholds>,
    /// Every group of settings with its zones. An activity type that none lists goes by the group
    /// of its family's main type, such as `Ride`.
    pub sport_settings: Vec<SportSettings>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct SportThresholds {
    /// Heart rate at lactate threshold.
    pub lthr: Option<f64>,
    pub max_hr: Option<f64>,
    /// Metres a second, whatever `pace_units` says.
    pub threshold_pace: Option<f64>,
    /// How the athlete reads pace.
    pub pace_units: Option<String>,
    pub ftp: Option<f64>,
    pub ftp_indoor: Option<f64>,
}

impl Thresholds {
    pub fn of(inputs: &Inputs) -> Self {
        let model = power_model(inputs).cloned().unwrap_or_default();
        let records = inputs.athlete.wellness_in(inputs.last(28));
        let vo2max = records.iter().rfind(|record| nonzero(record.vo2max).is_some());
        Self {
            eftp: rounded(nonzero(model.eftp), 1),
            w_prime: nonzero(model.w_prime).map(round_to_i64),
            w_prime_kj: rounded(nonzero(model.w_prime).map(|joules| joules / 1000.0), 1),
            p_max: nonzero(model.p_max).map(round_to_i64),
            vo2max: vo2max.and_then(|record| record.vo2max),
            vo2max_date: vo2max.map(|record| record.date),
            sport_settings: inputs.athlete.profile.sport_settings.clone(),
            sports: by_family(&inputs.athlete.profile.sport_settings),
        }
    }

    /// The cycling FTP setting. Neither stands in for the other, and no estimate for either.
    pub fn ftp(&self, series: Series) -> Option<f64> {
        self.cycling().and_then(|cycling| match series {
            Series::Indoor => cycling.ftp_indoor,
            Series::Outdoor => cycling.ftp,
        })
    }

    pub fn cycling(&self) -> Option<&SportThresholds> {
        self.sports.get(&Family::Cycling)
    }
}

impl SportThresholds {
    fn of(group: &SportSettings) -> Self {
        let threshold_pace = nonzero(group.threshold_pace);
        Self {
            lthr: group.lthr,
            max_hr: group.max_hr,
            threshold_pace,
            pace_units: threshold_pace.and(group.pace_units.clone()),
            ftp: nonzero(group.ftp),
            ftp_indoor: nonzero(group.indoor_ftp),
        }
    }

    fn known_values(&self) -> usize {
        let numbers = [self.lthr, self.max_hr, self.threshold_pace, self.ftp, self.ftp_indoor];
        numbers.iter().flatten().count() + usize::from(self.pace_units.is_some())
    }
}

/// The newest cycling model of the last 28 days.
pub fn power_model<'a>(inputs: &Inputs<'a>) -> Option<&'a PowerModel> {
    let records = inputs.athlete.wellness_in(inputs.last(28));
    let mut models = records.iter().rev().flat_map(|record| record.power_models.iter().flatten());
    models.find(|model| model.sport.as_deref() == Some("Ride"))
}

fn by_family(groups: &[SportSettings]) -> IndexMap<Family, SportThresholds> {
    let sports = groups.iter().flat_map(|group| &group.sports);
    let families: IndexSet<_> = sports.filter_map(|sport| Family::listing(sport)).collect();
    families.into_iter().filter_map(|family| Some((family, best_for(family, groups)?))).collect()
}

/// Groups are never merged: the fullest one speaks for the family, and of equals the one with its
/// main type, so that an e-bike's FTP does not stand in for the road bike's.
fn best_for(family: Family, groups: &[SportSettings]) -> Option<SportThresholds> {
    let candidates = groups.iter().filter_map(|group| {
        let sports = || group.sports.iter().map(String::as_str);
        let first_name = sports().filter(|sport| Family::listing(sport) == Some(family)).min()?;
        let has_main_type = sports().any(|sport| Some(sport) == family.main_type());
        let thresholds = SportThresholds::of(group);
        Some(((thresholds.known_values(), has_main_type, Reverse(first_name)), thresholds))
    });
    first_largest(candidates, |(rank, _)| *rank).map(|(_, thresholds)| thresholds)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::testing::{Case, check, written};

    #[test]
    fn one_group_speaks_for_a_family() {
        let ftp = |groups: Value| {
            let case = Case::new().profile(json!({"sport_settings": groups}));
            case.run(Thresholds::of).cycling().and_then(|cycling| cycling.ftp)
        };
        let group = |sport: &str, ftp: u32| json!({"sports": [sport], "ftp": ftp});
        assert_eq!(ftp(json!([group("EBikeRide", 150), group("Ride", 250)])), Some(250.0));
        assert_eq!(ftp(json!([group("VirtualRide", 240), group("GravelRide", 230)])), Some(230.0));
        assert_eq!(ftp(json!([group("Ride", 250), group("Ride", 260)])), Some(250.0));
        let fuller = json!({"sports": ["VirtualRide"], "ftp": 240, "lthr": 160});
        assert_eq!(ftp(json!([group("Ride", 250), fuller])), Some(240.0));
        assert_eq!(ftp(json!([group("Unicycle", 250), group("Ride", 0)])), None);
    }

    #[test]
    fn estimates_are_the_newest_of_28_days() {
        let models = json!([{"sport": "Run", "eftp": 300}, {"sport": "Ride", "eftp": 251.26, "w_prime": 20450.5}]);
        let case = Case::new()
            .wellness(-27, json!({"power_models": models, "vo2max": 50}))
            .wellness(-3, json!({"vo2max": 52}))
            .wellness(0, json!({"vo2max": 0}))
            .wellness(1, json!({"vo2max": 60}));
        check(
            &written(&case.run(Thresholds::of)),
            json!({"eftp": 251.3, "w_prime": 20450, "w_prime_kj": 20.5, "p_max": null,
                "vo2max": 52, "vo2max_date": "2026-05-18"}),
        );
    }
}
