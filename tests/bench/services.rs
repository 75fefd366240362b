//! The commands that need one more service. Each is run once, since it leaves the athlete set up.

use std::path::Path;

use feedzone_standins::github::{self, Options};
use feedzone_standins::models::{ModelStandin, OPENAI_KEY, Reply};
use feedzone_standins::signed_in::{Garmin, Standin};
use serde_json::json;

use super::cost::Cost;
use super::ways::Form::{Call, Inputs, Typed};
use super::ways::Way;
use crate::rig::Rig;

/// A row's name, and what measures it. `None` if the way does not take the command.
type Row = (&'static str, fn(&mut Rig, &Way, &Path) -> Option<Result<Cost, String>>);

pub(crate) const ROWS: [Row; 3] = [
    ("coach chat, with a model that answers at once", chat),
    ("connect", connect),
    ("init, with its first sync", init),
];

fn chat(rig: &mut Rig, way: &Way, program: &Path) -> Option<Result<Cost, String>> {
    let model = ModelStandin::start();
    model.script([Reply::Text("Ride easy today. Sleep well.".into())]);
    rig.set("OPENAI_API_KEY", OPENAI_KEY);
    rig.set("OPENAI_BASE_URL", &format!("{}/v1", model.url()));
    way.put(rig, "feedzone.toml", "[model]\nroutine = 'openai/small'\n");
    let (line, message) = ("coach chat How am I doing?", json!({"message": "How am I doing?"}));
    let forms = [
        Typed(line.into()),
        Inputs(json!({"command": line})),
        Call(json!({"coach": {"chat": message}})),
    ];
    let cost = way.ask(rig, program, &forms)?;
    assert!(cost.is_err() || model.take_requests().len() == 1, "the model was not asked");
    Some(cost)
}

fn connect(rig: &mut Rig, way: &Way, program: &Path) -> Option<Result<Cost, String>> {
    let garmin = Standin::<Garmin>::start();
    rig.variables.extend(garmin.variables());
    rig.set("FEEDZONE_KEY", &"sealing key ".repeat(4));
    way.ask(
        rig,
        program,
        &[Typed("connect garmin".into()), Inputs(json!({"command": "connect garmin"}))],
    )
}

fn init(rig: &mut Rig, way: &Way, program: &Path) -> Option<Result<Cost, String>> {
    let account = rig.service.account(|account| account.clone());
    let mut rig = Rig::with(account);
    let _github = rig.use_github(Options { missing: true, ..Options::default() });
    rig.set("FEEDZONE_GIST_TOKEN", github::GIST_TOKEN);
    way.ask(&mut rig, program, &[Typed("init --action owner/feedzone@v1".into())])
}
