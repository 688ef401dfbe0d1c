//! Finding text that looks like a credential.

use std::ops::Range;
use std::sync::LazyLock;

use leakguard::{Kind, Redactor};

use super::expected::Expected;

/// Its detectors of personal data are left out, and so is the one that goes by entropy, which takes
/// a commit's hash for a key.
static KNOWN_FORMATS: LazyLock<Redactor> = LazyLock::new(|| {
    Redactor::only(&[
        Kind::PrivateKey,
        Kind::Jwt,
        Kind::UrlCredentials,
        Kind::AwsAccessKey,
        Kind::AzureConnectionString,
        Kind::DiscordToken,
        Kind::GitHubToken,
        Kind::GoogleApiKey,
        Kind::OpenAiKey,
        Kind::SlackToken,
        Kind::StripeKey,
        Kind::TelegramToken,
    ])
});

/// How keys start that the library does not know, and whose rest may look like a hash.
#[rustfmt::skip]
const PREFIXES: &[&str] = &[
    "whsec_", "dop_v1_", "shpat_", "shpss_", "sbp_", "hf_", "glpat-", "gsk_", "npm_", "pplx-", "xai-",
    "lin_api_", "dapi", "key-", "sk_", "sk-",
];
/// Text with one of these is a sentence or a setting, and not a password.
#[rustfmt::skip]
const COMMON_WORDS: &[&str] = &[
    "the", "it", "is", "in", "to", "for", "use", "i", "you", "we", "no", "not", "yes", "same", "skip",
    "later", "none", "null", "true", "false", "required", "optional", "string", "empty", "unchanged",
];
const QUOTES: [char; 3] = ['"', '\'', '`'];
/// A longer value after a name is looked at only this far, so that no text takes long.
const LONGEST_QUOTED: usize = 500;

/// The places of credentials in `text`, in order and apart.
pub fn find(text: &str, expected: Expected) -> Vec<Range<usize>> {
    let mut found = known_formats(text);
    let is_token = |c: char| c.is_ascii_alphanumeric() || "_-+/".contains(c);
    found.extend(runs(text, is_token).flat_map(|token| random_parts(text, token)));
    found.extend(named_values(text));
    found.extend(curl_passwords(text));
    found.extend(asked_for(text, expected));
    found.retain(|range| text[range.clone()] != *super::MASK);
    in_order(found)
}

/// Only those that can hardly be anything else.
pub fn known_formats(text: &str) -> Vec<Range<usize>> {
    in_order(KNOWN_FORMATS.find(text).iter().map(|it| it.start..it.end).collect())
}

fn in_order(mut found: Vec<Range<usize>>) -> Vec<Range<usize>> {
    found.sort_by_key(|range| range.start);
    found.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    found
}

/// The whole answer, or the words in it that are what the question asked for.
fn asked_for(text: &str, expected: Expected) -> Vec<Range<usize>> {
    let (whole, start) = (text.trim(), text.len() - text.trim_start().len());
    let is_phrase = expected == Expected::Password && whole.split_whitespace().count() <= 8;
    if (is_phrase || !whole.contains(char::is_whitespace)) && fits_alone(expected, whole) {
        return Vec::from_iter(Some(start..start + whole.len()));
    }
    let words = runs(text, |c| !c.is_whitespace()).map(|word| without_punctuation(text, word));
    words.filter(|word| fits_in_sentence(expected, &text[word.clone()])).collect()
}

/// The values that follow a credential's name, as in `token: …`, `"password": "…"` or "the key is …".
fn named_values(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut before) = (Vec::<Range<usize>>::new(), "");
    for range in runs(text, |c| c.is_alphanumeric() || "_-.".contains(c)) {
        let name = &text[range.clone()];
        let is_header = name == "Basic" && before.eq_ignore_ascii_case("authorization");
        let expected = if is_header { Expected::Key } else { Expected::by_name(before, name) };
        before = name;
        if expected == Expected::Anything || found.last().is_some_and(|it| it.end > range.start) {
            continue;
        }
        let rest = text[range.end..].trim_start_matches(QUOTES).trim_start();
        let rest = rest.strip_prefix("is").filter(|it| it.starts_with([' ', ':'])).unwrap_or(rest);
        let value = rest.trim_start_matches([' ', ':', '：', '=', '>']);
        // Any map has keys, so that word alone says little.
        let is_assigned = rest[..rest.len() - value.len()].contains([':', '：', '='])
            && !name.eq_ignore_ascii_case("key");
        let value = value_at(text, text.len() - value.len());
        let written = &text[value.clone()];
        let fits = if is_assigned || is_header { fits_alone } else { fits_in_sentence };
        if fits(expected, written) && !is_code(written) {
            found.push(value);
        }
    }
    found
}

/// As in `curl -u NAME:PASSWORD`. Other programs give that flag a user and a group.
fn curl_passwords(text: &str) -> Vec<Range<usize>> {
    let words = runs(text, |c| !c.is_whitespace());
    let (mut found, mut before) = (Vec::new(), "");
    for word in words.skip_while(|word| !text[word.clone()].ends_with("curl")) {
        if matches!(before, "-u" | "--user") {
            let login = value_at(text, word.start);
            let password = text[login.clone()].split_once(':').map(|(_, password)| password);
            let password = password.filter(|it| !it.is_empty() && !is_code(it));
            found.extend(password.map(|it| login.end - it.len()..login.end));
        }
        before = &text[word];
    }
    found
}

