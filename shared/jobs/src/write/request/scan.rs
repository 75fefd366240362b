//! Finds the JSON in a text, and straightens the quotes and spaces that chats and phones bend.

/// A request is two or three levels deep. The bound keeps the parser's stack small.
const DEEPEST: usize = 24;
/// How far to look for what follows a quote or a bracket.
const LOOKAHEAD: usize = 2000;

/// One list or object.
pub(super) struct Block {
    /// It has as many lines as the original, so that an error names the right one.
    pub(super) json: String,
    /// Counted from 1.
    pub(super) line: usize,
    /// It sits inside a sentence, and so may be only an example.
    pub(super) inline: bool,
}

pub(super) struct Unfinished {
    pub(super) line: usize,
    pub(super) problem: &'static str,
}

struct Scanner<'a> {
    rest: &'a [char],
    line: usize,
}

/// Code fences and headings need no care: they are prose like any other.
pub(super) fn blocks(text: &str) -> Result<Vec<Block>, Unfinished> {
    let is_plain_json = serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
    let letters: Vec<char> = text.chars().collect();
    let mut scanner = Scanner { rest: &letters, line: 1 };
    let (mut blocks, mut after_words) = (Vec::new(), false);
    while let Some(letter) = scanner.rest.first() {
        if starts_json(scanner.rest) || (is_plain_json && matches!(letter, '[' | '{')) {
            let line = scanner.line;
            let json = scanner.value()?;
            blocks.push(Block { json, line, inline: after_words && scanner.line == line });
        } else {
            after_words = *letter != '\n' && (after_words || letter.is_alphanumeric());
            scanner.next();
        }
    }
    Ok(blocks)
}

impl Scanner<'_> {
    fn next(&mut self) -> Option<char> {
        let (letter, rest) = self.rest.split_first()?;
        self.rest = rest;
        self.line += usize::from(*letter == '\n');
        Some(*letter)
    }

    /// From an opening bracket to the one that closes it.
    fn value(&mut self) -> Result<String, Unfinished> {
        let line = self.line;
        let (mut json, mut depth) = (String::new(), 0);
        loop {
            for _ in 0..comment_length(self.rest) {
                json.extend(self.next().filter(|letter| *letter == '\n'));
            }
            if comment_length(self.rest) > 0 {
                continue;
            }
            let problem = "the list or object that starts here is never closed";
            match self.next().ok_or(Unfinished { line, problem })? {
                quote if is_quote(quote) => self.string(quote, &mut json)?,
                space if space != '\n' && is_space(space) => json.push(' '),
                ',' if is_decimal_comma(&json, self.rest) => json.push('.'),
                letter => {
                    json.push(letter);
                    depth += usize::from(matches!(letter, '[' | '{'));
                    depth -= usize::from(matches!(letter, ']' | '}'));
                }
            }
            match depth {
                0 => return Ok(json),
                1..=DEEPEST => {}
                _ => {
                    return Err(Unfinished { line: self.line, problem: "it is nested too deeply" });
                }
            }
        }
    }

    /// Writes the text that `opening` has begun as a JSON string.
    fn string(&mut self, opening: char, json: &mut String) -> Result<(), Unfinished> {
        let line = self.line;
        let unclosed = || Unfinished { line, problem: "a quote that opens here is never closed" };
        let mut inner_quotes = 0_usize;
        json.push('"');
        loop {
            let letter = self.next().ok_or_else(unclosed)?;
            if letter == '\\' {
                match self.next().ok_or_else(unclosed)? {
                    quote if is_quote(quote) => push_text(quote, json),
                    escaped => json.extend(['\\', escaped]),
                }
                continue;
            }
            if opening == '"' && letter == '"' {
                break;
            }
            // Any other quote is also an apostrophe, or quotes a word: what follows it decides.
            if opening != '"' && is_quote(letter) && is_double(letter) == is_double(opening) {
                if inner_quotes == 0 && ends_value(self.rest) {
                    break;
                }
                let opens = letter == opening && matches!(letter, '“' | '‘' | '„');
                inner_quotes =
                    if opens { inner_quotes + 1 } else { inner_quotes.saturating_sub(1) };
            }
            push_text(letter, json);
        }
        json.push('"');
        json.extend(std::iter::repeat_n('\n', self.line - line));
        Ok(())
    }
}

/// As in `"sleep_hours": 7,5`. No key is a bare number, so such a comma cannot part two fields.
/// Before three digits it could mark thousands, and is left to be refused.
fn is_decimal_comma(before: &str, after: &[char]) -> bool {
    let without_digits = before.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let decimals = after.iter().take_while(|letter| letter.is_ascii_digit()).count();
    without_digits.len() < before.len()
        && without_digits.trim_end().ends_with(':')
        && (1..=2).contains(&decimals)
}

fn push_text(letter: char, json: &mut String) {
    match letter {
        '"' | '\0'..='\x1f' => json.push_str(&format!("\\u{:04x}", u32::from(letter))),
        _ => json.push(letter),
    }
}

fn is_double(letter: char) -> bool {
    matches!(letter, '"' | '“' | '”' | '„')
}

fn is_quote(letter: char) -> bool {
    is_double(letter) || matches!(letter, '\'' | '‘' | '’')
}

fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// 0 unless a comment starts here.
fn comment_length(text: &[char]) -> usize {
    let end = match text {
        ['/', '/', ..] | ['#', ..] => text.iter().position(|letter| *letter == '\n'),
        ['/', '*', rest @ ..] => {
            rest.windows(2).position(|pair| pair == ['*', '/']).map(|at| at + 4)
        }
        _ => Some(0),
    };
    end.unwrap_or(text.len())
}

/// Without the spaces and comments that it starts with.
fn skip_blank(text: &[char]) -> &[char] {
    let mut text = &text[..text.len().min(LOOKAHEAD)];
    loop {
        let spaces = text.iter().take_while(|letter| is_space(**letter)).count();
        match spaces.max(comment_length(text)) {
            0 => return text,
            length => text = &text[length..],
        }
    }
}

fn starts_json(text: &[char]) -> bool {
    match text {
        ['[', rest @ ..] => skip_blank(rest).first() == Some(&'{'),
        ['{', rest @ ..] => starts_key(skip_blank(rest)),
        _ => false,
    }
}

/// A word, quoted or not, and a colon.
fn starts_key(text: &[char]) -> bool {
    let quoted = text.first().is_some_and(|letter| is_quote(*letter));
    let in_key = |letter: &&char| {
        letter.is_alphanumeric() || **letter == '_' || (quoted && !":,{}[]\n".contains(**letter))
    };
    let length = text.iter().take_while(in_key).count();
    length > 0 && skip_blank(&text[length..]).first() == Some(&':')
}

/// Whether this can follow a key or a value.
fn ends_value(text: &[char]) -> bool {
    match skip_blank(text) {
        [':' | '}' | ']', ..] => true,
        [',', rest @ ..] => {
            let next = skip_blank(rest);
            let starts_element = |letter: &char| is_quote(*letter) || "{}[]".contains(*letter);
            next.first().is_some_and(starts_element) || starts_key(next)
        }
        _ => false,
    }
}
