//! Plain words. What they say of the body counts at once, and whatever changes the calendar is
//! previewed. What is unclear changes nothing.

mod ailments;
mod body;
mod conversation;
mod interview;
mod plans;
mod replies;
mod requests;
mod settings;
mod status;
mod translation;
mod turn;
mod workouts;

use chrono::NaiveDate;
use clap::Args;
use feedzone_coaching::preferences;
use feedzone_render::coach_issue::HELP;
use feedzone_render::forecast;
use feedzone_sentences::{self as sentences, Ailment, Context, Intent, Reading, Sport};
use serde::Deserialize;

use super::caller::Mode;
use super::steps::Steps;
use crate::write::Request;
use crate::{Failure, dossier};
use conversation::Offered;
pub use interview::first_question;
pub use turn::Said;
use turn::Turn;

/// What the athlete has typed.
#[derive(Clone, Debug, Default, Deserialize, Args)]
#[serde(from = "String")]
pub struct Words {
    /// Such as: I have 40 minutes
    #[arg(value_name = "WORDS", required = true)]
    words: Vec<String>,
    /// They come from a link or a chat, so even what would count at once is previewed.
    #[arg(skip)]
    pub is_relayed: bool,
}

impl From<String> for Words {
    fn from(text: String) -> Self {
        Self { words: vec![text], is_relayed: false }
    }
}

/// How far the words may go without a preview.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Trust {
    Relayed,
    Typed,
    /// The athlete has said yes to their preview.
    Approved,
}

/// What a text means to the coach, whoever the athlete is.
pub(super) fn intents_of(text: &str, today: NaiveDate) -> Vec<Intent> {
    sentences::read(text, &Context { today, week_start: chrono::Weekday::Mon, asked: None }).intents
}

/// The coach's name for a sport that was said.
fn planned(sport: Sport) -> preferences::Sport {
    match sport {
        Sport::Ride => preferences::Sport::Bike,
        Sport::Run => preferences::Sport::Run,
        Sport::Swim => preferences::Sport::Swim,
        Sport::Gym => preferences::Sport::Gym,
    }
}

/// Whether the text holds a chat's list of changes.
pub(super) fn has_json(text: &str) -> bool {
    text.split_once('{').is_some_and(|(_, inside)| inside.contains(':'))
}

pub(super) async fn answer(
    steps: &mut Steps<'_>,
    words: &Words,
    mode: &Mode,
) -> Result<Said, Failure> {
    let text = sentences::own_words(&words.words.join(" "));
    // Each with the word that shows that the answer has said as much.
    let cautions = [
        (sentences::mentions_a_warning_sign(&text), ailments::IN_DOUBT, "doctor"),
        (sentences::mentions_a_fever(&text), ailments::WITH_A_FEVER, " ill"),
    ];
    let is_plain = !has_json(&text) && dossier::find(&text).is_none();
    let caution = cautions.into_iter().find(|(applies, ..)| *applies && is_plain);
    // That advice needs no settings, no store, and no understanding of the rest.
    let answered = Box::pin(converse(steps, (&text, words.is_relayed), mode)).await;
    let Some((_, caution, word)) = caution else { return answered };
    match answered {
        Err(failure) => Err(Failure { remedy: format!("{} {caution}", failure.remedy), ..failure }),
        Ok(mut said) if !said.understood.contains(word) => {
            let gap = (!said.lines.is_empty()).then(String::new);
            said.lines.splice(..0, [caution.to_owned()].into_iter().chain(gap));
            Ok(said)
        }
        other => other,
    }
}

async fn converse(
    steps: &mut Steps<'_>,
    (text, is_relayed): (&str, bool),
    mode: &Mode,
) -> Result<Said, Failure> {
    let store = steps.job.store()?;
    let mut turn = Turn::open(steps, store.as_ref(), mode.origin()).await?;
    let trust = if is_relayed { Trust::Relayed } else { Trust::Typed };
    let mut outcome = Box::pin(turn.hear(text, trust)).await;
    if outcome.is_ok()
        && matches!(mode, Mode::Confirm(_))
        && trust == Trust::Typed
        && !turn.must_be_shown
        && let Some(id) = turn.said.approval.take()
    {
        // Words that are approved are read and answered again.
        if turn.conversation.offer_at(turn.origin.issue).is_some() {
            turn.said = Said::default();
        }
        outcome = Box::pin(turn.approve(Some(&id))).await;
    }
    let outcome = match outcome {
        Ok(()) => Box::pin(turn.go_on_with_the_interview()).await,
        failed => failed,
    };
    turn.close(outcome).await
}

