//! Model-labelled sentences, said on Tuesday 10 March 2026, and what a phone or a mail makes of them.

use chrono::{NaiveDate, Weekday};
use feedzone_sentences::{Ailment, Context, Intent, Pick, Threshold, Topic, own_words, read};

const TUESDAY: Context = Context {
    today: NaiveDate::from_ymd_opt(2026, 3, 10).unwrap(),
    week_start: Weekday::Mon,
    asked: None,
};
const SETS: [&str; 4] = [
    include_str!("first.tsv"),
    include_str!("second.tsv"),
    include_str!("third.tsv"),
    include_str!("fourth.tsv"),
];

fn label(intent: &Intent) -> String {
    let day = |date: &NaiveDate| date.to_string()[5..].to_owned();
    let pick = |pick: &Pick| pick.date.as_ref().map_or("?".to_owned(), day);
    let lower = |it: &dyn std::fmt::Debug| format!("{it:?}").to_lowercase();
    match intent {
        Intent::Today { minutes: Some(minutes) } => format!("today {minutes}"),
        Intent::Today { .. } => "today".into(),
        Intent::LessTime => "less".into(),
        Intent::Week { hours: Some(hours), .. } => format!("week {hours}"),
        Intent::Week { .. } => "week".into(),
        Intent::Move { what, to } => format!("move {} {}", pick(what), day(to)),
        Intent::Swap(one, other) => format!("swap {} {}", pick(one), pick(other)),
        Intent::Delete(what) => format!("delete {}", pick(what)),
        Intent::Indoors(what) => format!("indoors {}", pick(what)),
        Intent::Off(dates) => match &dates[..] {
            [first, .., last] if (*last - *first).num_days() + 1 == dates.len() as i64 => {
                format!("off {}..{}", day(first), day(last))
            }
            _ => format!("off {}", dates.iter().map(day).collect::<Vec<_>>().join(",")),
        },
        Intent::Ailing(ailment, _) => lower(ailment),
        Intent::Recovered(_) => "well".into(),
        Intent::Ratings { energy: Some(..=2), .. } => "tired".into(),
        Intent::Ratings { .. } => "fresh".into(),
        Intent::Trained { sport, minutes, .. } => {
            format!("log {} {minutes}", sport.map_or("?".into(), |it| lower(&it)))
        }
        Intent::Threshold(Threshold::Ftp(watts), _) => format!("ftp {watts}"),
        Intent::Threshold(Threshold::HeartRate(beats), _) => format!("lthr {beats}"),
        Intent::Threshold(Threshold::MaxHeartRate(beats), _) => format!("maxhr {beats}"),
        Intent::Threshold(Threshold::Pace(pace, _), _) => format!("pace {pace}"),
        Intent::Weight { value, .. } => format!("weight {value}"),
        Intent::Goal(_) => "goal".into(),
        Intent::WeeklyHours(hours) => format!("hours {hours}"),
        Intent::Weekdays(days) => {
            format!("days {}", days.iter().map(|it| lower(it)).collect::<Vec<_>>().join(","))
        }
        Intent::Loop(is_on) => format!("loop {}", if *is_on { "on" } else { "off" }),
        Intent::Courtesy => "none".into(),
        other => lower(other),
    }
}

fn labels(text: &str, context: &Context) -> String {
    let intents = read(text, context).intents;
    let labels: Vec<String> = intents.iter().filter(|it| !it.is_detail()).map(label).collect();
    if labels.is_empty() { "none".into() } else { labels.join(" + ") }
}

fn labelled() -> impl Iterator<Item = (&'static str, &'static str)> {
    SETS.iter().flat_map(|set| set.lines()).filter_map(|line| line.split_once('\t'))
}

/// Whether it is carried out without a preview.
fn counts_at_once(intent: &Intent) -> bool {
    use Intent::{Ailing, Ratings, Recovered, Trained, Undo, Yes};
    matches!(intent, Yes | Undo | Ailing(..) | Recovered(_) | Ratings { .. } | Trained { .. })
}

