use feedzone_model::Profile;

use super::*;
use crate::library;
use crate::preferences::Pool;
use crate::testing::Case;

#[test]
fn every_workout_passes_lint_and_fits_every_length_that_it_claims() {
    let full = Case::of(&[Sport::Bike]);
    let mut yards = full.clone();
    yards.preferences.pool = Pool { length: 25.0, yards: true };
    let mut by_heart = full.clone();
    by_heart
        .profile
        .sport_settings
        .iter_mut()
        .for_each(|sport| (sport.ftp, sport.threshold_pace) = (None, None));
    let unknown = Case { profile: Profile::default(), ..full.clone() };
    for (case, has_thresholds) in [(full, true), (yards, true), (by_heart, false), (unknown, false)]
    {
        let mut unfit = Vec::new();
        case.run(|situation| {
            for template in library::all() {
                let [least, most] = template.minutes;
                for minutes in [least, least.midpoint(most), most] {
                    let Some(session) =
                        Order::new(template, case.today, minutes).compose(situation)
                    else {
                        let is_excused = !has_thresholds
                            && (template.needs_power || template.sport == Sport::Swim);
                        unfit
                            .extend((!is_excused).then(|| format!("{} in {minutes}", template.id)));
                        continue;
                    };
                    assert!(
                        (minutes - 3..=minutes).contains(&session.minutes),
                        "{} in {minutes}: {session:?}",
                        template.id
                    );
                    let is_hard = crate::hard::is_hard_in_zones(session.zones);
                    assert!(template.kind.is_hard() || !is_hard, "{} in {minutes}", template.id);
                    let context =
                        feedzone_workout::Context::of(&case.profile, &session.sport, false);
                    let problems = feedzone_workout::check(&session.text, &context).problems;
                    assert!(
                        problems.iter().all(|problem| !problem.is_error() && !has_thresholds),
                        "{problems:?}\n{}",
                        session.text
                    );
                }
            }
        });
        assert_eq!(unfit, [""; 0]);
    }
}

#[test]
fn short_of_time_the_ends_shrink_before_a_rep_goes() {
    let text = |minutes| {
        let order =
            Order::new(library::find("SS-5").unwrap(), "2026-05-19".parse().unwrap(), minutes);
        Case::of(&[Sport::Bike]).run(|situation| order.compose(situation).unwrap())
    };
    // 89% of 250 W is 222.5.
    assert_eq!(text(85).summary.unwrap(), "4 x 10 min at 222 W, 5 min between");
    assert!(
        text(85).text.ends_with(
            "Main set 4x\n- Hard 10m 89%\n- Recover 5m 45-55%\n\nCooldown\n- 10m 45-55%"
        )
    );
    assert!(text(80).text.contains("Primers") && text(80).text.ends_with("- 5m 45-55%"));
    assert!(text(75).text.contains("Main set 4x") && !text(75).text.contains("Primers"));
    assert!(text(70).text.contains("Main set 3x"));
}
