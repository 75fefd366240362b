//! From signals and alerts to one answer. The first rung that holds decides.

use super::Recommendation::{self, Go, Modify, Skip};
use super::signals::RED_TSB;
use super::{Signal, Signals, Status};
use crate::body::recovery::{CRITICAL_INDEX, LOW_INDEX};
use crate::today::alerts::{Alert, Metric, Severity};
use crate::wording::list;

pub(super) struct Ladder<'a> {
    pub(super) signals: &'a Signals,
    /// To two decimals, where the signal shows one.
    pub(super) tsb: Option<f64>,
    pub(super) alerts: &'a [Alert],
    pub(super) amber_threshold: usize,
}

pub(super) struct Rung {
    pub(super) priority: u8,
    pub(super) recommendation: Recommendation,
    pub(super) reason: String,
    pub(super) alarm_refs: Vec<Metric>,
}

impl Rung {
    fn new(priority: u8, recommendation: Recommendation, reason: String) -> Self {
        Self { priority, recommendation, reason, alarm_refs: Vec::new() }
    }
}

impl Ladder<'_> {
    pub(super) fn climb(&self) -> Rung {
        self.safety_stop()
            .or_else(|| self.acute_overload())
            .or_else(|| self.early_overload())
            .or_else(|| self.fatigue())
            .unwrap_or_else(|| self.clear())
    }

    /// A critical recovery index always raises an alarm of its own.
    fn safety_stop(&self) -> Option<Rung> {
        let alarm_refs = self.readiness_alerts(|alert| alert.severity == Severity::Alarm);
        if alarm_refs.is_empty() {
            return None;
        }
        let critical = self.signals.ri.value.filter(|index| *index < CRITICAL_INDEX);
        let index = critical
            .map(|index| format!(" The recovery index is {index}, under {CRITICAL_INDEX}."));
        let reason =
            format!("safety stop.{} Alarms: {}.", index.unwrap_or_default(), list(&alarm_refs));
        Some(Rung { alarm_refs, ..Rung::new(0, Skip, reason) })
    }

    fn acute_overload(&self) -> Option<Rung> {
        let (lasting, alarm_refs) = self.lasting_strain().unzip();
        let findings = [self.load_spike(), self.deep_fatigue(RED_TSB), lasting];
        let findings: Vec<_> = findings.into_iter().flatten().collect();
        (!findings.is_empty()).then(|| Rung {
            alarm_refs: alarm_refs.unwrap_or_default(),
            ..Rung::new(1, Skip, format!("acute overload. {}", findings.join(" ")))
        })
    }

    /// ACWR alone is no reason to stop (Impellizzeri et al. 2020): the body has to agree.
    fn load_spike(&self) -> Option<String> {
        let acwr = &self.signals.acwr;
        let value = acwr.value.filter(|_| acwr.status == Status::Red)?;
        let mut agreeing =
            [self.signals.with(Status::Red), self.signals.with(Status::Amber)].concat();
        agreeing.retain(|signal| !matches!(signal, Signal::Acwr | Signal::Tsb));
        (!agreeing.is_empty()).then(|| {
            format!(
                "ACWR was {value} at the start of {}, without today's load, and these signals \
                agree: {}.",
                acwr.as_of_date,
                list(&agreeing)
            )
        })
    }

    fn deep_fatigue(&self, tsb_limit: f64) -> Option<String> {
        let (tsb, change) = (self.tsb?, self.signals.hrv.delta_pct?);
        (tsb < tsb_limit && change < -10.0)
            .then(|| format!("TSB is {tsb} and HRV is {:.1}% under its baseline.", -change))
    }

    fn lasting_strain(&self) -> Option<(String, Vec<Metric>)> {
        let index = self.signals.ri.value.filter(|index| *index < LOW_INDEX)?;
        let lasting = self.readiness_alerts(|alert| {
            alert.severity != Severity::Info && alert.persistence_days.is_some_and(|days| days >= 2)
        });
        let finding = format!(
            "The recovery index is {index}, and these alerts have lasted two days or more: {}.",
            list(&lasting)
        );
        (!lasting.is_empty()).then_some((finding, lasting))
    }

    fn early_overload(&self) -> Option<Rung> {
        let finding = self.deep_fatigue(-25.0)?;
        let red = self.signals.summary().red;
        let reason = format!("acute overload. {finding} Red signals: {red}.");
        Some(Rung::new(1, if red >= 2 { Skip } else { Modify }, reason))
    }

    fn fatigue(&self) -> Option<Rung> {
        let (red, amber) = (self.signals.with(Status::Red), self.signals.with(Status::Amber));
        let ambers = format!("{} amber ({})", amber.len(), list(&amber));
        let (recommendation, signals) = match red.len() {
            0 if amber.len() < self.amber_threshold => return None,
            0 => (Modify, format!("{ambers}; the threshold is {}", self.amber_threshold)),
            count => (
                if count >= 2 { Skip } else { Modify },
                format!("{count} red ({}), {ambers}", list(&red)),
            ),
        };
        Some(Rung::new(2, recommendation, format!("accumulated fatigue. Signals: {signals}.")))
    }

    fn clear(&self) -> Rung {
        let counts = self.signals.summary();
        let mut reason = format!(
            "clear. Signals: {} green, {} amber, {} red; the amber threshold is {}.",
            counts.green, counts.amber, counts.red, self.amber_threshold
        );
        if !counts.is_sufficient() {
            reason += &format!(" Data is limited: {} signals are unavailable.", counts.unavailable);
        }
        Rung::new(3, Go, reason)
    }

    fn readiness_alerts(&self, test: impl Fn(&Alert) -> bool) -> Vec<Metric> {
        self.alerts
            .iter()
            .filter(|alert| alert.tier == 1 && test(alert))
            .map(|alert| alert.metric)
            .collect()
    }
}