/// With `--nocapture` it prints each sentence that is not read as labelled.
#[test]
fn nine_in_ten_are_understood_and_none_into_a_wrong_write() {
    let (mut meant, mut understood, mut previews, mut writes) = (0, 0, 0, Vec::new());
    for (text, expected) in labelled() {
        let (reading, found) = (read(text, &TUESDAY), labels(text, &TUESDAY));
        let is_unmeant = |it: &&Intent| {
            !it.changes_nothing()
                && !matches!(it, Intent::Pass(_))
                && !it.is_detail()
                && !expected.split(" + ").any(|meant| meant == label(it))
        };
        let unmeant: Vec<&Intent> = reading.intents.iter().filter(is_unmeant).collect();
        meant += usize::from(expected != "none");
        understood += usize::from(expected != "none" && found == expected);
        if !reading.is_guess && unmeant.iter().any(|it| counts_at_once(it)) {
            writes.push(format!("{text}: {found}, not {expected}"));
        } else if !unmeant.is_empty() {
            previews += 1;
            println!("WRONG PREVIEW {text}: {found}, not {expected}");
        } else if found != expected && expected != "none" {
            println!("{text}: {found}, not {expected}");
        }
    }
    println!(
        "{understood} of {meant} understood, {previews} wrong previews, {} wrong writes",
        writes.len()
    );
    assert!(
        writes.is_empty() && understood * 10 >= meant * 9 && previews * 100 <= meant,
        "{writes:#?}"
    );
}

#[test]
fn a_mail_says_what_its_first_line_says() {
    let quoted = "> I am ill\r\n> - [ ] Approve\r\n";
    for (text, _) in labelled().step_by(7) {
        for mail in [
            format!(
                "{text}\r\n\r\nOn Tue, 10 Mar 2026 at 07:17, github-actions[bot] <\r\nnotifications@github.com> wrote:\r\n\r\n{quoted}"
            ),
            format!(
                "{text}\n\nSent from my iPhone\n\n> On 10 Mar 2026, at 07:17, github-actions[bot] wrote:\n{quoted}"
            ),
            format!("{text}\n\nAm 10.03.2026 um 07:17 schrieb github-actions[bot]:\nI am ill\n"),
            format!("{text}\n________________________________\nFrom: github-actions[bot]\nundo\n"),
            format!("{text}\n\nThanks,\nAnn\n-- \nI ran 45 min\n"),
            format!("{quoted}\n{text}"),
        ] {
            assert_eq!(read(&mail, &TUESDAY), read(text, &TUESDAY), "{mail}");
        }
    }
    assert_eq!(own_words("On Thursday I have 40 minutes"), "On Thursday I have 40 minutes");
}

#[test]
fn days_are_read_from_where_the_week_stands() {
    for (today, text, expected) in [
        ("2026-03-10", "away next Tue-Fri", "off 03-17..03-20"),
        ("2026-03-10", "away Tue-Fri next week", "off 03-17..03-20"),
        ("2026-03-10", "away Fri-Mon", "off 03-13..03-16"),
        ("2026-03-10", "away until Friday", "off 03-10..03-13"),
        ("2026-03-10", "away Thursday, back on Sunday", "off 03-12..03-14"),
        ("2026-03-10", "away 30 February", "none"),
        ("2026-03-10", "away 04/03", "none"),
        ("2026-03-10", "away in two weeks", "none"),
        ("2026-03-10", "move Monday to Wednesday", "move 03-09 03-11"),
        ("2026-03-10", "move Sunday to Monday", "move 03-15 03-16"),
        ("2026-03-10", "move next Tuesday to Saturday", "move 03-17 03-21"),
        ("2026-03-10", "move Friday forward a day", "none"),
        ("2026-03-10", "move the dentist to Friday", "none"),
        ("2026-03-14", "move Thursday to Friday", "move 03-19 03-20"),
        ("2026-03-15", "away this weekend", "off 03-15"),
        ("2026-12-29", "on holiday 30 Dec to 2 Jan", "off 12-30..01-02"),
        ("2026-03-10", "swap 2026-03-12 and 2026-03-13", "swap 03-12 03-13"),
        ("2026-03-10", "do 2026-03-12 indoors", "indoors 03-12"),
    ] {
        let context = Context { today: today.parse().unwrap(), ..TUESDAY };
        assert_eq!(labels(text, &context), expected, "{text}");
    }
}

