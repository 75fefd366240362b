//! Best efforts over date ranges.

use serde_json::{Value, json};

use crate::Account;
use crate::json::{Query, is_within, list, text};

/// Answers `curves=r.FIRST.LAST,...`. As on the service, `type` selects every type that shares its
/// settings, and a range without data is left out.
pub(crate) fn answer(account: &Account, stream: &str, query: &Query) -> Value {
    let is_selected = |activity: &&Value| {
        query.get("type").is_none_or(|sport| match account.settings_for(sport) {
            Some(group) => list(&group["types"]).contains(&activity["type"]),
            None => activity["type"] == *sport,
        })
    };
    let curve = |id: &str| {
        let (first, last) = id.strip_prefix("r.")?.split_once('.')?;
        let bests: Vec<&[Value]> = (account.activities.iter())
            .filter(|activity| {
                activity["source"] != "STRAVA"
                    && is_within(activity, "start_date_local", first, last)
            })
            .filter(is_selected)
            .filter_map(|activity| Some(list(&account.bests.get(text(activity, "id"))?[stream])))
            .collect();
        let best_at =
            |at: usize| bests.iter().filter_map(|each| each.get(at)?.as_f64()).reduce(f64::max);
        let values: Vec<f64> = (0..account.curve_secs.len()).map_while(best_at).collect();
        let secs = &account.curve_secs[..values.len()];
        let watts = (stream == "watts").then_some(&values);
        (!values.is_empty())
            .then(|| json!({"id": id, "secs": secs, "values": values, "watts": watts}))
    };
    let ids = query.get("curves").map_or("", String::as_str).split(',');
    json!({"list": ids.filter_map(curve).collect::<Vec<_>>()})
}
