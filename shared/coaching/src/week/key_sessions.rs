//! The key sessions that a week should have, before they have days.

use chrono::{Datelike, NaiveDate};
use feedzone_analysis::inputs::Phase;
use feedzone_analysis::season::event::RaceKind;
use feedzone_analysis::season::races::Priority;
use feedzone_model::{DateExt, Window};

use super::days::Days;
use super::place::{Role, Size, Spec};
use crate::growth::EASY_RUNNING_WEEKS;
use crate::library::{self, Kind, Slot, Template};
use crate::preferences::{Experience, Push, Sport};
use crate::session::{Session, Source};
use crate::volume::{Reach, block_number, share_of_full_week};

/// Under so many minutes a week there is no hard session, and under the second, one at most.
const HARD_FROM: [u32; 2] = [100, 210];
/// For so many weeks before the taper, the hard work resembles the race.
const SPECIFIC_WEEKS: i64 = 7;
/// A test is due after so many days, and the next load week is at most two weeks later.
const TEST_DAYS: i64 = 41;
/// The long session is to be ready so many load weeks before the taper, having grown by this factor in each.
const COUNTDOWN: (i32, f64) = (2, 1.06);

/// From the most important down.
pub(super) fn of(days: &Days) -> Vec<Spec> {
    let mut specs = recurring(days);
    let mut longs: Vec<Spec> =
        long_sports(days).into_iter().filter_map(|it| long(days, it)).collect();
    for pinned in &mut specs {
        let is_filled = |long: &Spec| {
            long.sport == pinned.sport && fills(days, long, (pinned.size.most, pinned.kind()), true)
        };
        if let Some(at) = longs.iter().position(is_filled) {
            longs.remove(at);
            pinned.is_long = true;
        }
    }
    let mut hard = hard(days, &specs);
    if let Some(long) = longs.first_mut().filter(|_| !hard.is_empty()) {
        let like_the_race = race_like_long(days, long);
        let gives_way = |at: &usize| hard[*at].kind() != Kind::Test;
        let place =
            (0..hard.len()).filter(gives_way).min_by_key(|at| hard[*at].sport != long.sport);
        if let Some(at) = place.filter(|_| !like_the_race.is_empty()) {
            hard.remove(at);
            // It is harder than any before it, so it is no longer.
            let habit = days.history().longest(long.sport, days.week().last) / 5 * 5;
            long.size = Size {
                first: long.size.first.min(habit),
                most: long.size.most.min(habit),
                ..long.size
            };
            long.templates = like_the_race;
        }
    }
    let second_long = longs.first().and_then(|long| second_long(days, long));
    specs.extend(longs.into_iter().chain(race_week(days)).chain(hard).chain(second_long));
    specs
}

/// The athlete's regular sessions, unless their day has an entry already.
fn recurring(days: &Days) -> Vec<Spec> {
    let each = days.situation.preferences.recurring.iter().filter_map(|regular| {
        let date = days.open.dates().find(|date| date.weekday() == regular.day)?;
        let is_there = |each: &Session| {
            each.date == date && (each.source != Source::Coach || each.name == regular.name)
        };
        let is_resting =
            days.limits.easy_only.contains(&date) || days.stage(date).phase == Phase::RaceWeek;
        let is_learning =
            regular.sport == Sport::Run && days.history().run_walk(days.week().first).is_some();
        if days.standing().any(is_there)
            || is_resting
            || is_learning
            || (regular.is_hard && (days.limits.is_beginning || is_just_back(days, regular.sport)))
        {
            return None;
        }
        let mut most = regular.minutes.min(days.most(regular.sport));
        if !key_sports(days).contains(&regular.sport) {
            // The race's sport has the first claim on the time that the weeks gain.
            let habit =
                if days.is_light() { 0 } else { days.history().longest(regular.sport, date) };
            most = most.min(habit.max(days.wanted_minutes() / 20 * 5).max(45));
        }
        let size = Size { least: most.min(20), first: most, usual: most.into(), most };
        let templates = library::regular(regular.sport, regular.is_hard).into_iter().collect();
        let spec = Spec::new(regular.sport, Role::Regular(date), size);
        Some(Spec { name: Some(regular.name.clone()), templates, ..spec })
    });
    each.collect()
}