#[test]
fn the_first_questions_take_bare_answers() {
    let asked = |topic| Context { asked: Some(topic), ..TUESDAY };
    let all = "goal + hours 6 + days tue,thu,sat,sun + pass(injuries)";
    for (topic, text, expected) in [
        (
            Topic::Goal,
            "Half marathon on 23 May 2027, 6 hours a week, Tue Thu Sat Sun, no injuries",
            all,
        ),
        (
            Topic::Goal,
            "1. Half marathon on 23 May 2027, sub 1:45\n2. 5-6\n3. tue, thu and weekends\n4. none",
            all,
        ),
        (
            Topic::Goal,
            "Goal: 10k 2027-05-23\nHours a week: 6\nDays: Tue, Thu, Sat, Sun\nInjuries:",
            all,
        ),
        (
            Topic::Goal,
            "No race, 6 hours a week, any, no injuries",
            "pass(goal) + hours 6 + pass(days) + pass(injuries)",
        ),
        (
            Topic::Goal,
            "no race. 5, Tue, Thu, Sat, left knee hurts",
            "pass(goal) + hours 5 + days tue,thu,sat + injured",
        ),
        (Topic::Goal, "first marathon in 6 weeks", "goal"),
        (
            Topic::Goal,
            "marathon 18 Oct sub 4, about 5h per week, any day but Monday, nothing hurts",
            "goal + hours 5 + weekdaysoff([mon]) + pass(injuries)",
        ),
        (
            Topic::Goal,
            "I'm a total beginner, want to run a 5k on 20 September, 3 hours a week, Tue Thu Sat",
            "goal + experience(\"beginner\") + hours 3 + days tue,thu,sat",
        ),
        (Topic::Days, "every day but Monday", "weekdaysoff([mon])"),
        (Topic::Injuries, "old knee injury but fine now", "pass(injuries)"),
        (Topic::Goal, "just get fitter", "goal"),
        (Topic::Goal, "I have 2 hours", "today 120"),
        (Topic::Time, "about 4,5", "hours 4.5"),
        (Topic::Days, "Mon-Wed", "days mon,tue,wed"),
        (Topic::Injuries, "left knee", "injured"),
        (Topic::Injuries, "No", "pass(injuries)"),
    ] {
        assert_eq!(labels(text, &asked(topic)), expected, "{text}");
    }
    assert_eq!(labels("6", &TUESDAY), "none");
    let intents =
        read("My goal is a marathon on 10 Oct 2027, under 3:30, 7 hours a week", &TUESDAY).intents;
    assert_eq!(
        intents,
        [Intent::Goal("Marathon on 10 Oct 2027, under 3:30".into()), Intent::WeeklyHours(7.0)]
    );
}

#[test]
fn a_workout_keeps_its_effort_and_a_warning_sign_its_weight() {
    let effort = |text| match read(text, &TUESDAY).intents[..] {
        [Intent::Trained { effort, .. }] => effort,
        ref other => panic!("{text}: {other:?}"),
    };
    assert_eq!(
        ["ran 45 min, easy", "rode 2h, very hard", "swam 30 min rpe 6", "ran 45 min"].map(effort),
        [Some(3), Some(8), Some(6), None]
    );
    for text in [
        "chest pain on the climb",
        "I fainted after the run",
        "had palpitations yesterday",
        "I had a tight feeling in my chest on the climb",
        "heart was racing and skipping beats at rest",
        "I almost fainted",
        "can't catch my breath walking up the stairs",
        "I have myocarditis",
    ] {
        assert_eq!(
            read(text, &TUESDAY).intents,
            [Intent::Ailing(Ailment::Alarming, None)],
            "{text}"
        );
    }
}

