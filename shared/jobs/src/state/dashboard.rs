//! What the state keeps of the charts and the workout files, so that the status page can show them.

use feedzone_render::charts::{Chart, WHY_NONE};
use feedzone_render::device_files::Listed;
use serde::{Deserialize, Serialize};

/// Charts are drawn from the redacted athlete, but are no part of the shared set: they stay out of
/// the gist and out of a public store.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Dashboard {
    /// In the order in which they are shown.
    pub charts: Vec<ListedChart>,
    /// Why there are none, if that is for lack of data.
    pub why_none: Option<String>,
    /// Their files are made from the redacted athlete too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub workouts: Vec<Listed>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListedChart {
    pub path: String,
    pub description: String,
}

impl Dashboard {
    pub(crate) fn of(charts: &[Chart]) -> Self {
        let listed = |chart: &Chart| ListedChart {
            path: chart.path.to_owned(),
            description: chart.description.clone(),
        };
        Self {
            charts: charts.iter().map(listed).collect(),
            why_none: charts.is_empty().then(|| WHY_NONE.to_owned()),
            workouts: Vec::new(),
        }
    }

    pub(crate) fn has_file(&self, path: &str) -> bool {
        self.charts.iter().any(|chart| chart.path == path)
            || self.workouts.iter().flat_map(|workout| &workout.paths).any(|it| it == path)
    }
}
