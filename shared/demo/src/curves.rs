//! Best efforts over date ranges.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::Account;
use crate::json::{Query, is_within, list, text};

/// The distances of a pace curve.
pub(crate) const METRES: [f64; 4] = [1000.0, 3000.0, 5000.0, 10_000.0];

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
        let bests: Vec<(&str, &[Value])> = (account.activities.iter())
            .filter(|activity| {
                activity["source"] != "STRAVA"
                    && is_within(activity, "start_date_local", first, last)
            })
            .filter(is_selected)
            .map(|activity| text(activity, "id"))
            .filter_map(|id| Some((id, list(&account.bests.get(id)?[stream]))))
            .collect();
        let best_at = |at: usize| {
            let each =
                bests.iter().filter_map(|(id, values)| Some((values.get(at)?.as_f64()?, *id)));
            each.max_by(|a, b| a.0.total_cmp(&b.0))
        };
        let (values, owners): (Vec<f64>, Vec<&str>) =
            (0..account.curve_secs.len()).map_while(best_at).unzip();
        if stream == "speed" {
            let seconds: Vec<f64> = METRES
                .iter()
                .zip(&values)
                .map(|(metres, speed)| (metres / speed).round())
                .collect();
            return Some(
                json!({"id": id, "distance": METRES[..seconds.len()], "values": seconds, "activity_id": owners}),
            );
        }
        let secs = &account.curve_secs[..values.len()];
        let watts = (stream == "watts").then_some(&values);
        (!values.is_empty())
            .then(|| json!({"id": id, "secs": secs, "values": values, "watts": watts, "activity_id": owners}))
    };
    let ids = query.get("curves").map_or("", String::as_str).split(',');
    let curves: Vec<Value> = ids.filter_map(curve).collect();
    let owners =
        curves.iter().flat_map(|curve| list(&curve["activity_id"])).filter_map(Value::as_str);
    let dated = |id: &str| {
        Some((
            id.to_owned(),
            json!({"start_date_local": account.activity(id)?["start_date_local"]}),
        ))
    };
    let owners: BTreeSet<&str> = owners.collect();
    json!({"activities": owners.into_iter().filter_map(dated).collect::<Value>(), "list": curves})
}