impl Turn<'_, '_> {
    async fn hear(&mut self, text: &str, trust: Trust) -> Result<(), Failure> {
        let context = self.context();
        if dossier::find(text).is_some() {
            return self.act_on(text, &context, Trust::Relayed).await;
        }
        if has_json(text) {
            self.understood("A list of changes.");
            return self.preview(Request::read(text.as_bytes())?).await;
        }
        // While a preview or the weather's offer waits, a bare "no" is about that, and answers no other question.
        let unasked = Context { asked: None, ..context };
        let is_reply = matches!(sentences::read(text, &unasked).intents[..], [Intent::No]);
        let is_offered = self.waiting().is_some() || self.weather_offer().is_some();
        let context = if is_reply && is_offered { unasked } else { context };
        let chosen = self.weather_choice(text);
        let text = chosen.as_deref().unwrap_or(text);
        let Reading { intents, has_rest, is_guess } = sentences::read(text, &context);
        self.must_be_shown =
            is_guess || matches!(intents[..], [] | [Intent::Yes | Intent::Approve(_)]);
        match &intents[..] {
            [] => return self.guess(text).await,
            [Intent::Yes] if trust == Trust::Typed => return self.approve(None).await,
            [Intent::Approve(id)] if trust == Trust::Typed => return self.approve(Some(id)).await,
            [Intent::No] if trust == Trust::Typed => return self.decline().await,
            [Intent::Undo] if trust == Trust::Typed => return self.undo().await,
            [Intent::Yes | Intent::Approve(_) | Intent::No | Intent::Undo] => {
                self.understood("That counts only if you type it yourself. Nothing was changed.");
                return Ok(());
            }
            _ if is_guess => self.act_on(text, &context, Trust::Relayed).await?,
            _ => self.act_on(text, &context, trust).await?,
        }
        let has = |wanted: fn(&Intent) -> bool| intents.iter().any(wanted);
        let may_miss_an_order = sentences::mentions_a_doctor(text)
            && has(|it| matches!(it, Intent::Ailing(..)))
            && (has_rest
                || !has(|it| {
                    matches!(
                        it,
                        Intent::Forbidden(..)
                            | Intent::Ailing(Ailment::Broken | Ailment::Alarming, _)
                    )
                }));
        self.add(may_miss_an_order.then(|| ailments::ON_AN_ORDER.to_owned()));
        if has_rest && intents.iter().any(|intent| !intent.changes_nothing()) {
            self.add(["I made nothing of the rest of your message.".to_owned()]);
        }
        Ok(())
    }

    fn weather_offer(&self) -> Option<&forecast::Offer> {
        self.stored.state.weather_offer.as_ref().filter(|it| it.date >= self.context().today)
    }

    /// The words behind a box of the weather's offer, for one who types its label: a mail cannot tick.
    fn weather_choice(&self, text: &str) -> Option<String> {
        let offer = self.weather_offer()?;
        let typed = text.trim().trim_end_matches(['.', '!']).to_lowercase();
        let is_label = |label: &str| label.split(',').next() == Some(&typed) || label == typed;
        let choice = offer.choices.iter().find(|(label, _)| is_label(&label.to_lowercase()));
        choice.map(|(_, words)| words.clone())
    }

    /// For words that the rules cannot read.
    async fn guess(&mut self, text: &str) -> Result<(), Failure> {
        if let Some(sentence) = self.translate(text).await {
            self.understood(format!("The model reads that as \"{sentence}\"."));
            let context = Context { asked: None, ..self.context() };
            return self.act_on(&sentence, &context, Trust::Relayed).await;
        }
        self.understood("I did not understand that, so nothing was changed.");
        self.add(sentences::mentions_a_doctor(text).then(|| ailments::ON_AN_ORDER.to_owned()));
        if self.waiting().is_some() {
            self.add([
                "The last preview still waits as it is. For something else, say the whole change."
                    .to_owned(),
            ]);
        }
        let examples = sentences::nearest(text).into_iter().map(|example| format!("  {example}"));
        self.add(["The nearest things that you can say:".to_owned()].into_iter().chain(examples));
        self.add(["Say \"help\" for all of them.".to_owned()]);
        self.repeat_question();
        Ok(())
    }

    /// Does all that the text says. If any of it needs a yes, all of it waits for that.
    async fn act_on(&mut self, text: &str, context: &Context, trust: Trust) -> Result<(), Failure> {
        let dossier = dossier::find(text);
        let words = dossier.as_deref().map(|dossier| dossier::answers(dossier).join("\n"));
        let intents = &sentences::read(words.as_deref().unwrap_or(text), context).intents;
        let sets_threshold = intents.iter().any(|it| self.keeps_threshold(it));
        let sets = dossier.is_some() || sets_threshold || intents.iter().any(settings::is_setting);
        let is_own_answer = trust == Trust::Typed
            && context.asked.is_some()
            && !sets_threshold
            && !intents.iter().any(settings::starts_something);
        let previews_settings = sets && trust != Trust::Approved && !is_own_answer;
        let previews_body = trust == Trust::Relayed && intents.iter().any(body::is_told);

        let start = self.said.understood.len();
        self.take_in(intents, previews_body).await?;
        // A yes has the words read again, and a workout must not be logged both times.
        self.log_all(intents, previews_settings || previews_body).await?;
        self.set(intents, dossier.as_deref(), previews_settings).await?;
        if previews_settings || previews_body {
            let offer = self.said.understood.split_off(start);
            self.understood(
                format!("Once you say yes, this holds. {}", offer.trim_start()).trim_end(),
            );
            let offered =
                Offered::Words { text: text.to_owned(), on: context.today, asked: context.asked };
            return self.offer(offered).await;
        }
        self.note_answers(intents, dossier.is_some());
        if intents.contains(&Intent::Help) {
            self.understood("You can say things like these.");
            self.add(HELP.lines().map(str::to_owned));
        }
        if intents == &[Intent::Courtesy] {
            self.understood("I am here when you need me. Nothing was changed.");
        }
        if !Box::pin(self.request(intents)).await? {
            Box::pin(self.plan(intents)).await?;
        }
        Box::pin(self.report(intents, text)).await
    }
}