/// The sports of the race, or without one, the athlete's.
fn key_sports(days: &Days) -> Vec<Sport> {
    let mut sports = days.sports.clone();
    let of_race = days.goal.map(|race| race.families()).unwrap_or_default();
    if sports.iter().any(|sport| of_race.contains(&sport.family())) {
        sports.retain(|sport| of_race.contains(&sport.family()));
    }
    sports
}

fn long_sports(days: &Days) -> Vec<Sport> {
    let mut sports = key_sports(days);
    let main = sports[0];
    if days.goal.is_none() {
        sports.retain(|sport| *sport == main || *sport != Sport::Swim);
    }
    sports
}

/// Whether a session of these minutes does the long one's job. Before a race, one of the athlete's
/// that is too short must not keep the long one from growing.
fn fills(days: &Days, long: &Spec, (minutes, kind): (u32, Kind), is_the_athletes: bool) -> bool {
    let wanted = f64::from(long.size.first).max(long.size.usual.min(long.size.most.into()));
    let enough = match (long.sport, most_demanding(days, long.sport)) {
        _ if !is_the_athletes => wanted,
        (Sport::Run, _) if kind.is_hard() => wanted.max(90.0),
        (Sport::Run, Some((reach, _))) => f64::from(reach.least),
        (_, Some((reach, _))) => f64::from(reach.least) * 0.75,
        (Sport::Bike, None) => (wanted * 0.6).max(90.0),
        (_, None) => (wanted * 0.6).max(50.0),
    };
    let is_hard_run = is_the_athletes && long.sport == Sport::Run && kind.is_hard();
    f64::from(minutes) >= if is_hard_run { enough } else { enough.min(wanted) }
}

/// What the coming races ask of the long session: the most, and the minutes that it should have by
/// now to be ready for each in time.
fn most_demanding(days: &Days, sport: Sport) -> Option<(Reach, u32)> {
    let (situation, start) = (&days.situation, days.week().first);
    situation.reach(&days.goal?, sport)?;
    let scheduled = situation.goals_from(days.open.first).filter_map(|race| {
        let reach = situation.reach(&race, sport)?;
        let weeks = (situation.load_weeks_before(&race, start) - 1 - COUNTDOWN.0).clamp(0, 12);
        Some((reach, (f64::from(reach.aim) / COUNTDOWN.1.powi(weeks)) as u32))
    });
    scheduled.max_by_key(|(_, minutes)| *minutes)
}

fn long(days: &Days, sport: Sport) -> Option<Spec> {
    let (history, week, stage) =
        (days.history(), days.week(), days.stage(days.week().last.plus(-1)));
    let is_learning = sport == Sport::Run && history.run_walk(week.first).is_some();
    if is_learning || days.gap.as_ref().is_some_and(|gap| !gap.has_long) {
        return None;
    }
    let (habit, limit) = (history.longest(sport, week.last), days.most(sport));
    let is_alone = key_sports(days).len() == 1 || days.goal.is_none();
    let (reach, scheduled) = most_demanding(days, sport).unzip();
    // A ride takes over half of the week only where the race needs that.
    let needed = f64::from(reach.map_or(0, |it| it.aim))
        / f64::from(days.situation.most_needed(week.first).max(1));
    let of_ride =
        needed.clamp(if is_alone { 0.46 } else { 0.4 }, if is_alone { 0.6 } else { 0.44 });
    let (usual, generic_most, share) = match sport {
        Sport::Bike if days.situation.is_indoors(sport, true) => (125, 240, of_ride),
        Sport::Bike => (150, 330, of_ride),
        Sport::Run => (85, habit.clamp(120, 165), if is_alone { 0.52 } else { 0.24 }),
        Sport::Swim | Sport::Gym => (65, 100, if is_alone { 0.4 } else { 0.15 }),
    };
    let (mut first, mut most) = match reach {
        Some(reach) => {
            let wanted =
                scheduled.unwrap_or_default().max(habit).min(reach.most).next_multiple_of(5);
            // Only a run that has catching up to do is worth an odd number of minutes.
            let is_behind = sport == Sport::Run && habit < reach.least && limit >= 50;
            let wanted = wanted.min(if is_behind { limit } else { limit / 5 * 5 });
            (
                wanted,
                if sport == Sport::Bike { limit.min(reach.most).min(wanted + 30) } else { wanted },
            )
        }
        None => (0, limit.min(generic_most)),
    };
    let relief = match stage.share_around_race {
        Some(share) => Some(share),
        None if days.hours.is_none() => {
            (stage.is_easy_week || stage.phase == Phase::Recovery).then_some(0.72)
        }
        None => None,
    };
    if let Some(share) = relief.or(days.ramp(sport).map(|ramp| ramp.share)) {
        let before = history.longest_in(sport, Window::ending(week.first, 49));
        let before = before.map_or(habit, |(_, minutes)| minutes);
        most = most.min(((f64::from(before) * share) as u32).next_multiple_of(5).max(30));
    }
    let by_share = (f64::from(days.wanted_minutes()) * share) as u32;
    first = first.min(most).min(if first <= by_share { first } else { by_share / 5 * 5 });
    let least = days.easy_size(sport).least.min(most);
    let usual =
        if reach.is_some() { first.max(least).into() } else { f64::from(usual) * days.lightness() };
    // Beyond what the race needs, it grows only along with the other sessions.
    let first = first.min(reach.map_or(0, |reach| {
        if is_alone { reach.least.midpoint(reach.aim) } else { reach.least + 5 }.next_multiple_of(5)
    }));
    let first = if relief.is_some() { 0 } else { first };
    let size = Size { least, first, usual, most: most.min(by_share.max(least)) };
    let spec = Spec { is_long: true, ..Spec::new(sport, Role::Long, size) };
    let is_done_by = |each: &Session| {
        each.family() == sport.family()
            && (each.is_long()
                || (days.gap.is_none()
                    && fills(
                        days,
                        &spec,
                        (each.minutes, each.kind),
                        each.source == Source::Athlete,
                    )))
    };
    (!days.standing().any(is_done_by)).then_some(spec)
}