#[test]
fn a_recovery_and_an_injury_say_what_they_are_about() {
    use Ailment::{Alarming, Broken, Ill, Injured};
    use Intent::{Ailing, Healed, Hurts, PartlyCleared, Recovered};
    use feedzone_sentences::Sport::{Gym, Ride, Swim};
    let (injured, cleared) = (Ailing(Injured, None), Recovered(Some(Alarming)));
    let arm = |part: &str| Hurts(part.into(), vec![Swim, Gym]);
    for (text, expected) in [
        ("my calves are fine now", vec![Recovered(Some(Injured)), Healed("calf".into())]),
        ("the cold is gone", vec![Recovered(Some(Ill))]),
        ("I'm well again", vec![Recovered(None)]),
        ("The doctor has cleared me", vec![cleared.clone()]),
        ("cardiologist says I'm good to go", vec![cleared.clone()]),
        ("saw my GP, all clear", vec![cleared.clone()]),
        ("all clear", vec![]),
        ("my doctor cleared me to ride", vec![PartlyCleared]),
        ("the doctor cleared me for walking only", vec![PartlyCleared]),
        ("the doctor cleared me from 1 July", vec![PartlyCleared]),
        ("the doctor cleared me to start again in two weeks", vec![PartlyCleared]),
        ("the doctor has cleared me, but no racing", vec![PartlyCleared]),
        ("the doctor has not cleared me", vec![]),
        ("I broke my ankle", vec![Ailing(Broken, None)]),
        ("cracked two ribs", vec![Ailing(Broken, None)]),
        ("my knee hurts", vec![injured.clone(), Hurts("knee".into(), vec![])]),
        ("I am injured and cannot ride", vec![injured.clone(), Hurts(String::new(), vec![Ride])]),
        ("rotator cuff strain, can't swim", vec![injured.clone(), arm("rotator cuff")]),
        (
            "knee is fine now but my wrist hurts",
            vec![Recovered(Some(Injured)), injured.clone(), Healed("knee".into()), arm("wrist")],
        ),
        ("I'm 12 weeks pregnant", vec![Intent::Pregnant]),
    ] {
        assert_eq!(read(text, &TUESDAY).intents, expected, "{text}");
    }
}

#[test]
fn shuffled_words_never_panic_and_a_denial_never_counts() {
    let words: Vec<&str> = labelled()
        .flat_map(|(text, _)| text.split(' '))
        .chain(["<d7>", "9999", "31", "é", "\n"])
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        let text: Vec<&str> =
            (0..random.usize(1..12)).map(|_| words[random.usize(..words.len())]).collect();
        let supposed = format!("if {}", text.join(" ").replace(['.', '!', '?', ';', '\n'], ""));
        read(&text.join(" "), &Context { asked: Some(Topic::Days), ..TUESDAY });
        assert!(
            read(&supposed, &TUESDAY).intents.iter().all(Intent::changes_nothing),
            "{supposed}"
        );
    }
}

#[test]
fn a_diagnosis_counts_at_once_and_a_goal_keeps_its_priority() {
    for text in ["x-ray shows a stress fracture in my shin", "MRI shows a stress fracture"] {
        let reading = read(text, &TUESDAY);
        assert!(
            !reading.is_guess && reading.intents == [Intent::Ailing(Ailment::Broken, None)],
            "{text}"
        );
    }
    let intents = read("my goal is a 10k on 20 September, B race", &TUESDAY).intents;
    assert_eq!(intents, [Intent::Goal("10k on 20 September, B race".into())]);
}

#[test]
fn an_ailment_is_heard_beside_whatever_else_is_said() {
    for (text, expected) in [
        ("ran 30 min with chest pain", "log run 30 + alarming"),
        ("ran 40 min then fainted", "log run 40 + alarming"),
        ("rode 1h with chest tightness", "log ride 60 + alarming"),
        ("ran 40 min with a fever", "log run 40 + ill"),
        ("ran 45 min with knee pain", "log run 45 + injured"),
        ("ran 45 min, had to stop with sharp pain in my shin", "log run 45 + injured"),
        ("missed yesterday's run due to a cold", "missed + ill"),
        ("knee is still bad, plan my week", "injured + week"),
        ("ran 30 min with no chest pain", "log run 30"),
        ("ran 40 min hard then collapsed on the sofa", "log run 40"),
        ("ran 30 min this morning and ran 30 min this evening", "log run 30 + log run 30"),
        ("ran 30 min with Dave who has the flu", "log run 30"),
        ("ran 30 min in the cold", "log run 30"),
        ("rode 1h with a friend", "log ride 60"),
    ] {
        assert_eq!(labels(text, &TUESDAY), expected, "{text}");
    }
    // Words that no rule knows make it a guess, which waits for a yes.
    assert!(read("I am well again but the ankle clicks", &TUESDAY).is_guess);
    assert!(!read("I am well again, hooray", &TUESDAY).is_guess);
    let reading = read("stupid wretched shin splints, plan my week", &TUESDAY);
    assert!(reading.is_guess && reading.intents.contains(&Intent::Ailing(Ailment::Injured, None)));
}