/// What is between quotes, or else one word.
fn value_at(text: &str, start: usize) -> Range<usize> {
    let rest = &text[start..];
    let near = &rest[..rest.floor_char_boundary(LONGEST_QUOTED)];
    let quote = near.chars().next().filter(|c| QUOTES.contains(c));
    if let Some(length) = quote.and_then(|quote| near[1..].lines().next()?.find(quote)) {
        return start + 1..start + 1 + length;
    }
    without_punctuation(text, start..start + near.find(char::is_whitespace).unwrap_or(near.len()))
}

fn without_punctuation(text: &str, word: Range<usize>) -> Range<usize> {
    let is_around = |c: char| QUOTES.contains(&c) || ".,;()“”".contains(c);
    let kept = text[word.clone()].trim_end_matches(is_around);
    let end = word.start + kept.len();
    end - kept.trim_start_matches(|c| c != '.' && is_around(c)).len()..end
}

/// For text that is all of an answer, or of an assigned value.
fn fits_alone(expected: Expected, value: &str) -> bool {
    let is_common = |word: &str| COMMON_WORDS.iter().any(|it| word.eq_ignore_ascii_case(it));
    match expected {
        Expected::Password => value.len() >= 4 && !value.split([' ', ',', '.']).any(is_common),
        Expected::Key if is_place(value) => false,
        Expected::Key => has_digit(value) && value.len() >= 6 || value.len() >= 20,
        _ => fits_in_sentence(expected, value),
    }
}

fn fits_in_sentence(expected: Expected, word: &str) -> bool {
    let shortest = match expected {
        Expected::Anything => return false,
        Expected::Password => 6,
        _ if is_made_of_words(word) => return false,
        Expected::Key => 12,
        Expected::MaybeKey => 24,
    };
    let is_mixed = has_digit(word) && word.contains(|c: char| c.is_ascii_alphabetic());
    is_mixed && word.len() >= shortest && !is_place(word)
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

fn is_place(word: &str) -> bool {
    word.starts_with(['/', '~', '.']) || word.contains("://")
}

/// Whether it is like `created_at_2024` or `src/oauth2.rs`.
fn is_made_of_words(text: &str) -> bool {
    let is_word = |part: &str| {
        let letters = part.trim_end_matches(|c: char| c.is_ascii_digit());
        part.len() - letters.len() <= 4 && letters.len() <= 15 && !has_digit(letters)
    };
    text.contains(['_', '-', '.', '/']) && text.split(['_', '-', '.', '/']).all(is_word)
}

/// Whether it says where a program gets the value.
fn is_code(value: &str) -> bool {
    let is_variable = |name: &str| name.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    value.starts_with(['{', '<'])
        || value.strip_prefix('$').is_some_and(|it| it.starts_with(['{', '(']) || is_variable(it))
        || [".env.", ".env[", ".environ", "getenv("].iter().any(|it| value.contains(it))
}

/// A random token, or the random parts of a path.
fn random_parts(text: &str, token: Range<usize>) -> Vec<Range<usize>> {
    let whole = &text[token.clone()];
    let is_folder = |part: &str| part.len() >= 3 && part.bytes().all(|c| c.is_ascii_lowercase());
    let is_path = whole.split('/').any(is_folder);
    let parts =
        runs(whole, |c| c != '/' || !is_path).filter(|it| looks_like_key(&whole[it.clone()]));
    parts.map(|it| token.start + it.start..token.start + it.end).collect()
}

fn looks_like_key(token: &str) -> bool {
    let longest = |text: &str| text.split(['_', '-', '+', '/']).map(str::len).max().unwrap_or(0);
    let is_checksum = ["sha256-", "sha384-", "sha512-"].iter().any(|it| token.starts_with(it));
    PREFIXES.iter().any(|it| token.strip_prefix(it).is_some_and(|rest| longest(rest) >= 20))
        || !is_checksum && longest(token) >= 10 && looks_random(token)
}

/// Whether upper case, lower case and digits take turns as in no name, path or hash.
fn looks_random(token: &str) -> bool {
    let class = |c: u8| [c.is_ascii_uppercase(), c.is_ascii_lowercase(), c.is_ascii_digit()];
    let pairs = token.as_bytes().windows(2).filter(|it| it.iter().all(u8::is_ascii_alphanumeric));
    // A capital that starts a word is no turn.
    let is_turn = |pair: &&[u8]| {
        class(pair[0]) != class(pair[1])
            && !(pair[0].is_ascii_uppercase() && pair[1].is_ascii_lowercase())
    };
    let has_all = (0..3).all(|at| token.bytes().any(|c| class(c)[at]));
    let (count, turns) = (pairs.clone().count(), pairs.filter(is_turn).count());
    // Words have more vowels, so without those fewer turns are enough.
    let vowels = token.bytes().filter(|c| b"aeiou".contains(&c.to_ascii_lowercase())).count();
    let tenths = if vowels * 10 < count * 3 && count >= 29 { 2 } else { 3 };
    has_all && count >= 19 && turns * 10 >= count * tenths
}

/// The longest stretches of characters that all meet `belongs`.
fn runs(text: &str, belongs: impl Fn(char) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(&belongs)?;
        end = text[start..].find(|c| !belongs(c)).map_or(text.len(), |length| start + length);
        Some(start..end)
    })
}
