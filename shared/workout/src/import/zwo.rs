//! Zwift's ZWO. The programs that write it differ in their capitals, and in escaping.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::{Contents, number, offer_cue, ramp, target};
use crate::problem::Findings;
use crate::{Block, Length, LengthUnit, Repeat, Scale, Step, Target};

const EXPORT_AGAIN: &str = "Correct it, or export the workout again.";

/// What the tags beside `<workout>` say. They may follow it.
#[derive(Default)]
struct Header {
    name: Option<String>,
    is_run: bool,
    in_metres: bool,
    /// The FTP that the shares are of, whatever the athlete's is.
    fixed_ftp: Option<f64>,
}

/// A child of `<workout>`.
struct Element {
    line: usize,
    name: String,
    /// With keys in small letters.
    attributes: Vec<(String, String)>,
    /// The text that is shown as it starts.
    message: Option<String>,
}

/// Any XML counts, so that another kind is named as that, and not linted as workout text.
pub(super) fn starts(text: &str) -> bool {
    let is_commented = text.starts_with("<!--") && text.contains("<workout_file");
    let starts_with =
        |start: &str| text.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start));
    is_commented || starts_with("<?xml") || starts_with("<workout_file")
}

pub(super) fn read(text: &str, findings: &mut Findings) -> Contents {
    let Some((header, elements)) = scan(text, findings) else { return Contents::default() };
    let mut blocks = Vec::new();
    for element in &elements {
        findings.at(element.line);
        match element.block(&header) {
            Ok(block) => blocks.extend(block.map(|block| (element.line, block))),
            Err(problem) => findings.error(problem, EXPORT_AGAIN),
        }
    }
    if let Some((line, _)) = blocks.first().filter(|_| header.is_run) {
        findings.at(*line).warning(
            "Zwift's shares of a race pace are read as shares of your threshold pace.",
            "Check the paces.",
        );
    }
    Contents { name: header.name, is_run: header.is_run, blocks }
}

fn scan(text: &str, findings: &mut Findings) -> Option<(Header, Vec<Element>)> {
    let mut reader = Reader::from_str(text);
    (reader.config_mut().expand_empty_elements, reader.config_mut().allow_dangling_amp) =
        (true, true);
    let (mut header, mut elements) = (Header::default(), Vec::<Element>::new());
    let (mut open, mut content) = (Vec::<String>::new(), String::new());
    let (mut line, mut counted) = (1, 0);
    loop {
        let position = reader.buffer_position() as usize;
        let passed = text.as_bytes().get(counted..position).unwrap_or_default();
        (line, counted) = (line + passed.iter().filter(|byte| **byte == b'\n').count(), position);
        findings.at(line);
        let problem = match reader.read_event() {
            Ok(Event::Start(tag)) => {
                let element = Element::of(&tag, line);
                let name = tag.local_name().into_inner().to_lowercase();
                match (open.as_slice(), &element) {
                    ([], _) if name != "workout_file" => {
                        findings.error(
                            "This is XML, but no ZWO workout.",
                            "Give a ZWO, MRC or ERG file, or workout text.",
                        );
                        return None;
                    }
                    (_, None) => findings
                        .error(format!("`<{name:.40}>` has a broken attribute."), EXPORT_AGAIN),
                    ([_, parent], _) if parent == "workout" => elements.extend(element),
                    ([_, parent, _], Some(event)) if parent == "workout" => {
                        elements.last_mut().into_iter().for_each(|step| step.hear(event));
                    }
                    _ => {}
                }
                open.push(name);
                content.clear();
                continue;
            }
            Ok(Event::End(_)) => {
                let name = open.pop().unwrap_or_default();
                match open.len() {
                    0 => return Some((header, elements)),
                    1 => header.set(&name, content.trim()),
                    _ => {}
                }
                continue;
            }
            Ok(Event::Eof) => "The file is cut short.",
            Ok(event) => {
                match event {
                    Event::Text(text) => content += &text,
                    Event::CData(text) => content += &text,
                    Event::GeneralRef(name) => content += &unescaped(&format!("&{};", &*name)),
                    _ => {}
                }
                continue;
            }
            Err(_) => "The XML is broken here.",
        };
        findings.error(problem, EXPORT_AGAIN);
        return None;
    }
}

fn unescaped(text: &str) -> String {
    unescape(text).map_or_else(|_| text.to_owned(), Into::into)
}

impl Header {
    fn set(&mut self, tag: &str, text: &str) {
        match tag {
            "name" => self.name = Some(text.to_owned()),
            "sporttype" => self.is_run = text.to_lowercase().starts_with("run"),
            "durationtype" => self.in_metres = text.eq_ignore_ascii_case("distance"),
            "ftpoverride" => self.fixed_ftp = number(text).filter(|watts| *watts > 0.0),
            _ => {}
        }
    }

    fn effort(&self, (start, end): (f64, f64)) -> Target {
        let (whole, scale) = match self.fixed_ftp {
            _ if self.is_run => (100.0, Scale::PercentPace),
            Some(watts) => (watts, Scale::Watts),
            None => (100.0, Scale::PercentFtp),
        };
        target((start * whole, end * whole), scale)
    }
}

type Read<T> = Result<T, String>;