#[test]
fn the_signs_that_need_a_doctor_and_a_doctors_words() {
    for (text, expected) in [
        ("calf is swollen hot and red after my flight", "alarming"),
        ("my calf is swollen but not hot or red", "injured"),
        ("pee is dark brown and legs super sore", "alarming + sore"),
        ("rolled my ankle cant put weight on it", "broken"),
        ("I can't put any weight on my foot", "broken"),
        ("felt a pop in my hamstring", "broken"),
        ("doc says no running for 6 weeks", "injured"),
        ("my doctor has told me not to train", "broken"),
        ("my doctor has cleared me", "well"),
        ("doctor cleared me, 2 hours a week", "partlycleared + hours 2"),
        ("Doc told me not to run for a month", "injured"),
        ("doctor said no running for 6 months", "broken"),
        ("doctor says no running until further notice", "broken"),
        ("GP told me to rest for 10 days", "broken"),
        ("doctor said no running restrictions", "none"),
        ("no running for 6 weeks, doctor's orders", "injured"),
        ("No cycling until 20 April. Doctor’s orders!", "injured"),
        ("I can't run for a month (physio's orders)", "injured"),
        ("doctors orders: no training for 2 weeks", "broken"),
        ("my physio wants me to stop running for two weeks", "injured"),
        ("doctor advised against running for 3 weeks", "injured"),
        ("doctor advised two weeks of rest", "broken"),
        ("Doctor put me on bed rest", "broken"),
        ("I've been told not to run for 3 weeks", "off 03-10..03-30"),
        ("no coffee for a week, doctor's orders", "none"),
        ("doctor advised me to run more", "none"),
        ("my doctor wants me to restart training", "none"),
        ("doctor said no restrictions", "none"),
        ("the GP said no rest needed", "none"),
        ("the doctor says rest days are important", "none"),
        ("the doctor said the rest is fine", "none"),
        ("doctor says two weeks off work", "none"),
        ("Doctor says rest for 10 days", "broken"),
        ("I have a chest infection, doctor says two weeks off", "ill + broken"),
        ("Physio says 4 weeks off running", "injured"),
        ("Cardiologist wants me to hold off on exercise until the echo", "broken"),
        ("The doctor said I shouldn't run the marathon", "broken"),
        ("I had surgery on my knee yesterday", "broken"),
        ("I had knee surgery ten years ago", "none"),
        ("MRI shows a stress reaction in my tibia", "broken"),
        ("I have pneumonia", "broken"),
        ("I have glandular fever", "broken"),
        ("I've never had chest pain like this before", "alarming"),
        ("I have never had chest pain", "none"),
        ("My wife thinks I should tell you that I fainted yesterday", "alarming"),
        ("I should tell you that my son fainted", "none"),
        ("I coughed up blood this morning", "alarming"),
        ("Temp 39.2 and shivering, but I want to do my intervals", "ill"),
        ("temp 39 outside", "none"),
        ("Had a fever since Sunday", "ill"),
        ("The doctor ruled out a stress fracture", "none"),
        ("My knee is pain free", "none"),
        ("Got my flu jab today", "none"),
        ("I have a fever over 39", "ill"),
        ("my fever has gone up", "ill"),
        ("the cold has gone to my chest", "none"),
        ("the fever is over", "well"),
        ("I've had a fever for over 3 days", "ill"),
        ("I've had chest pain for over an hour", "alarming"),
        ("I have chest pain when I run over 5k", "alarming"),
        ("I had a heart attack last week", "alarming"),
        ("I had surgery 3 days ago", "broken"),
        ("broke my ankle last week", "broken"),
        ("I had a cold last week", "none"),
        ("I had dental surgery yesterday", "none"),
        ("I saw the doctor today and she said no running for 6 weeks", "injured"),
        ("Dr. says no running for 6 weeks", "injured"),
        ("My doctor says don't run for 3 weeks", "injured"),
        ("Doctor says no running of any kind for 6 weeks", "injured"),
        ("Doctor says no running or any exercise for 3 weeks", "broken"),
        ("Doctor said to avoid sports drinks", "none"),
        ("The physio said rest between sets", "none"),
        ("Doctor says rest when I feel tired", "none"),
        ("The doctor says to stop training fasted", "none"),
        ("Physio told me to rest my wrist", "none"),
        ("Physio says avoid running downhill for 2 weeks", "none"),
        ("Running has been great since the pneumonia", "none"),
        ("Feeling strong since the flu", "fresh"),
        ("still coughing since the flu", "ill"),
        ("I'm well again apart from the fever", "ill"),
        ("I'm fine now, except for a cough", "ill"),
        ("My knee is fine now apart from the swelling", "none"),
        ("I have chest pain that gets better with rest", "alarming"),
        ("my temperature is over 39", "ill"),
        ("I got covid last week and I'm still in bed", "ill"),
        ("I had a fever last week and still have it", "ill"),
        ("my fever was gone but it's back", "ill"),
        ("the doctor said no running over the next 6 weeks", "injured"),
        ("The doctor told me to stop running immediately", "broken"),
        ("Doctor says no exercise due to a heart murmur", "broken"),
        ("Doctor says no running while I'm on antibiotics", "broken"),
        ("Physio says no running for longer than 30 minutes", "none"),
        ("Doctor says no running before breakfast", "none"),
        ("Doctor says no running for more than an hour", "none"),
        ("Doctor says no running for over a month", "injured"),
        ("The doctor says no racing", "broken"),
        ("Doctor says no running or racing for 2 weeks", "injured"),
        ("Doctor says no running for 2 weeks, then no racing for 6 weeks", "injured + broken"),
        ("I had a stroke rate of 30 in the pool", "none"),
        ("I had a stroke yesterday", "alarming"),
        ("Ran 30 min this morning and 40 min this evening", "log run 30 + log run 40"),
        ("Ran 1 hour and 20 min this morning", "log run 80"),
        ("last year the doctor ordered no running for a month", "none"),
        ("I can't stand on my pedals on the turbo", "none"),
        ("my pee is dark like coke and my quads are killing me", "alarming"),
        ("very dark urine after yesterday's long run, muscles really sore", "alarming"),
        ("left calf is hot, red and swollen since my flight", "alarming"),
        ("ran 40 min easy but got really dizzy and my chest felt weird", "log run 40 + alarming"),
        ("ran 40 min easy, not dizzy at all", "log run 40"),
        ("no chest pain but really dizzy", "alarming"),
        ("my achilles went pop", "broken"),
        ("sharp pain in my shin, hurts to hop and aches at night", "broken"),
        ("Doctor cleared me! Keep HR under 130", "partlycleared"),
        ("doctor cleared me. said zone two at most", "partlycleared"),
        ("saw my GP, all clear, gently does it", "partlycleared"),
    ] {
        assert_eq!(labels(text, &TUESDAY), expected, "{text}");
    }
}