/// An ultra runner's second long run, on the day after the first.
fn second_long(days: &Days, long: &Spec) -> Option<Spec> {
    let stage = days.main_stage();
    days.goal
        .filter(|race| race.kind == RaceKind::Ultra && is_specific(days) && !stage.is_light())?;
    let most = Some(long.size.first / 2 / 5 * 5).filter(|minutes| *minutes >= 60)?;
    Some(Spec::new(
        Sport::Run,
        Role::SecondLong,
        Size { least: 45, first: 0, usual: most.into(), most },
    ))
}

fn is_specific(days: &Days) -> bool {
    days.goal.filter(|race| race.kind != RaceKind::Other).is_some_and(|race| {
        let weeks = (race.date.days_since(days.week().first) - race.taper_days()) / 7;
        weeks <= SPECIFIC_WEEKS && (Phase::Build..=Phase::Taper).contains(&days.main_stage().phase)
    })
}

/// Every other load week, once the long session is no longer catching up.
fn race_like_long(days: &Days, long: &Spec) -> Vec<&'static Template> {
    let Some(race) = days.goal.filter(|_| is_specific(days) && !days.main_stage().is_light())
    else {
        return Vec::new();
    };
    let habit = days.history().longest(long.sport, days.week().last);
    let is_its_turn = days.main_stage().week % 2 == 1;
    let least = most_demanding(days, long.sport).map_or(0, |(reach, _)| reach.least);
    let is_ready = habit >= least.min(long.size.first) && can_be_hard(days, long.sport);
    let mut templates = days.situation.race_templates(&race, long.sport, true);
    templates.retain(|template| {
        is_its_turn && is_ready && template.minutes[0] <= long.size.first.min(habit)
    });
    templates
}

/// In the first week after a short break in running, and the first two after a long one.
fn is_just_back(days: &Days, sport: Sport) -> bool {
    sport == Sport::Run && days.running_ramp.is_some_and(|ramp| ramp.share <= 0.7)
}

fn can_be_hard(days: &Days, sport: Sport) -> bool {
    let (history, start) = (days.history(), days.week().first);
    let has_legs = history.is_partly_hidden(start)
        || (history.run_walk(start).is_none() && history.weeks_with(Sport::Run, start, 8) >= 3);
    let has_legs =
        has_legs && history.running_age(start).is_none_or(|weeks| weeks >= EASY_RUNNING_WEEKS);
    let has_a_day = days.open.dates().any(|date| days.suits(sport, date));
    has_a_day
        && !is_just_back(days, sport)
        && days.most(sport) >= 35
        && (sport != Sport::Run || has_legs)
}