impl Element {
    /// `None` if an attribute is broken.
    fn of(tag: &BytesStart, line: usize) -> Option<Self> {
        let mut all = tag.attributes();
        let attributes = all.with_checks(false).map(|attribute| {
            attribute.ok().map(|it| (it.key.into_inner().to_lowercase(), unescaped(&it.value)))
        });
        let name = tag.local_name().into_inner().to_owned();
        Some(Self { line, name, attributes: attributes.collect::<Option<_>>()?, message: None })
    }

    fn hear(&mut self, event: &Self) {
        if self.message.is_none() && event.number("timeoffset") == Ok(Some(0.0)) {
            self.message = event.text("message").map(str::to_owned);
        }
    }

    fn text(&self, key: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
        found.map(|(_, value)| value.as_str()).filter(|value| !value.trim().is_empty())
    }

    fn number(&self, key: &str) -> Read<Option<f64>> {
        let read = |text| {
            number(text).ok_or(format!("`{key}` is `{text:.20}`, which is no number from 0 up."))
        };
        self.text(key).map(read).transpose()
    }

    fn missing(&self, key: &str) -> String {
        format!("`<{:.40}>` has no `{key}`.", self.name)
    }

    /// The value of `key`, or else the range of `stem` with `Low` and `High` after it.
    fn range(&self, key: &str, stem: &str) -> Read<Option<(f64, f64)>> {
        Ok(self.number(key)?.map(|value| (value, value)).or(self.ends(stem)?))
    }

    fn ends(&self, stem: &str) -> Read<Option<(f64, f64)>> {
        let (low, high) =
            (self.number(&format!("{stem}Low"))?, self.number(&format!("{stem}High"))?);
        Ok(low.or(high).zip(high.or(low)))
    }

    /// `None` if it takes no time.
    fn length(&self, key: &str, header: &Header) -> Read<Option<Length>> {
        let amount = self.number(key)?.ok_or_else(|| self.missing(key))?.round();
        Ok((amount > 0.0).then_some(match header.in_metres {
            true => Length::Distance(amount, LengthUnit::Metres),
            false => Length::Seconds(amount as u32),
        }))
    }

    /// A power, a range or a zone.
    fn steady(&self, key: &str, stem: &str, header: &Header) -> Read<Target> {
        let zone = self.number(&format!("{stem}Zone"))?.or(self.number("Zone")?);
        let scale = if header.is_run { Scale::PaceZone } else { Scale::PowerZone };
        let power = self.range(key, stem)?.map(|shares| header.effort(shares));
        power.or(zone.map(|zone| target((zone, zone), scale))).ok_or_else(|| self.missing(key))
    }

    fn with_cadence(&self, mut step: Step, key: &str) -> Read<Step> {
        let cadence = self.range(key, key)?.filter(|(_, high)| *high > 0.0);
        step.targets.extend(cadence.map(|rpm| target(rpm, Scale::Rpm)));
        Ok(step)
    }

    fn block(&self, header: &Header) -> Read<Option<Block>> {
        let kind = self.name.to_lowercase();
        if kind == "intervalst" {
            return self.intervals(header);
        }
        if matches!(kind.as_str(), "textevent" | "textnotification" | "restday") {
            return Ok(None);
        }
        let Some(length) = self.length("Duration", header)? else { return Ok(None) };
        let steady = || {
            Ok::<_, String>(Step {
                targets: vec![self.steady("Power", "Power", header)?],
                ..Step::new(length)
            })
        };
        let step = match (kind.as_str(), self.ends("Power")?) {
            // A cool-down falls, whichever way round its ends are written.
            ("cooldown", Some((low, high))) => {
                ramp(length, header.effort((low.max(high), low.min(high))))
            }
            ("warmup" | "ramp", Some(ends)) => ramp(length, header.effort(ends)),
            ("warmup" | "cooldown" | "ramp" | "steadystate" | "solidstate", _) => steady()?,
            ("freeride", _) => Step { freeride: true, ..Step::new(length) },
            ("maxeffort", _) => Step { max_effort: true, ..Step::new(length) },
            _ => return Err(format!("`<{:.40}>` is not a kind of step that ZWO has.", self.name)),
        };
        let mut step = self.with_cadence(step, "Cadence")?;
        self.message.iter().for_each(|message| offer_cue(&mut step, message));
        Ok(Some(match kind.as_str() {
            "warmup" => Block::Warmup(step),
            "cooldown" => Block::Cooldown(step),
            _ => Block::Step(step),
        }))
    }

    fn intervals(&self, header: &Header) -> Read<Option<Block>> {
        let mut steps = Vec::new();
        for (part, cadence) in [("On", "Cadence"), ("Off", "CadenceResting")] {
            if let Some(length) = self.length(&format!("{part}Duration"), header)? {
                let power =
                    self.steady(&format!("{part}Power"), &format!("Power{part}"), header)?;
                steps.push(
                    self.with_cadence(Step { targets: vec![power], ..Step::new(length) }, cadence)?,
                );
            }
        }
        let Some(first) = steps.first_mut() else { return Ok(None) };
        self.message.iter().for_each(|message| offer_cue(first, message));
        let times = self.number("Repeat")?.unwrap_or(1.0).round() as u32;
        Ok(Some(Block::Repeat(Repeat { label: String::new(), times, steps })))
    }
}
