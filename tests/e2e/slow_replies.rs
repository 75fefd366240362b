//! A reply that drips is given up.

use feedzone_standins::intervals::Fault;

use crate::rig::{ALWAYS, Rig, bare_account};

#[test]
fn a_dripping_reply_gets_one_more_try_and_is_then_marked_stale() {
    let mut rig = Rig::with(bare_account()).synced();
    rig.wait_minutes(24 * 60);
    rig.service.add_fault("/wellness", Fault::Drip, ALWAYS);
    rig.sync().says(0, &["timeout"]);
    assert_eq!(rig.service.clear_faults(), 2);
    assert!(rig.latest()["metadata"]["stale_sources"].to_string().contains("wellness"));
}