/// How many hard days the week is to have, races included.
fn hard_days(days: &Days) -> usize {
    let (preferences, stage) = (days.situation.preferences, days.main_stage());
    let minutes = days.volume.level.min(days.wanted_minutes().max(days.volume.level * 3 / 4));
    let sports = key_sports(days);
    let for_others = if sports.len() == 3 { 100 } else { 0 };
    let free = days.week().dates().filter(|date| {
        days.limits.room.get(date) > Some(&0)
            && sports.iter().any(|it| days.limits.bar(*it, *date).is_none())
    });
    let is_gentle = preferences.push == Push::Gentle
        || preferences.experience == Some(Experience::Beginner)
        || sports.iter().any(|sport| days.ramp(*sport).is_some())
        || (sports == [Sport::Run] && days.history().is_novice(days.week().first))
        // Running grows in minutes or in intensity, not in both at once.
        || (sports == [Sport::Run] && stage.phase == Phase::Base && days.volume.level < days.situation.most_needed(days.week().first) * 9 / 10)
        || stage.share_around_race.is_some()
        || (is_specific(days) && days.goal.is_some_and(|race| race.kind == RaceKind::Ultra))
        || (days.gap.is_none() && free.count() <= 3);
    let by_time = HARD_FROM.iter().filter(|from| minutes >= **from + for_others).count();
    let by_block =
        days.situation.log.block.as_ref().and_then(|it| it.hard_days_on(days.open.first));
    let is_easy =
        days.limits.is_beginning || days.volume.ramp.is_some_and(|ramp| ramp.is_first_week);
    [by_time, by_block.unwrap_or(2), days.limits.most_hard_days, 2 - usize::from(is_gentle)]
        .into_iter()
        .min()
        .filter(|_| !is_easy)
        .unwrap_or_default()
}

fn hard(days: &Days, pinned: &[Spec]) -> Vec<Spec> {
    let (situation, stage, count) = (&days.situation, days.main_stage(), hard_days(days));
    // Swimming is trained for technique and endurance. Any other sport stands in for one that cannot be hard.
    let able = |sports: Vec<Sport>| -> Vec<Sport> {
        let is_alone = sports.len() == 1;
        sports
            .into_iter()
            .filter(|it| (is_alone || *it != Sport::Swim) && can_be_hard(days, *it))
            .collect()
    };
    let mut sports = Some(able(key_sports(days)))
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| able(days.sports.clone()));
    if sports.is_empty() || count == 0 {
        return Vec::new();
    }
    let week_number = days.week().first.num_days_from_ce() as usize / 7;
    let turn = if is_specific(days) || count == 1 { week_number } else { block_number(&stage) }
        % sports.len();
    sports.rotate_left(turn);
    let spec = |sport: Sport, slot: Slot, leads: bool| {
        let race = days.goal.filter(|_| leads && is_specific(days) && !stage.is_easy_week);
        let mut templates =
            race.map(|race| situation.race_templates(&race, sport, false)).unwrap_or_default();
        let slots: &[Slot] = match slot {
            // Late in the season, work that is unlike the race is no stand-in.
            _ if is_specific(days) => &[Slot::Second],
            Slot::First => &[Slot::First, Slot::Second],
            Slot::Second => &[Slot::Second, Slot::First],
        };
        templates
            .extend(slots.iter().flat_map(|slot| situation.hard_templates(sport, *slot, &stage)));
        days.hard_spec(sport, templates)
    };
    let second = *sports.get(1).unwrap_or(&sports[0]);
    let mut specs: Vec<Spec> = match count {
        1 if stage.week % 2 == 0 && !stage.is_light() => {
            Vec::from_iter(spec(sports[0], Slot::First, true))
        }
        1 => Vec::from_iter(spec(sports[0], Slot::Second, true)),
        _ => [spec(sports[0], Slot::First, true), spec(second, Slot::Second, false)]
            .into_iter()
            .flatten()
            .collect(),
    };
    if let Some(test) = test(days) {
        let at = specs.iter().position(|spec| spec.sport == test.sport);
        if !specs.is_empty() {
            specs.remove(at.unwrap_or(specs.len() - 1));
        }
        specs.insert(0, test);
    }
    // Each hard day that the week has already takes the place of the one that is most like it.
    let mut had: Vec<&Session> =
        days.fixed.iter().filter(|it| days.week().contains(it.date) && it.kind.is_hard()).collect();
    had.dedup_by_key(|session| session.date);
    let templates = had.iter().map(|it| it.session_template.as_deref());
    for id in templates.chain(pinned.iter().filter(|it| it.kind().is_hard()).map(|_| None)) {
        let rank =
            |spec: &Spec| spec.templates.iter().position(|each| Some(each.id.as_str()) == id);
        let at = (0..specs.len()).min_by_key(|at| {
            (rank(&specs[*at]).unwrap_or(usize::MAX), specs[*at].kind() == Kind::Test)
        });
        at.into_iter().for_each(|at| drop(specs.remove(at)));
    }
    specs.truncate(days.gap.as_ref().map_or(2, |gap| gap.hard.len()));
    specs
}