#[test]
fn each_of_a_doctors_orders_has_its_own_length() {
    use feedzone_sentences::Sport::{Ride, Run};
    let [two_weeks, six_weeks] = ["2026-03-23", "2026-04-20"].map(|day| day.parse().unwrap());
    let order = read("doc says no running for 6 weeks", &TUESDAY).intents;
    assert_eq!(
        order,
        [Intent::Ailing(Ailment::Injured, Some(six_weeks)), Intent::Forbidden(Run, six_weeks)]
    );
    for (text, running, riding) in [
        ("Doctor says no running for 2 weeks and no cycling for 6 weeks", two_weeks, six_weeks),
        ("doctor says no running and no cycling for 6 weeks", six_weeks, six_weeks),
        ("doctor says no running, jumping or cycling for 6 weeks", six_weeks, six_weeks),
        ("My shin hurts, the GP said no running or cycling for two weeks", two_weeks, two_weeks),
    ] {
        let mut orders = read(text, &TUESDAY).intents;
        orders.retain(|it| matches!(it, Intent::Forbidden(..)));
        assert_eq!(
            orders,
            [Intent::Forbidden(Run, running), Intent::Forbidden(Ride, riding)],
            "{text}"
        );
    }
}

#[test]
fn a_newcomer_has_missed_nothing_and_a_place_has_its_sides() {
    let first = read("never run before, want to do a 5k on 30 august", &TUESDAY).intents;
    assert_eq!(
        first,
        [Intent::Goal("5k on 30 august".into()), Intent::Experience("beginner".into())]
    );
    let place = read("I live at 40.7128° N, 74.006° W", &TUESDAY).intents;
    assert_eq!(place, [Intent::Place { latitude: 40.7128, longitude: -74.006 }]);
}
