//! The week's rules, applied to what a person or a chat asks for.

use feedzone_coaching::{Session, rules};
use feedzone_model::{Category, Operation};
use feedzone_store::Store;

use crate::Job;
use crate::athlete::{Audience, Snapshot};

/// The rules that these operations would newly break, as warnings: the athlete's approval overrides
/// a rule. Without a synced store there is nothing to judge by. A warning goes only by what its
/// `audience` may learn, or a chat could find the busy times by trying workouts of many lengths.
pub(crate) async fn warnings(
    job: &Job,
    store: &dyn Store,
    audience: Audience,
    operations: &[Operation],
) -> Vec<String> {
    // A note or another time of day changes nothing that a rule is about.
    let stays = |operation: &&Operation| matches!(operation, Operation::Update { before, fields, .. } if before.fields.date() == fields.date());
    let operations: Vec<&Operation> = operations.iter().filter(|each| !stays(each)).collect();
    let mut written: Vec<_> = operations.iter().filter_map(|each| each.fields_after()).collect();
    written.retain(|fields| fields.category == Category::Workout);
    if written.is_empty() {
        return Vec::new();
    }
    let Ok(Some(snapshot)) = Snapshot::read_for(audience, job, store).await else {
        return Vec::new();
    };
    snapshot.with_situation(|situation| {
        let replaced: Vec<i64> =
            operations.iter().filter_map(|each| Some(each.entry_before()?.id)).collect();
        let new: Vec<Session> = written
            .iter()
            .map(|fields| Session::of_fields(&situation.inputs.athlete.profile, fields))
            .collect();
        let breaches = rules::judge(situation, &replaced, &new).into_iter();
        breaches.map(|breach| format!("Against the week's rules: {}", breach.text)).collect()
    })
}