/// In the coach's second week and every six to eight after it, one sport at a time.
fn test(days: &Days) -> Option<Spec> {
    let (history, week, stage) = (days.history(), days.week(), days.main_stage());
    let is_near_a_race = days
        .situation
        .races(Window::new(week.first, week.last.plus(21)))
        .any(|it| it.priority != Priority::C);
    let was_ill = Window::ending(week.first, 10).dates().any(|date| days.situation.is_ill(date));
    let is_fresh = !was_ill
        && days.volume.ramp.is_none()
        && days.limits.easy_only.is_empty()
        && share_of_full_week(&stage) > 0.9;
    if is_near_a_race || !is_fresh || !history.is_coached_before(week.first) {
        return None;
    }
    let mut sports = key_sports(days);
    let due = if sports.len() > 1 { TEST_DAYS + 7 } else { TEST_DAYS };
    let last = |sport: &Sport| history.last_test(*sport, week.first);
    sports.retain(|sport| {
        can_be_hard(days, *sport)
            && days.ramp(*sport).is_none()
            && history.weeks_with(*sport, week.first, 8) >= 3
            && last(sport).is_none_or(|date| week.last.days_since(date) >= due)
            // A triathlete's last hard days are for the ride and the run.
            && !(*sport == Sport::Swim && is_specific(days))
    });
    sports.sort_by_key(last);
    sports.into_iter().find_map(|sport| {
        // The test must fit into the week's share of hard time.
        let fits =
            |template: &&Template| template.work[0].seconds / 60 * 6 <= days.wanted_minutes();
        days.hard_spec(sport, library::of_kind(sport, Kind::Test).filter(fits).collect())
    })
}

/// A little work at race pace some days out, and an opener.
fn race_week(days: &Days) -> Vec<Spec> {
    let has_days = |range: std::ops::RangeInclusive<i64>| {
        let is_one = |date: NaiveDate| days.days_out(date).is_some_and(|it| range.contains(&it));
        days.open.dates().any(is_one)
    };
    let Some(race) = days.race().filter(|_| !days.limits.is_beginning) else { return Vec::new() };
    let mut sports = key_sports(days);
    sports.retain(|sport| {
        *sport != Sport::Run || days.history().run_walk(days.week().first).is_none()
    });
    let has = |kind: Kind| {
        days.fixed
            .iter()
            .any(|it| it.kind == kind && (1..=6).contains(&race.date.days_since(it.date)))
    };
    let spec = |sport: Option<&Sport>, kind: Kind, role: Role| {
        let sport = *sport?;
        let mut templates: Vec<_> =
            library::of_kind(sport, kind).filter(|it| it.is_for_race_week()).collect();
        templates.reverse();
        let [least, most] = templates.first()?.minutes;
        let size = Size {
            least,
            first: 0,
            usual: f64::from(least + most) / 2.0,
            most: most.min(days.most(sport)),
        };
        (!has(kind) && least <= size.most)
            .then(|| Spec { templates, ..Spec::new(sport, role, size) })
    };
    let sharpens = race.priority == Priority::A
        && sports.first().is_some_and(|sport| days.ramp(*sport).is_none())
        && has_days(4..=5)
        && days.volume.before_race() >= 80 * sports.len() as u32;
    let sharpener = spec(sports.first().filter(|_| sharpens), Kind::RacePace, Role::Sharpener);
    let opener = spec(
        sports.get(1).or(sports.first()).filter(|_| has_days(1..=2)),
        Kind::Opener,
        Role::Opener,
    );
    sharpener.into_iter().chain(opener).collect()
}
